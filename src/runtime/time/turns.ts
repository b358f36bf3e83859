import { combineErrors, type ErrorRecord, ProcessingError } from '../errors/error-record.js';

/**
 * Lets one thing at a time run in an app: a send, the timers of one alarm, an on-demand write. What a listener asks
 * for in the middle of a turn waits for its end, so operators never see their own state half changed.
 */
export class Turns {
  /** True while a turn cannot begin. Generated code sets and clears it around each send. */
  blocked = true;
  /** True when `finish` has something to do. */
  unfinished = false;
  /** A later version of the app takes these over. */
  errorHandlers = new Set<(record: ErrorRecord) => void>();
  /** How far the present event has gone round loops. All queries share this, or each would multiply the others' limit. */
  readonly loop = { depth: 0, cutShort: false };
  private phase: 'new' | 'running' | 'stopped' = 'new';
  private waiting: (() => void)[] = [];
  private records: ErrorRecord[] = [];
  private finishing = false;

  get isNew(): boolean {
    return this.phase === 'new';
  }

  get busy(): boolean {
    return this.blocked && this.phase === 'running';
  }

  /** True when no event is under way, nor waiting for its turn. */
  get isSettled(): boolean {
    return !this.busy && !this.finishing;
  }

  start(): void {
    this.phase = 'running';
    this.blocked = false;
  }

  stop(): void {
    this.phase = 'stopped';
    this.blocked = true;
  }

  requireNotStopped(): void {
    if (this.phase === 'stopped') throw new Error('The app has been stopped');
  }

  /** Runs `work` after the present turn. */
  defer(work: () => void): void {
    this.requireNotStopped();
    if (this.phase === 'new') throw new Error('The app is not running yet: await app.start() first');
    this.waiting.push(work);
    this.unfinished = true;
  }

  /** Runs `work` as a turn: now, even before the app starts, or else after the present one. */
  take(work: () => void): void {
    this.requireNotStopped();
    if (this.busy) {
      this.defer(work);
      return;
    }
    this.blocked = true;
    try {
      work();
    } finally {
      this.blocked = this.phase !== 'running';
    }
    if (this.unfinished) this.finish();
  }

  report(record: ErrorRecord): void {
    this.records.push(record);
    this.unfinished = true;
  }

  /** For a record that may arise outside any turn. */
  reportNow(record: ErrorRecord): void {
    this.report(record);
    if (!this.busy) this.finish();
  }

  /** Runs what was deferred and hands out error records. Throws those that have no handler. */
  finish(): void {
    if (this.finishing) return;
    this.finishing = true;
    const unhandled: ErrorRecord[] = [];
    const thrown: unknown[] = [];
    const attempt = (work: () => void): void => {
      try {
        work();
      } catch (error) {
        thrown.push(error);
      }
    };
    while (this.unfinished) {
      const { records, waiting } = this;
      this.records = [];
      this.waiting = [];
      this.unfinished = false;
      for (const record of records) {
        if (this.errorHandlers.size === 0) unhandled.push(record);
        for (const handler of this.errorHandlers) attempt(() => handler(record));
      }
      for (const work of waiting) attempt(work);
    }
    this.finishing = false;
    if (unhandled.length > 0) thrown.push(new ProcessingError(unhandled));
    if (thrown.length > 0) throw combineErrors(thrown);
  }
}
