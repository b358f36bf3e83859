import { randomUUID } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import { type Logger, messageOf, type StoreTable, type WriteReceipt } from '../../sdk/index.js';
import { pack, unpack } from '../packing.js';

/** How far an app had got with its stores when a snapshot was taken. It is plain data, to be kept with the snapshot. */
export interface JournalMark {
  readonly writer: string;
  readonly count: number;
}

/** What a store said to one request. This is a stored format. */
type Answer = { readonly number: number; readonly request: string } & (
  | { readonly value: unknown }
  | { readonly problem: string }
);

const NOTE_VERSION = 1;
/** More requests than any one event makes. */
const MOST_REQUESTS = 2 ** 32;
const NO_NOTE = new Uint8Array();
/** With no replay to serve, receipts are dropped after about this many requests. */
const RECEIPTS_KEPT = 1000;

/**
 * Makes a replay of an app's input safe for its stores. Requests are numbered, and each write takes with it, in its
 * receipt, the answers since the write before. A replay gets those same answers without asking the stores. So it makes
 * the same requests, although the tables now hold its later writes, and none of those is made twice.
 */
export class StoreJournal {
  private writer: string = randomUUID();
  private count = 0;
  private forgotten = 0;
  /** Answers that no receipt holds yet. Absent until there is a mark to replay from. */
  private unsaved: Answer[] | undefined;
  /** Answers from before the crash, by number. */
  private recorded = new Map<number, Answer>();
  private lastRecorded = 0;
  private replaying = false;
  private isAside = false;

  constructor(
    private readonly log: Logger,
    private readonly openTables: () => StoreTable[],
  ) {}

  /** Call it with each snapshot, the first time before any event. */
  mark(): JournalMark {
    this.unsaved ??= [];
    return { writer: this.writer, count: this.count };
  }

  /** Says that the input since a mark is about to come again. Call it before the app starts. */
  replayFrom({ writer, count }: JournalMark): void {
    this.writer = writer;
    this.count = count;
    this.unsaved = [];
    this.replaying = true;
  }

  /** Runs once the tables are open. */
  readReceipts(): void {
    if (!this.replaying) return;
    const receipts = this.openTables().flatMap((table) => table.receipts?.(this.writer, this.count) ?? []);
    // A write that seemed to fail may have left a receipt, but the app went on from the failure, which comes later.
    for (const { number, note } of receipts.sort((a, b) => a.number - b.number)) {
      for (const answer of readNote(note)) this.recorded.set(answer.number, answer);
      this.lastRecorded = number;
    }
  }

  /** What comes from now on is new. */
  endReplay(): void {
    this.count = Math.max(this.count, this.lastRecorded);
    this.recorded.clear();
    this.replaying = false;
  }

  /** Says that an event is left out, in this run and in each later replay, although it may once have made writes. */
  skipEvent(): void {
    this.count += MOST_REQUESTS;
  }

  /** Says that no replay will start from before this mark. */
  release({ writer, count }: JournalMark): void {
    if (count <= this.forgotten) return;
    this.forgotten = count;
    this.unsaved &&= this.unsaved.filter(({ number }) => number > count);
    try {
      for (const table of this.openTables()) table.forget?.(writer, count);
    } catch (error) {
      this.log.warn(`Old receipts stay in a store for now: ${messageOf(error)}`);
    }
  }

  /** Runs before the tables close. */
  close(): void {
    if (!this.unsaved) this.release({ writer: this.writer, count: this.count });
  }

  /** For reads that a replay will not make. */
  aside<Result>(work: () => Result): Result {
    this.isAside = true;
    try {
      return work();
    } finally {
      this.isAside = false;
    }
  }

  /** `request` tells a replay that has taken another course. */
  read<Value>(request: string, ask: () => Value): Value {
    if (this.isAside) return ask();
    const answer = this.recall(request) ?? this.ask(request, ask);
    if ('problem' in answer) throw new Error(answer.problem);
    return answer.value as Value;
  }

  write<Outcome>(request: string, apply: (receipt: WriteReceipt) => Outcome | 'done'): Outcome | 'done' {
    const { writer, count } = this;
    if (!this.unsaved && count > this.forgotten + 2 * RECEIPTS_KEPT)
      this.release({ writer, count: count - RECEIPTS_KEPT });
    let saved = false;
    const outcome = this.read(request, () => {
      const number = this.count;
      const note = this.unsaved ? writeNote([...this.unsaved, { number, request, value: 'done' }]) : NO_NOTE;
      const given = apply({ writer, number, note });
      saved = given === 'done';
      return given;
    });
    if (saved && this.unsaved) this.unsaved = [];
    return outcome;
  }

  private recall(request: string): Answer | undefined {
    const answer = this.recorded.get(++this.count);
    if (!answer || answer.request === request) return answer;
    this.log.warn(
      `The replay has taken another course than the first run, so writes to stores may be repeated: it asks to ${request}, not to ${answer.request}`,
    );
    this.endReplay();
    this.count++;
    return undefined;
  }

  private ask(request: string, ask: () => unknown): Answer {
    const number = this.count;
    let answer: Answer;
    try {
      answer = { number, request, value: ask() };
    } catch (error) {
      answer = { number, request, problem: messageOf(error) };
    }
    this.unsaved?.push(answer);
    return answer;
  }
}

function writeNote(answers: readonly Answer[]): Uint8Array {
  return serialize({ version: NOTE_VERSION, answers: pack(answers) });
}

function readNote(note: Uint8Array): Answer[] {
  const { version, answers } = deserialize(note);
  if (version === NOTE_VERSION) return unpack(answers) as Answer[];
  throw new Error(
    `A store holds a receipt of version ${version}, but this Millrace reads only version ${NOTE_VERSION}`,
  );
}
