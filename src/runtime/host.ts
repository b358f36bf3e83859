import { positionOf, type Source, type Span } from '../plan/diagnostic.js';
import { type Field, messageOf } from '../sdk/index.js';
import type { Counters } from './counters.js';
import type { ErrorRecord } from './errors/error-record.js';
import { CallError } from './errors/failure.js';
import type { Clock } from './time/clock.js';
import { type Timeline, Timer } from './time/timeline.js';
import type { Turns } from './time/turns.js';

/** Through how many queries of a loop an event may pass. The stack would not hold many more. */
const LOOP_LIMIT = 500;

export interface Services {
  readonly turns: Turns;
  readonly timeline: Timeline;
  readonly clock: Clock;
  readonly counters?: Counters | undefined;
  place(span: Span): ErrorRecord['place'];
}

/** What the operators of one query, named window or aggregation share: its errors, timers and loops. */
export class Host {
  /** Called where an instance may have become empty with no event of its own. A partition sets it. */
  mayBeEmpty: () => void = () => {};
  onError: (record: ErrorRecord) => void = (record) => this.services.turns.report(record);
  private outbox: (() => void)[] = [];

  constructor(
    readonly services: Services,
    readonly label: string | undefined,
    private readonly span: Span | undefined,
    /** How many queries an event passes through before this one, at most. */
    readonly depth: number,
    /** Its query's number, in the order of the text. */
    private readonly position = 0,
  ) {}

  /** Records that an event failed. Values that the operator no longer had are `undefined`. */
  report(
    error: unknown,
    stream?: string,
    fields: readonly Field[] = [],
    values: readonly unknown[] = [],
    time?: number,
  ): void {
    const known = fields.map(({ name }, index) => [name, values[index]]).filter(([, value]) => value !== undefined);
    const call = error instanceof CallError ? error.call : undefined;
    this.services.counters?.failed(error);
    const span = call?.span ?? this.span;
    this.onError({
      message: messageOf(error),
      input: known.length > 0 ? Object.fromEntries(known) : undefined,
      stream,
      query: this.label,
      function: call?.site.name,
      place: span && this.services.place(span),
      time,
      cause: error instanceof CallError ? error.cause : error,
    });
  }

  /**
   * Timers of one instant fire downstream first, so that a row which one of them makes belongs to the next period,
   * as a sent one would. Before them all rows leave sliding windows, and after a query's own comes its snapshot.
   * Other ties go by the text, so that one key's rows never depend on when another key set a timer.
   */
  timer(role: 'expiry' | 'limit' | 'step' | 'snapshot', fire: (due: number) => void, isRightSide = false): Timer {
    const ranks = { expiry: -(2 ** 26), limit: 0, step: 1, snapshot: 2 };
    const tie = (2 * this.position + Number(isRightSide)) / 2 ** 22;
    return new Timer(this.services.timeline, ranks[role] - 3 * this.depth + tie, (due) => {
      this.run(() => fire(due));
      this.mayBeEmpty();
    });
  }

  /** Runs work that no event caused. */
  run(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.report(error);
    }
    this.release();
  }

  /** Holds back output that could reach this query again, until it has finished with its input. */
  postpone(publish: () => void): void {
    this.outbox.push(publish);
  }

  release(): void {
    if (this.outbox.length === 0) return;
    const { outbox } = this;
    this.outbox = [];
    const { loop } = this.services.turns;
    if (loop.depth === LOOP_LIMIT && !loop.cutShort) {
      loop.cutShort = true;
      this.report(new Error(`An event has passed ${LOOP_LIMIT} queries in a loop: add a filter that ends the loop`));
    }
    loop.depth++;
    try {
      for (const publish of outbox) if (!loop.cutShort) publish();
    } finally {
      if (--loop.depth === 0) loop.cutShort = false;
    }
  }
}

export function placesIn(source: Source): Services['place'] {
  return (span) => ({ file: source.name, ...positionOf(source, span.start), span });
}
