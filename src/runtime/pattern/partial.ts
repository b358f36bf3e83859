import type { Link } from '../buckets.js';
import type { Timer } from '../timeline.js';

/** An event that has been bound: its timestamp, and then those of its columns that are read later. */
export type Bound = readonly unknown[];

/** A slot that holds nothing. All share this array, so it is never added to. */
export const NO_EVENTS: Bound[] = [];

/** A match in progress. */
export class Partial {
  /** A counted step goes on collecting while later ones wait, so there may be several. In the order of their steps. */
  waits: Wait[] = [];
  /** The furthest step that it has reached. */
  reached = 0;
  /** The `every` groups that it passed without an event. Their copies wait for its first, or there would be no end. */
  owedRepeats: number[] | undefined = undefined;
  /** Its place among those that `within` will end. */
  position = -1;

  constructor(
    readonly slots: Bound[][],
    /** The timestamp of its first event; infinite until there is one. */
    public start: number,
  ) {}

  get events(): number {
    let count = 0;
    for (const slot of this.slots) count += slot.length;
    return count;
  }
}

/** What has become of one operand of a step. */
export type Outcome = 'open' | 'met' | 'broken';

/** A partial match's place at one operand of a step. */
export class Seat {
  outcome: Outcome = 'open';
  link: Link<Seat> | undefined = undefined;
  timer: Timer | undefined = undefined;

  constructor(
    /** The same as its wait's. Filters read it, so it saves them a step. */
    readonly slots: Bound[][],
    readonly wait: Wait,
    readonly operand: number,
  ) {}
}

/** A partial match at one step. */
export class Wait {
  readonly seats: Seat[] = [];
  over = false;

  constructor(
    readonly partial: Partial,
    readonly step: number,
    /** Orders the queue of the step. */
    readonly ticket: number,
  ) {}
}
