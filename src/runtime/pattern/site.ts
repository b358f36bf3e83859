import type { PatternInput } from '../../plan/pattern.js';
import type { Host } from '../host.js';
import type { Timer } from '../timeline.js';
import type { Bound, Partial, Seat } from './partial.js';

/** What one query may hold, over all keys of its partition. */
export const PARTIAL_MATCH_LIMIT = 1_000_000;
export const BOUND_EVENT_LIMIT = 10_000_000;

/** Below this many partial matches, those of silent keys are left for an event that may yet come late. */
const SWEEP_THRESHOLD = 1024;

/** The queue of one operand. It is indexed if `keyOf` is there. */
export interface QueueShape {
  readonly parts: number;
  readonly keyOf: ((slots: Bound[][]) => unknown) | undefined;
}

interface Expiring {
  listed: boolean;
  /** Discards what is too old for an event at `time`. True if anything is left that can expire. */
  discardOld(time: number): boolean;
}

/** What all instances of one pattern share. */
export class PatternSite {
  /** The seats that the present event fits, from the last step to the first. Generated code fills it. */
  hits: Seat[] = [];
  /** Matches that have yet to be selected from. */
  matches: Partial[] = [];
  partials = 0;
  boundEvents = 0;
  /** True while each event has been stamped by the clock, so that the clock can tell what is too old. */
  followsClock: boolean;
  /** For each step, the number of its first queue, how many slots lie before it, and the `every` groups that end at it. */
  readonly firstQueue: readonly number[];
  readonly slotsBefore: readonly (readonly number[])[];
  readonly restartsAfter: readonly (readonly number[])[];
  /** The last step of the innermost `every` at the start, or -1. */
  readonly leadingRepeatEnd: number;

  private expiring: Expiring[] = [];
  private readonly timer: Timer;
  private latest = Number.NEGATIVE_INFINITY;
  private disorder = 0;
  private nextSweep = Number.NEGATIVE_INFINITY;

  constructor(
    readonly plan: PatternInput,
    readonly queues: readonly QueueShape[],
    readonly host: Host,
    readonly slack: number,
    playback: boolean,
  ) {
    const { steps, repeats, contiguous } = plan;
    const before = steps.map((_, index) => steps.slice(0, index).flatMap((step) => [...step.operands]));
    this.firstQueue = before.map((operands) => operands.length);
    this.slotsBefore = before.map((operands) =>
      operands.flatMap((operand) => (operand.kind === 'event' ? [operand.slot] : [])),
    );
    this.restartsAfter = steps.map((_, index) =>
      contiguous ? [] : repeats.filter(({ last }) => last === index).map(({ first }) => first),
    );
    const leading = repeats.filter(({ first }) => first === 0).map(({ last }) => last);
    this.leadingRepeatEnd = leading.length > 0 ? Math.min(...leading) : -1;
    this.followsClock = !playback;
    this.timer = host.timer('expiry', () => {
      if (this.followsClock) this.sweep(host.services.timeline.now);
      this.setTimer();
    });
  }

  /** Whether moving on from this step would take the query past its limits. */
  isFullAt(index: number): boolean {
    if (this.partials < PARTIAL_MATCH_LIMIT && this.boundEvents < BOUND_EVENT_LIMIT) return false;
    const step = this.plan.steps[index];
    const collects = step?.kind === 'count' && step.max > 1;
    return index < this.plan.steps.length - 1 && (collects || this.restartsAfter[index]?.length !== 0);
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
