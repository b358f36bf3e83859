import { randomUUID } from 'node:crypto';
import { isPassing, type Logger, messageOf, type StoreTable, type WriteReceipt } from '../../sdk/index.js';
import { type Answer, type Position, Recording, writeNote } from './recording.js';

/** How far an app had got with its stores when a snapshot was taken. It is plain data, to be kept with the snapshot. */
export interface JournalMark {
  readonly writer: string;
  readonly count: number;
  /** Absent before the first event. */
  readonly at?: Position;
}

const NO_NOTE = new Uint8Array();
/** With no replay to serve, receipts are dropped after about this many requests. */
const RECEIPTS_KEPT = 1000;

/**
 * Makes a replay of an app's input safe for its stores. Each write takes with it, in its receipt, the answers since the
 * write before, and the events that asked for them. In a replay an event gets its answers again without asking the
 * stores. So it makes the same requests, although the tables now hold its later writes, and none of those is made twice.
 */
export class StoreJournal {
  /** Set by a program that would rather stop, and replay later, than have an event fail because a store is away. */
  onOutage: ((problem: string) => never) | undefined;
  private writer: string = randomUUID();
  private count = 0;
  private forgotten = 0;
  private entry = 0;
  private index = 0;
  /** Answers that no receipt holds yet. Absent until there is a mark to replay from. */
  private unsaved: Answer[] | undefined;
  /** Present during a replay. */
  private recording: Recording | undefined;
  private isAside = false;

  constructor(
    private readonly log: Logger,
    private readonly openTables: () => StoreTable[],
  ) {}

  /** Call it with each snapshot, the first time before any event. */
  mark(): JournalMark {
    this.unsaved ??= [];
    return { writer: this.writer, count: this.count, at: this.position };
  }

  /** Says which event of the log comes next. Without this, a replay must make all of its requests in the same order. */
  at(entry: number, index: number): void {
    this.entry = entry;
    this.index = index;
  }

  /** Says that the input since a mark is about to come again. Call it before the app starts. */
  replayFrom({ writer, count, at = [0, 0] }: JournalMark): void {
    this.writer = writer;
    this.count = count;
    this.at(...at);
    this.unsaved = [];
    this.recording = new Recording(count);
  }

  /** Runs whenever tables have been opened, since a later version in the log may have others. */
  readReceipts(): void {
    const { recording } = this;
    if (!recording) return;
    const receipts = this.openTables().flatMap((table) => table.receipts?.(this.writer, recording.start) ?? []);
    recording.add(receipts);
    for (const { number } of receipts) this.count = Math.max(this.count, number);
  }

  /** What comes from now on is new. */
  endReplay(): void {
    this.recording = undefined;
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

  /** In a replay, an event's requests of one name get their recorded answers, for as long as there are any. */
  read<Value>(request: string, ask: () => Value): Value {
    if (this.isAside) return ask();
    const answer = this.recording?.take(this.position, request) ?? this.ask(request, ask);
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
      const done = { number, at: this.position, request, value: 'done' };
      const note = this.unsaved ? writeNote([...this.unsaved, done]) : NO_NOTE;
      const given = apply({ writer, number, note });
      saved = given === 'done';
      return given;
    });
    if (saved && this.unsaved) this.unsaved = [];
    return outcome;
  }

  private get position(): Position {
    return [this.entry, this.index];
  }

  private ask(request: string, ask: () => unknown): Answer {
    const asked = { number: ++this.count, at: this.position, request };
    let answer: Answer;
    try {
      answer = { ...asked, value: ask() };
    } catch (error) {
      if (isPassing(error)) this.onOutage?.(messageOf(error));
      answer = { ...asked, problem: messageOf(error) };
    }
    this.unsaved?.push(answer);
    this.recording?.noteGiven(answer);
    return answer;
  }
}
