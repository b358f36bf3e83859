import { deserialize, serialize } from 'node:v8';
import type { WriteReceipt } from '../../sdk/index.js';
import { pack, unpack } from '../state/packing.js';

/** Names an event of a log, the same in each replay. */
export type Position = readonly [entry: number, index: number];

/** What a store said to one request, which an event caused, or a timer after it. This is a stored format. */
export type Answer = { readonly number: number; readonly at: Position; readonly request: string } & (
  | { readonly value: unknown }
  | { readonly problem: string }
);

const NOTE_VERSION = 1;

/** The answers from before a crash. Each event gets its own again, in order, whatever the others ask. */
export class Recording {
  private readonly answers = new Map<number, Answer>();
  /** The numbers of the answers that have not been given again, by event and request. */
  private readonly waiting = new Map<string, number[]>();

  /** It holds the answers with numbers above `start`. */
  constructor(readonly start: number) {}

  /** A receipt may come twice. */
  add(receipts: readonly WriteReceipt[]): void {
    // A write that seemed to fail may have left a receipt, but the app went on from the failure, which comes later.
    for (const { note } of receipts.toSorted((a, b) => a.number - b.number)) {
      for (const answer of readNote(note)) {
        if (answer.number <= this.start) continue;
        if (!this.answers.has(answer.number)) this.queueOf(answer.at, answer.request).push(answer.number);
        this.answers.set(answer.number, answer);
      }
    }
  }

  /** For an answer that the replay has had from a store itself. */
  noteGiven(answer: Answer): void {
    this.answers.set(answer.number, answer);
  }

  take(at: Position, request: string): Answer | undefined {
    const number = this.waiting.get(`${at} ${request}`)?.shift();
    return number === undefined ? undefined : this.answers.get(number);
  }

  private queueOf(at: Position, request: string): number[] {
    const queue = this.waiting.get(`${at} ${request}`) ?? [];
    this.waiting.set(`${at} ${request}`, queue);
    return queue;
  }
}

export function writeNote(answers: readonly Answer[]): Uint8Array {
  return serialize({ version: NOTE_VERSION, answers: pack(answers) });
}

function readNote(note: Uint8Array): Answer[] {
  const { version, answers } = deserialize(note);
  if (version === NOTE_VERSION) return unpack(answers) as Answer[];
  throw new Error(
    `A store holds a receipt of version ${version}, but this Millrace reads only version ${NOTE_VERSION}`,
  );
}
