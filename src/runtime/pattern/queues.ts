import { Bucket, HashIndex } from '../collections/buckets.js';
import { Heap } from '../collections/heap.js';
import type { SavedTimer } from '../time/timeline.js';
import {
  type Bound,
  Lane,
  type Outcome,
  Partial,
  type QueueRules,
  Seat,
  type Slots,
  type StepRules,
} from './partial.js';
import type { PatternSite } from './site.js';

type SavedSeat = readonly [Outcome, SavedTimer];

export interface SavedQueues {
  /** Each slot as the list of its events. */
  readonly partials: readonly (Pick<Partial, 'start' | 'reached' | 'owedRepeats'> & { readonly slots: Bound[][] })[];
  /** In the order in which they began. */
  readonly waits: readonly { readonly partial: number; readonly step: number; readonly seats: readonly SavedSeat[] }[];
  readonly followsClock: boolean;
}

type Queue = Bucket<Partial> | HashIndex<Partial>;

const startsEarlier = (a: Partial, b: Partial): boolean => a.start < b.start;

/** Where one instance's partial matches wait. It keeps the books; `Matcher` makes the moves. */
export abstract class Queues {
  /** One for each operand, which generated code walks. */
  readonly queues: Queue[];
  /** The start of the partial match that `within` will end first. */
  earliestStart = Number.POSITIVE_INFINITY;
  listed = false;
  /** How many of its partial matches hold an event. */
  protected underway = 0;
  protected readonly byStart = new Heap<Partial>(startsEarlier);
  private nextTicket = 0;

  constructor(readonly site: PatternSite) {
    this.queues = site.queues.map(({ parts, hasThreshold }) => {
      const Kind = hasThreshold ? Lane : Bucket<Partial>;
      return parts > 0 ? new HashIndex(parts, site.slack, Kind) : new Kind(null);
    });
  }

  abstract discardOld(time: number): boolean;
  protected abstract onSilence(seat: Seat): void;

  /** A new partial match that holds what `model` has bound to these slots. */
  protected copyOf(model: Partial | undefined, kept: readonly number[]): Partial {
    const { site } = this;
    const slots = site.blankSlots.slice();
    let events = 0;
    for (const slot of kept) {
      const held = model?.slots[slot] ?? null;
      if (held === null) continue;
      slots[slot] = site.collects[slot] ? held.slice() : held;
      events += site.collects[slot] ? held.length : 1;
    }
    return this.admit(slots, events, model?.start ?? 0);
  }

  /** Gives how many events the slot holds now. */
  protected bind(partial: Partial, slot: number, event: Bound): number {
    const { site } = this;
    const { slots } = partial;
    site.boundEvents++;
    if (partial.events++ === 0) {
      partial.start = event[0] as number;
      this.noteUnderway(partial);
    }
    if (slots[slot] !== null) return (slots[slot] as Bound[]).push(event);
    slots[slot] = site.collects[slot] ? [event] : event;
    return 1;
  }

  /** Puts a partial match at the end of a step's queues. */
  protected seat(partial: Partial, { queues }: StepRules): Seat {
    const lead = this.enqueue(partial, queues[0] as QueueRules, ++this.nextTicket);
    if (queues.length === 2) {
      lead.partner = this.enqueue(partial, queues[1] as QueueRules, lead.ticket);
      lead.partner.partner = lead;
    }
    lead.earlier = partial.seat;
    partial.seat = lead;
    return lead;
  }

  /** The operand listens no more. */
  protected settle(seat: Seat, outcome: Outcome): void {
    if (seat.outcome === 'open') (this.queues[seat.queue.number] as Queue).remove(seat);
    seat.outcome = outcome;
    seat.timer?.cancel();
  }

  /** The partial match leaves the step of this lead seat. */
  protected unseat(lead: Seat): void {
    this.settle(lead, 'left');
    if (lead.partner !== null) this.settle(lead.partner, 'left');
    const partial = lead.item;
    if (partial.seat === lead) partial.seat = lead.earlier;
    for (let later = partial.seat; later !== null; later = later.earlier) {
      if (later.earlier === lead) later.earlier = lead.earlier;
    }
  }

