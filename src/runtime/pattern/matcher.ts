import type { Operand, PatternStep } from '../../plan/pattern.js';
import type { Bucket } from '../buckets.js';
import type { Instance, Stateful } from '../state.js';
import { type Bound, NO_EVENTS, type Partial, type Seat, type Wait } from './partial.js';
import { Queues, type SavedQueues } from './queues.js';
import type { PatternSite } from './site.js';

const isTimed = (operand: Operand): boolean => operand.kind === 'absence' && operand.duration !== undefined;

/**
 * One instance of a pattern or a sequence. For each event, generated code first tries every filter and lists the
 * seats that fit. Only then does anything move, so a filter that throws changes nothing, and a partial match never
 * meets the event that brought it to a step.
 */
export class Matcher extends Queues implements Stateful {
  private begun = false;

  constructor(
    site: PatternSite,
    /** Selects from the site's matches, which happened at this time. */
    private readonly deliver: (owner: Instance, time: number) => void,
    private readonly owner: Instance,
  ) {
    super(site);
  }

  start(): void {
    if (!this.begun) this.startAfresh();
    this.begun = true;
    this.site.matches = [];
  }

  discardOld(time: number): boolean {
    const within = this.site.plan.within ?? Number.POSITIVE_INFINITY;
    while (time - this.earliestStart > within) this.discard(this.byStart.first as Partial);
    return this.byStart.first !== undefined;
  }

  /** In a sequence with `every`, runs before each event. */
  offerFreshStart(): void {
    if (!this.waitAt(0)) this.startAfresh();
  }

  /** Moves the partial matches that the event fits. In a sequence, the others leave their steps. */
  advance(event: Bound): void {
    const { site } = this;
    const { hits } = site;
    site.hits = [];
    if (site.plan.contiguous) {
      for (let step = site.plan.steps.length - 1; step >= 0; step--)
        this.advanceAdjacent(this.waitAt(step), hits, event);
      return;
    }
    let refused = false;
    for (const seat of hits) {
      if (site.isFullAt(seat.wait.step)) refused = true;
      else if (seat.link) this.hit(seat, event);
    }
    if (refused) throw site.fullError();
  }

  /** As new if nothing has been bound, no time is being counted, and the pattern can still begin. */
  isEmpty(): boolean {
    const { plan, leadingRepeatEnd } = this.site;
    if (!this.begun) return true;
    if (this.byStart.first || plan.steps[0]?.operands.some(isTimed)) return false;
    const waits = this.waits();
    const untouched = waits.every(({ partial, seats }) => partial.events === 0 && seats.every((seat) => !seat.timer));
    return untouched && (waits[0]?.step === 0 || (plan.contiguous && leadingRepeatEnd >= 0));
  }

  save(): SavedQueues {
    return this.saveQueues();
  }

  load(saved: SavedQueues): void {
    this.loadQueues(saved);
    this.begun = true;
  }

  dispose(): void {
    for (const partial of new Set(this.waits().map((wait) => wait.partial))) this.retire(partial);
  }

  protected onSilence(seat: Seat): void {
    const { site } = this;
    const { now } = site.host.services.timeline;
    const { wait } = seat;
    if (now - wait.partial.start > (site.plan.within ?? Number.POSITIVE_INFINITY)) this.discard(wait.partial);
    else if (site.isFullAt(wait.step)) {
      this.unseat(wait);
      this.seat(wait.partial, wait.step);
      throw site.fullError();
    } else this.meet(seat);
    this.deliver(this.owner, now);
  }

  private stepOf(wait: Wait): PatternStep {
    return this.site.plan.steps[wait.step] as PatternStep;
  }

  /** The one partial match that a step of a sequence holds. Its queues are never indexed. */
  private waitAt(step: number): Wait | undefined {
    const first = this.site.firstQueue[step] as number;
    const second = this.site.plan.steps[step]?.operands.length === 2 ? first + 1 : first;
    return ((this.queues[first] as Bucket<Seat>).first ?? (this.queues[second] as Bucket<Seat>).first)?.item.wait;
  }

