import { Bucket, Link } from '../collections/buckets.js';
import type { Timer } from '../time/timeline.js';

/** An event that has been bound: its timestamp, and then those of its columns that are read later. */
export type Bound = readonly unknown[];

/** For each reference: null until it is bound, and then its event, or the list of them if its step collects several. */
export type Slots = (Bound | Bound[] | null)[];

/** A match in progress. */
export class Partial {
  /** The furthest step at which it waits. A counted step goes on collecting, so there may be `earlier` ones too. */
  seat: Seat | null = null;
  /** The furthest step that it has reached. */
  reached = 0;
  /** The `every` groups that it passed without an event. Their copies wait for its first, or there would be no end. */
  owedRepeats: number[] | undefined = undefined;
  /** Its place among those that `within` will end. */
  position = -1;

  constructor(
    readonly slots: Slots,
    /** How many events it holds. */
    public events: number,
    /** The timestamp of the first, if there is one. */
    public start: number,
  ) {}
}

/** What has become of one operand of a step. Only an open one is in its queue. */
export type Outcome = 'open' | 'met' | 'broken' | 'left';

/** A partial match's place in the queue of one operand. The first operand's seat stands for the whole step. */
export class Seat extends Link<Partial> {
  outcome: Outcome = 'open';
  timer: Timer | undefined = undefined;
  /** The seat at the step's other operand. */
  partner: Seat | null = null;
  earlier: Seat | null = null;
  /** An earlier value that the filter compares with. Having it here spares each event several cache misses. */
  readonly compared: unknown;

  constructor(
    partial: Partial,
    ticket: number,
    bucket: Bucket<Partial>,
    readonly queue: QueueRules,
  ) {
    super(partial, ticket, bucket);
    this.compared = queue.comparedOf?.(partial.slots);
  }

  get lead(): Seat {
    return this.queue.second ? (this.partner as Seat) : this;
  }
}

/**
 * The seats of a queue with a threshold, or of one key in it, and a range that holds their `compared` values.
 * The range does not shrink when a seat leaves, but when generated code next walks the seats and covers each again.
 */
export class Lane extends Bucket<Partial> {
  lowest: number | bigint = 0;
  highest: number | bigint = 0;

  override append<L extends Link<Partial>>(seat: L): L {
    this.cover(super.append(seat));
    return seat;
  }

  /** A null or a NaN may come to stand at an end. No event is ruled out by such an end. */
  cover(seat: Link<Partial>): void {
    const value = (seat as Seat).compared as number | bigint;
    if (seat === this.first) this.lowest = this.highest = value;
    else if (value < this.lowest) this.lowest = value;
    else if (value > this.highest) this.highest = value;
  }
}

/** What is fixed about the queue of one operand. */
export interface QueueRules {
  readonly number: number;
  readonly step: StepRules;
  readonly second: boolean;
  /** Where an event is bound, or -1 for an absence. */
  readonly slot: number;
  /** How long the silence must last, for an absence that has a duration. */
  readonly silence: number | undefined;
  /** The key under which a partial match waits, if the queue is indexed. */
  readonly keyOf: ((slots: Slots) => unknown) | undefined;
  readonly parts: number;
  readonly comparedOf: ((slots: Slots) => unknown) | undefined;
  /** Whether its seats stand in `Lane`s. */
  readonly hasThreshold: boolean;
}

export interface StepRules {
  readonly index: number;
  readonly kind: 'count' | 'absence' | 'and' | 'or';
  readonly min: number;
  readonly max: number;
  readonly queues: readonly QueueRules[];
  /** The first steps of the `every` groups that end here. */
  readonly restarts: readonly number[];
  /** The slots of the steps before it. */
  readonly slotsBefore: readonly number[];
  /** True for a leading `every e=S`, whose blank partial match can stay as it is while a copy takes the event. */
  readonly forks: boolean;
}
