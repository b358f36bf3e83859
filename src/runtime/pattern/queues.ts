import { Bucket, HashIndex } from '../buckets.js';
import { Heap } from '../heap.js';
import type { SavedTimer } from '../timeline.js';
import { type Bound, NO_EVENTS, type Outcome, Partial, Seat, Wait } from './partial.js';
import type { PatternSite } from './site.js';

interface SavedWait {
  readonly partial: number;
  readonly step: number;
  readonly seats: readonly (readonly [Outcome, SavedTimer])[];
}

export interface SavedQueues {
  readonly partials: readonly Pick<Partial, 'slots' | 'start' | 'reached' | 'owedRepeats'>[];
  /** In the order in which they began. */
  readonly waits: readonly SavedWait[];
  readonly followsClock: boolean;
}

const startsEarlier = (a: Partial, b: Partial): boolean => a.start < b.start;

/** Where one instance's partial matches wait. It keeps the books; `Matcher` makes the moves. */
export abstract class Queues {
  /** One for each operand, which generated code walks. */
  readonly queues: (Bucket<Seat> | HashIndex<Seat>)[];
  /** The start of the partial match that `within` will end first. */
  earliestStart = Number.POSITIVE_INFINITY;
  listed = false;
  protected readonly byStart = new Heap<Partial>(startsEarlier);
  private nextTicket = 0;

  constructor(readonly site: PatternSite) {
    this.queues = site.queues.map(({ parts }) => (parts > 0 ? new HashIndex(parts, site.slack) : new Bucket(null)));
  }

  abstract discardOld(time: number): boolean;
  protected abstract onSilence(seat: Seat): void;

  protected newPartial(slots: Bound[][], start: number): Partial {
    const partial = new Partial(slots, Number.POSITIVE_INFINITY);
    this.site.partials++;
    this.site.boundEvents += partial.events;
    this.setStart(partial, start);
    return partial;
  }

  protected bind(partial: Partial, slot: number, event: Bound): void {
    const { slots } = partial;
    if (slots[slot] === NO_EVENTS) slots[slot] = [event];
    else slots[slot]?.push(event);
    this.site.boundEvents++;
    if (partial.start === Number.POSITIVE_INFINITY) this.setStart(partial, event[0] as number);
  }

  /** Puts a partial match at the end of a step's queues. */
  protected seat(partial: Partial, step: number, saved?: SavedWait): Wait {
    const { site } = this;
    const wait = new Wait(partial, step, this.nextTicket++);
    partial.waits.push(wait);
    site.plan.steps[step]?.operands.forEach((operand, index) => {
      const seat = new Seat(partial.slots, wait, index);
      wait.seats.push(seat);
      const [outcome = 'open', savedTimer] = saved?.seats[index] ?? [];
      seat.outcome = outcome;
      if (outcome !== 'open') return;
      seat.link = this.bucketFor(seat).add(seat, wait.ticket);
      if (operand.kind === 'event' || operand.duration === undefined) return;
      seat.timer = site.host.timer('step', () => this.onSilence(seat));
      if (savedTimer) seat.timer.load(savedTimer);
      else seat.timer.set(site.host.services.timeline.now + operand.duration);
    });
    return wait;
  }

  /** The operand listens no more. */
  protected settle(seat: Seat, outcome: Outcome): void {
    seat.outcome = outcome;
    seat.timer?.cancel();
    if (seat.link) this.queues[this.queueOf(seat)]?.remove(seat.link);
    seat.link = undefined;
  }

  protected unseat(wait: Wait): void {
    if (wait.over) return;
    wait.over = true;
    for (const seat of wait.seats) this.settle(seat, seat.outcome);
    const { waits } = wait.partial;
    if (waits.at(-1) === wait) waits.pop();
    else waits.splice(waits.indexOf(wait), 1);
  }

  /** The partial match is over, whether it matched or not. */
  protected retire(partial: Partial): void {
    for (let wait = partial.waits.at(-1); wait; wait = partial.waits.at(-1)) this.unseat(wait);
    this.site.partials--;
    this.site.boundEvents -= partial.events;
    this.byStart.remove(partial);
    this.earliestStart = this.byStart.first?.start ?? Number.POSITIVE_INFINITY;
  }

  /** In the order in which they began. */
  protected waits(): Wait[] {
    const buckets = this.queues.flatMap((queue) => (queue instanceof Bucket ? [queue] : queue.byKey.values()));
    const waits = new Set(buckets.flatMap((bucket) => bucket.links().map((link) => link.item.wait)));
    return [...waits].sort((a, b) => a.ticket - b.ticket);
  }

  protected saveQueues(): SavedQueues {
    const waits = this.waits();
    const numbers = new Map([...new Set(waits.map((wait) => wait.partial))].map((partial, index) => [partial, index]));
    return {
      partials: Array.from(numbers.keys(), ({ slots, start, reached, owedRepeats }) => ({
        slots,
        start,
        reached,
        owedRepeats,
      })),
      waits: waits.map(({ partial, step, seats }) => ({
        partial: numbers.get(partial) as number,
        step,
        seats: seats.map(({ outcome, timer }) => [outcome, timer?.save() ?? null]),
      })),
      followsClock: this.site.followsClock,
    };
  }

  protected loadQueues(saved: SavedQueues): void {
    this.site.followsClock &&= saved.followsClock;
    const partials = saved.partials.map(({ slots, start, reached, owedRepeats }) => {
      const partial = this.newPartial(
        slots.map((slot) => (slot.length === 0 ? NO_EVENTS : slot)),
        start,
      );
      return Object.assign(partial, { reached, owedRepeats });
    });
    for (const wait of saved.waits) this.seat(partials[wait.partial] as Partial, wait.step, wait);
  }

  private setStart(partial: Partial, start: number): void {
    partial.start = start;
    if (this.site.plan.within === undefined || start === Number.POSITIVE_INFINITY) return;
    this.byStart.add(partial);
    if (start < this.earliestStart) this.earliestStart = start;
    if (!this.listed) this.site.watch(this);
  }

  private queueOf({ wait, operand }: Seat): number {
    return (this.site.firstQueue[wait.step] as number) + operand;
  }

  private bucketFor(seat: Seat): Bucket<Seat> {
    const number = this.queueOf(seat);
    const queue = this.queues[number] as Bucket<Seat> | HashIndex<Seat>;
    return queue instanceof Bucket ? queue : queue.obtain(this.site.queues[number]?.keyOf?.(seat.slots));
  }
}
