import type { ErrorRecord } from '../../runtime/errors/error-record.js';
import { toJson } from '../../sdk/index.js';
import type { NewError } from '../store/entries.js';

const LONGEST_MESSAGE = 2000;

export type Raised = Partial<ErrorRecord> & Pick<NewError, 'message' | 'stage' | 'address'>;

/** All that stays the same when an event fails again in a replay. A message may not. */
function fingerprint({ time, stream, query, function: name, stage, input }: NewError): string {
  return JSON.stringify([time, stream, query, name, stage, input]);
}

/** Error records on their way into the log. */
export class ErrorInbox {
  /** Called when a record has come to an empty inbox. */
  onFirst = (): void => {};
  private waiting: NewError[] = [];
  private readonly logged = new Map<string, number>();

  get isEmpty(): boolean {
    return this.waiting.length === 0;
  }

  /** Notes records that the log holds already, and that a replay will raise again. */
  expect(records: readonly NewError[]): void {
    for (const print of records.map(fingerprint)) this.logged.set(print, (this.logged.get(print) ?? 0) + 1);
  }

  expectNoMore(): void {
    this.logged.clear();
  }

  report(record: Raised, now: number): void {
    const { message, stream, query, stage, place, address, time = now } = record;
    this.add({
      time,
      message: message.slice(0, LONGEST_MESSAGE),
      stream,
      query,
      function: record.function,
      stage,
      place: place && { line: place.line, column: place.column },
      input: jsonOf(record.input),
      address,
    });
  }

  add(record: NewError): void {
    const print = this.logged.size > 0 ? fingerprint(record) : '';
    const known = this.logged.get(print);
    if (known) this.logged.set(print, known - 1);
    else if (this.waiting.push(record) === 1) this.onFirst();
  }

  take(): NewError[] {
    return this.waiting.splice(0);
  }

  /** For records that could not be written. */
  putBack(records: readonly NewError[]): void {
    this.waiting = [...records, ...this.waiting];
  }
}

/** Nothing for a value that holds itself. */
function jsonOf(input: unknown): string | undefined {
  try {
    return input === undefined ? undefined : toJson(input);
  } catch {
    return undefined;
  }
}