  private advanceAdjacent(wait: Wait | undefined, hits: readonly Seat[], event: Bound): void {
    if (!wait) return;
    const { partial } = wait;
    const held = partial.events;
    for (const seat of wait.seats) if (seat.link && hits.includes(seat)) this.hit(seat, event);
    if (wait.over || partial.events > held) return;
    this.unseat(wait);
    if (partial.waits.length === 0) this.retire(partial);
  }

  private hit(seat: Seat, event: Bound): void {
    const { wait } = seat;
    const { partial } = wait;
    const step = this.stepOf(wait);
    const operand = step.operands[seat.operand] as Operand;
    if (operand.kind === 'absence') {
      this.settle(seat, 'broken');
      if (step.kind !== 'or' || wait.seats.every(({ outcome }) => outcome === 'broken'))
        this.discard(partial, wait.step === 0 && isTimed(operand));
      return;
    }

    while (partial.waits[0] !== wait) this.unseat(partial.waits[0] as Wait);
    const { owedRepeats } = partial;
    partial.owedRepeats = undefined;
    if (owedRepeats) for (const first of owedRepeats) this.repeat(partial, first);
    this.bind(partial, operand.slot, event);
    if (step.kind !== 'count') {
      this.meet(seat);
      return;
    }
    const held = partial.slots[operand.slot]?.length ?? 0;
    if (held === step.max) this.unseat(wait);
    if (held === step.min || (held > step.min && this.site.plan.contiguous)) this.pass(partial, wait.step);
  }

  /** An operand has got its event or its silence. An absence that has no duration needs only not to be broken. */
  private meet(seat: Seat): void {
    const { wait } = seat;
    const step = this.stepOf(wait);
    this.settle(seat, 'met');
    const waitsForOther = (other: Seat): boolean =>
      other.outcome === 'open' && (other.timer !== undefined || step.operands[other.operand]?.kind === 'event');
    if (step.kind === 'and' && wait.seats.some(waitsForOther)) return;
    this.unseat(wait);
    this.pass(wait.partial, wait.step);
  }

  /** `effortless` is how many steps, up to this one, were passed on arrival. */
  private pass(partial: Partial, index: number, effortless = 0): void {
    for (const first of this.site.restartsAfter[index] as number[]) {
      if (index - first >= effortless) this.repeat(partial, first);
      else partial.owedRepeats = [...(partial.owedRepeats ?? []), first];
    }
    this.enter(partial, index + 1, effortless);
  }

  private enter(partial: Partial, index: number, effortless: number): void {
    const { plan, matches } = this.site;
    const step = plan.steps[index];
    if (!step) {
      this.retire(partial);
      matches.push(partial);
    } else if (plan.contiguous && this.waitAt(index)) {
      if (partial.waits.length === 0) this.retire(partial);
    } else {
      partial.reached = index;
      this.seat(partial, index);
      if (step.kind === 'count' && step.min === 0) this.pass(partial, index, effortless + 1);
    }
  }

  /** Starts an `every` group again, with what was bound before it. */
  private repeat(partial: Partial, first: number): void {
    const slots = partial.slots.map(() => NO_EVENTS);
    let start = Number.POSITIVE_INFINITY;
    for (const slot of this.site.slotsBefore[first] as number[]) {
      const events = partial.slots[slot] as Bound[];
      if (events.length === 0) continue;
      slots[slot] = events.slice();
      start = partial.start;
    }
    this.enter(this.newPartial(slots, start), first, 0);
  }

  private startAfresh(): void {
    this.enter(
      this.newPartial(
        this.site.plan.slots.map(() => NO_EVENTS),
        Number.POSITIVE_INFINITY,
      ),
      0,
      0,
    );
  }

  /** A pattern that begins with `every`, or with a wait for silence, goes on when its only attempt fails. */
  private discard(partial: Partial, restart = false): void {
    const { plan, leadingRepeatEnd } = this.site;
    this.retire(partial);
    const wasOnlyAttempt = partial.reached <= leadingRepeatEnd || partial.owedRepeats?.includes(0);
    if (restart || (wasOnlyAttempt && !plan.contiguous)) this.startAfresh();
  }
}