  /** The partial match is over, whether it matched or not. */
  protected retire(partial: Partial): void {
    while (partial.seat !== null) this.unseat(partial.seat);
    this.site.partials--;
    this.site.boundEvents -= partial.events;
    if (partial.events > 0) this.underway--;
    if (partial.position < 0) return;
    this.byStart.remove(partial);
    this.earliestStart = this.byStart.first?.start ?? Number.POSITIVE_INFINITY;
  }

  /** The lead seats, in the order in which they were taken. */
  protected waitingLeads(): Set<Seat> {
    const buckets = this.queues.flatMap((queue) => (queue instanceof Bucket ? [queue] : queue.byKey.values()));
    return new Set(buckets.flatMap((bucket) => bucket.links().map((link) => (link as Seat).lead)));
  }

  protected leads(): Seat[] {
    return [...this.waitingLeads()].sort((a, b) => a.ticket - b.ticket);
  }

  protected saveQueues(): SavedQueues {
    const { collects, followsClock } = this.site;
    const leads = this.leads();
    const numbers = new Map([...new Set(leads.map((lead) => lead.item))].map((partial, index) => [partial, index]));
    const partials = Array.from(numbers.keys(), ({ slots, start, reached, owedRepeats }) => ({
      slots: slots.map((held, slot) => (held === null ? [] : collects[slot] ? held : [held]) as Bound[]),
      start,
      reached,
      owedRepeats,
    }));
    const waits = leads.map((lead) => ({
      partial: numbers.get(lead.item) as number,
      step: lead.queue.step.index,
      seats: seatsOf(lead).map(({ outcome, timer }): SavedSeat => [outcome, timer?.save() ?? null]),
    }));
    return { partials, waits, followsClock };
  }

  protected loadQueues(saved: SavedQueues): void {
    const { site } = this;
    site.followsClock &&= saved.followsClock;
    const partials = saved.partials.map(({ slots, start, reached, owedRepeats }) => {
      const held = slots.map((events, slot) =>
        site.collects[slot] && events.length > 0 ? events : (events[0] ?? null),
      );
      const events = slots.reduce((count, each) => count + each.length, 0);
      return Object.assign(this.admit(held, events, start), { reached, owedRepeats });
    });
    for (const { partial, step, seats } of saved.waits) {
      seatsOf(this.seat(partials[partial] as Partial, site.steps[step] as StepRules)).forEach((seat, index) => {
        const [outcome, timer] = seats[index] as SavedSeat;
        if (outcome === 'open') seat.timer?.load(timer);
        else this.settle(seat, outcome);
      });
    }
  }

  private admit(slots: Slots, events: number, start: number): Partial {
    const partial = new Partial(slots, events, start);
    this.site.partials++;
    this.site.boundEvents += events;
    if (events > 0) this.noteUnderway(partial);
    return partial;
  }

  private noteUnderway(partial: Partial): void {
    this.underway++;
    if (this.site.plan.within === undefined) return;
    this.byStart.add(partial);
    if (partial.start < this.earliestStart) this.earliestStart = partial.start;
    if (!this.listed) this.site.watch(this);
  }

  private enqueue(partial: Partial, rules: QueueRules, ticket: number): Seat {
    const queue = this.queues[rules.number];
    const bucket = rules.keyOf
      ? (queue as HashIndex<Partial>).obtain(rules.keyOf(partial.slots))
      : (queue as Bucket<Partial>);
    const seat = bucket.append(new Seat(partial, ticket, bucket, rules));
    if (rules.silence !== undefined) this.awaitSilence(seat, rules.silence);
    return seat;
  }

  private awaitSilence(seat: Seat, duration: number): void {
    const { host } = this.site;
    seat.timer = host.timer('step', () => this.onSilence(seat));
    seat.timer.set(host.services.timeline.now + duration);
  }
}

function seatsOf(lead: Seat): Seat[] {
  return lead.partner ? [lead, lead.partner] : [lead];
}
