/**
 * Patterns and sequences by the book: plain lists, no index, and each rule applied as it is worded.
 *
 * A pattern is `{ steps, every, within, sequence }`, where `every` lists `[first, last]` steps. A step is
 * `{ kind, operands }`, with `min` and `max` if its kind is `count`. An operand is `{ stream, test }`, with `ref` for an
 * event, or else perhaps `silence` for the length of an absence.
 */
export class NaivePattern {
  matches = [];
  /** The number of the event that is being offered. What arrives at a step meanwhile must not see it. */
  turn = 0;
  timers = [];

  constructor(pattern, now = 0) {
    this.now = now;
    this.pattern = pattern;
    this.queues = pattern.steps.map(() => []);
    this.streams = pattern.steps.flatMap(({ operands }) => operands.map(({ stream }) => stream));
    this.leadingEnd = pattern.every.find(([first]) => first === 0)?.[1] ?? -1;
    this.startAfresh();
  }

  advanceTo(time) {
    for (;;) {
      const running = this.timers.filter(({ place, index }) => this.waits(place) && place.states[index] === 'open');
      const [next, ...others] = running.sort((a, b) => a.due - b.due);
      if (!next || next.due > time) break;
      this.timers = others;
      this.now = next.due;
      if (this.isTooOld(next.place.partial, this.now)) this.discard(next.place.partial);
      else this.meet(next.place, next.index);
    }
    this.now = time;
  }

  offer(stream, event) {
    if (!this.streams.includes(stream)) return;
    const { sequence, every } = this.pattern;
    for (const partial of new Set(this.queues.flat().map((place) => place.partial))) {
      if (this.isTooOld(partial, event.time)) this.discard(partial);
    }
    if (sequence && every.length > 0 && this.queues[0].length === 0) this.startAfresh();
    this.turn++;
    for (const queue of this.queues.toReversed()) {
      for (const place of queue.filter(({ since }) => since < this.turn)) this.offerAt(place, stream, event);
    }
  }

  offerAt(place, stream, event) {
    const { partial, step } = place;
    const { operands } = this.pattern.steps[step];
    const fits = operands.map((operand) => operand.stream === stream && operand.test(event, partial.bound));
    let taken = false;
    operands.forEach(({ ref }, index) => {
      if (!fits[index] || !this.waits(place) || place.states[index] !== 'open') return;
      if (ref) this.bind(place, index, event);
      else this.breakSilence(place, index);
      taken ||= ref !== undefined;
    });
    if (this.pattern.sequence && !taken) this.leave((other) => other === place);
  }

  bind(place, index, event) {
    const { partial, step } = place;
    const { kind, operands, min, max } = this.pattern.steps[step];
    const { ref } = operands[index];
    this.leave((other) => other.partial === partial && other.step < step);
    partial.bound[ref] = [...(partial.bound[ref] ?? []), event];
    partial.start ??= event.time;
    if (kind !== 'count') return this.meet(place, index);
    const held = partial.bound[ref].length;
    if (held === max) this.leave((other) => other === place);
    if (this.pattern.sequence ? held >= min : held === min) this.pass(partial, step);
  }

  breakSilence(place, index) {
    const { kind, operands } = this.pattern.steps[place.step];
    place.states[index] = 'broken';
    if (kind === 'or' && place.states.includes('open')) return;
    this.discard(place.partial, place.step === 0 && operands[index].silence !== undefined);
  }

  meet(place, index) {
    const { kind, operands } = this.pattern.steps[place.step];
    place.states[index] = 'met';
    const missing = operands.some(({ ref, silence }, other) => place.states[other] === 'open' && (ref || silence));
    if (kind === 'and' && missing) return;
    this.leave((other) => other === place);
    this.pass(place.partial, place.step);
  }

  pass(partial, step) {
    const { steps, every, sequence } = this.pattern;
    partial.passed = Math.max(partial.passed, step);
    for (const [first] of sequence ? [] : every.filter(([, last]) => last === step)) {
      const refs = steps.slice(0, first).flatMap(({ operands }) => operands.map(({ ref }) => ref));
      const kept = Object.entries(partial.bound).filter(([ref]) => refs.includes(ref));
      const start = kept.length > 0 ? partial.start : undefined;
      this.arrive({ bound: Object.fromEntries(kept), start, passed: first - 1 }, first);
    }
    if (step + 1 < steps.length) return this.arrive(partial, step + 1);
    this.leave((other) => other.partial === partial);
    this.matches.push({ at: this.now, bound: partial.bound });
  }

  arrive(partial, step) {
    const { operands, min } = this.pattern.steps[step];
    if (this.pattern.sequence && this.queues[step].length > 0) return;
    const place = { partial, step, since: this.turn, states: operands.map(() => 'open') };
    this.queues[step].push(place);
    operands.forEach(({ silence }, index) => {
      if (silence) this.timers.push({ place, index, due: this.now + silence });
    });
    if (min === 0) this.pass(partial, step);
  }

  discard(partial, restart) {
    this.leave((place) => place.partial === partial);
    if (restart || (!this.pattern.sequence && partial.passed < this.leadingEnd)) this.startAfresh();
  }

  startAfresh() {
    this.arrive({ bound: {}, start: undefined, passed: -1 }, 0);
  }

  isTooOld({ start }, time) {
    return time - start > this.pattern.within;
  }

  waits(place) {
    return this.queues[place.step].includes(place);
  }

  leave(leaves) {
    for (const queue of this.queues) queue.splice(0, queue.length, ...queue.filter((place) => !leaves(place)));
  }
}
