import { collectsSeveral, type PatternInput } from '../../plan/pattern.js';
import type { Host } from '../host.js';
import type { Timer } from '../time/timeline.js';
import type { Partial, QueueRules, Seat, Slots, StepRules } from './partial.js';
import { type Indexing, stepRules } from './rules.js';

/** What one query may hold, over all keys of its partition. */
export const PARTIAL_MATCH_LIMIT = 1_000_000;
export const BOUND_EVENT_LIMIT = 10_000_000;

/** Below this many partial matches, those of silent keys are left for an event that may yet come late. */
const SWEEP_THRESHOLD = 1024;

/** A list that is filled and emptied for each event. Emptying an array would give up its storage each time. */
export class Scratch<T> {
  readonly items: T[] = [];
  length = 0;

  push(item: T): void {
    this.items[this.length++] = item;
  }

  sort(compare: (a: T, b: T) => number): void {
    this.items.length = this.length;
    this.items.sort(compare);
  }

  clear(): void {
    if (this.length > 64) this.items.length = 0;
    this.length = 0;
  }
}

interface Expiring {
  listed: boolean;
  /** Discards what is too old for an event at `time`. True if anything is left that can expire. */
  discardOld(time: number): boolean;
}

/** What all instances of one pattern share. */
export class PatternSite {
  /** The seats that the present event fits, from the last step to the first. Generated code fills it. */
  readonly hits = new Scratch<Seat>();
  /** Matches that have yet to be selected from. */
  readonly matches = new Scratch<Partial>();
  partials = 0;
  boundEvents = 0;
  /** True while each event has been stamped by the clock, so that the clock can tell what is too old. */
  followsClock: boolean;
  readonly steps: readonly StepRules[];
  readonly queues: readonly QueueRules[];
  /** For each slot, whether it holds a list of events. */
  readonly collects: readonly boolean[];
  readonly blankSlots: Slots;
  /** The last step of the innermost `every` at the start, or -1. */
  readonly leadingRepeatEnd: number;
  /** True if a fresh attempt starts to time a silence at once, so that it matters when the attempt is made. */
  readonly startsTiming: boolean;

  private expiring: Expiring[] = [];
  private readonly timer: Timer;
  private latest = Number.NEGATIVE_INFINITY;
  private disorder = 0;
  private nextSweep = Number.NEGATIVE_INFINITY;

  constructor(
    readonly plan: PatternInput,
    indexing: Indexing,
    readonly host: Host,
    readonly slack: number,
    playback: boolean,
  ) {
    const { repeats, slots } = plan;
    this.steps = stepRules(plan, indexing);
    this.queues = this.steps.flatMap((step) => step.queues);
    this.collects = slots.map((_, slot) => collectsSeveral(plan, slot));
    this.blankSlots = slots.map(() => null);
    const leading = repeats.filter(({ first }) => first === 0).map(({ last }) => last);
    this.leadingRepeatEnd = leading.length > 0 ? Math.min(...leading) : -1;
    const opening = this.steps.slice(0, this.steps.findIndex(({ min }) => min > 0) + 1);
    this.startsTiming = opening.some(({ queues }) => queues.some(({ silence }) => silence !== undefined));
    this.followsClock = !playback;
    this.timer = host.timer('expiry', () => {
      if (this.followsClock) this.sweep(host.services.timeline.now);
      this.setTimer();
    });
  }

  /** Whether moving on from this step would take the query past its limits. */
  isFullAt({ index, max, restarts }: StepRules): boolean {
    if (this.partials < PARTIAL_MATCH_LIMIT && this.boundEvents < BOUND_EVENT_LIMIT) return false;
    return index < this.steps.length - 1 && (max > 1 || restarts.length > 0);
  }

  fullError(): Error {
    const [limit, what] =
      this.partials >= PARTIAL_MATCH_LIMIT
        ? [PARTIAL_MATCH_LIMIT, 'partial matches']
        : [BOUND_EVENT_LIMIT, 'events in its partial matches'];
    const advice = this.plan.within === undefined ? 'Add "within" to the pattern' : 'Shorten its "within"';
    return new Error(
      `Query ${this.host.label} holds ${limit.toLocaleString('en')} ${what}, which is the limit, so no more can begin. ${advice}, so that old ones expire`,
    );
  }

  /**
   * An event discards the old partial matches of its own instance. Those of silent instances go in a sweep, once
   * they are too old even for an event as late as any seen so far.
   */
  observe(time: number): void {
    if (this.followsClock && time !== this.host.services.timeline.now) this.followsClock = false;
    if (time >= this.latest) this.latest = time;
    else this.disorder = Math.max(this.disorder, this.latest - time);
    if (time >= this.nextSweep && (this.partials > SWEEP_THRESHOLD || this.expiring.length > 2 * SWEEP_THRESHOLD)) {
      this.nextSweep = time + (this.plan.within ?? 0) + 1;
      this.sweep(this.latest - this.disorder);
    }
  }

  watch(instance: Expiring): void {
    instance.listed = true;
    // A sweep would restart the attempt sooner than an event would have.
    if (this.startsTiming && this.leadingRepeatEnd >= 0) return;
    this.expiring.push(instance);
    this.setTimer();
  }

  private setTimer(): void {
    if (!this.followsClock || this.timer.isSet || this.expiring.length === 0) return;
    this.timer.set(this.host.services.timeline.now + (this.plan.within ?? 0) + 1);
  }

  private sweep(time: number): void {
    this.expiring = this.expiring.filter((instance) => {
      instance.listed = instance.discardOld(time);
      if (!instance.listed) this.host.mayBeEmpty();
      return instance.listed;
    });
  }
}
