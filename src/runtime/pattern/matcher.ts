import type { Bucket } from '../collections/buckets.js';
import type { Instance, Stateful } from '../state/state.js';
import type { Bound, Partial, Seat, StepRules } from './partial.js';
import { Queues, type SavedQueues } from './queues.js';
import type { PatternSite } from './site.js';

/**
 * One instance of a pattern or a sequence. For each event, generated code first tries every filter and lists the
 * seats that fit. Only then does anything move, so a partial match never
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
    if (!this.begun) this.repeat(undefined, 0);
    this.begun = true;
  }

  discardOld(time: number): boolean {
    const within = this.site.plan.within ?? Number.POSITIVE_INFINITY;
    while (time - this.earliestStart > within) this.discard(this.byStart.first as Partial, false);
    return this.byStart.first !== undefined;
  }

  /** In a sequence with `every`, runs before each event. */
  offerFreshStart(): void {
    if (!this.occupant(this.site.steps[0] as StepRules)) this.repeat(undefined, 0);
  }

  /** Moves the partial matches that the event fits. */
  advance(event: Bound): void {
    const { site } = this;
    const { items, length } = site.hits;
    let refused = false;
    for (let index = 0; index < length; index++) {
      const seat = items[index] as Seat;
      if (site.isFullAt(seat.queue.step)) refused = true;
      else if (seat.outcome === 'open') this.hit(seat, event);
    }
    if (refused) throw site.fullError();
  }

  /** As `advance`, for a sequence, where a partial match that does not take the event leaves its step. */
  advanceAdjacent(event: Bound): void {
    const { steps, hits } = this.site;
    let next = 0;
    for (let index = steps.length - 1; index >= 0; index--) {
      const step = steps[index] as StepRules;
      const lead = this.occupant(step);
      const held = lead?.item.events;
      for (; next < hits.length && hits.items[next]?.queue.step === step; next++) {
        const seat = hits.items[next] as Seat;
        if (seat.outcome === 'open') this.hit(seat, event);
      }
      if (!lead || lead.outcome === 'left' || lead.item.events !== held) continue;
      this.unseat(lead);
      if (lead.item.seat === null) this.retire(lead.item);
    }
  }

  /** As new if nothing has been bound, no time is being counted, and the pattern can still begin. */
  isEmpty(): boolean {
    const { plan, steps, leadingRepeatEnd, startsTiming } = this.site;
    if (!this.begun) return true;
    if (this.underway > 0 || startsTiming) return false;
    return this.occupant(steps[0] as StepRules) !== undefined || (plan.contiguous && leadingRepeatEnd >= 0);
  }

  measure(): { rows: number } {
    return { rows: this.waitingLeads().size };
  }

  save(): SavedQueues {
    return this.saveQueues();
  }

  load(saved: SavedQueues): void {
    this.loadQueues(saved);
    this.begun = true;
  }

  dispose(): void {
    for (const partial of new Set(this.leads().map((lead) => lead.item))) this.retire(partial);
  }

  protected onSilence(seat: Seat): void {
    const { site } = this;
    const { now } = site.host.services.timeline;
    const { item: partial, queue } = seat;
    if (partial.events > 0 && now - partial.start > (site.plan.within ?? Number.POSITIVE_INFINITY)) {
      this.discard(partial, false);
    } else if (site.isFullAt(queue.step)) {
      seat.timer?.set(now + (queue.silence ?? 0));
      throw site.fullError();
    } else this.meet(seat);
    this.deliver(this.owner, now);
  }

  /** The lead seat at the first step, or at any step of a sequence. Those hold one at most, and have no index. */
  private occupant({ queues }: StepRules): Seat | undefined {
    for (const { number } of queues) {
      const { first } = this.queues[number] as Bucket<Partial>;
      if (first !== null) return (first as Seat).lead;
    }
    return undefined;
  }

  private hit(seat: Seat, event: Bound): void {
    const { item: partial, lead } = seat;
    const { step, slot, silence } = seat.queue;
    if (slot < 0) {
      this.settle(seat, 'broken');
      const otherMayPass = step.kind === 'or' && seat.partner?.outcome !== 'broken';
      if (!otherMayPass) this.discard(partial, step.index === 0 && silence !== undefined);
      return;
    }
    if (step.forks) {
      const copy = this.copyOf(undefined, step.slotsBefore);
      this.bind(copy, slot, event);
      this.enter(copy, 1, 0);
      return;
    }

    while (lead.earlier !== null) this.unseat(lead.earlier);
    const { owedRepeats } = partial;
    partial.owedRepeats = undefined;
    if (owedRepeats) for (const first of owedRepeats) this.repeat(partial, first);
    const held = this.bind(partial, slot, event);
    if (step.kind !== 'count') {
      this.meet(seat);
      return;
    }
    if (held === step.max) this.unseat(seat);
    if (held === step.min || (held > step.min && this.site.plan.contiguous)) this.pass(partial, step, 0);
  }

  /** An operand has got its event or its silence. An absence that has no duration needs only not to be broken. */
  private meet(seat: Seat): void {
    const { partner, queue } = seat;
    this.settle(seat, 'met');
    const partnerPending = partner?.outcome === 'open' && (partner.timer !== undefined || partner.queue.slot >= 0);
    if (queue.step.kind === 'and' && partnerPending) return;
    this.unseat(seat.lead);
    this.pass(seat.item, queue.step, 0);
  }

  /** `effortless` is how many steps, up to this one, were passed on arrival. */
  private pass(partial: Partial, { index, restarts }: StepRules, effortless: number): void {
    for (const first of restarts) {
      if (index - first >= effortless) this.repeat(partial, first);
      else partial.owedRepeats = [...(partial.owedRepeats ?? []), first];
    }
    this.enter(partial, index + 1, effortless);
  }

  private enter(partial: Partial, index: number, effortless: number): void {
    const { plan, steps, matches } = this.site;
    if (index === steps.length) {
      this.retire(partial);
      if (partial.events > 0 || effortless < index) matches.push(partial);
      return;
    }
    const step = steps[index] as StepRules;
    if (plan.contiguous && this.occupant(step)) {
      if (partial.seat === null) this.retire(partial);
      return;
    }
    partial.reached = index;
    this.seat(partial, step);
    if (step.min === 0) this.pass(partial, step, effortless + 1);
  }

  /** Starts again from a step, with what `model` had bound before it. */
  private repeat(model: Partial | undefined, first: number): void {
    this.enter(this.copyOf(model, (this.site.steps[first] as StepRules).slotsBefore), first, 0);
  }

  /** A pattern that begins with `every`, or with a wait for silence, goes on when its only attempt fails. */
  private discard(partial: Partial, restart: boolean): void {
    const { plan, leadingRepeatEnd } = this.site;
    this.retire(partial);
    const wasOnlyAttempt = partial.reached <= leadingRepeatEnd || partial.owedRepeats?.includes(0);
    if (restart || (wasOnlyAttempt && !plan.contiguous)) this.repeat(undefined, 0);
  }
}
