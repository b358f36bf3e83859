import type { CallSite, ProcessorCallbacks, ProcessorContext, Row } from '../../sdk/index.js';
import { atLeast } from '../core/arguments.js';
import { Deque, sortedMap } from '../core/collections.js';
import { type Tuning, untuned } from './tuner.js';

interface Waiting {
  readonly row: Row;
  readonly time: number;
  /** Orders the events of one time. */
  readonly turn: number;
  /** The clock time at which it has waited long enough. */
  readonly due: number;
}

interface Progress {
  /** The furthest that an event has been behind the next new highest time. */
  delay: number;
  highest: number;
  /** The lowest time since the highest last rose. */
  lowest: number;
  lastEmitted: number;
  turns: number;
  /** Whether a timer is set. */
  waking: boolean;
  readonly tuning: Tuning;
}

class Backlog {
  readonly byTime = sortedMap<Waiting, true>((a, b) => a.time - b.time || a.turn - b.turn);
  /** Used only with a timeout. It may still list events that have gone on, but never first. */
  readonly byArrival = new Deque<Waiting>();

  constructor(readonly progress: Progress) {}

  add(waiting: Waiting): void {
    this.byTime.set(waiting, true);
    if (Number.isFinite(waiting.due)) this.byArrival.push(waiting);
  }

  /** Emits, in order, the events up to this time, and of that time those up to this turn. */
  release(ctx: Context, time: number, turn = Number.POSITIVE_INFINITY): void {
    const { byTime, byArrival } = this;
    for (let next = byTime.minKey(); next; next = byTime.minKey()) {
      if (next.time > time || (next.time === time && next.turn > turn)) break;
      byTime.delete(next);
      if (!next.row.expired) this.progress.lastEmitted = next.time;
      ctx.emit(next.row);
    }
    while (byArrival.first && !byTime.has(byArrival.first)) byArrival.dropFirst();
  }
}

type Context = ProcessorContext<Backlog, []>;
type Saved = readonly [Progress, Waiting[]];

/** A limit that the call leaves out, or gives as -1, is none. */
function limit(site: CallSite, parameter: string): number {
  return (site.constants[parameter] ?? -1) === -1 ? Number.POSITIVE_INFINITY : atLeast(site, parameter, 0);
}

/** K-slack. `tune` is told of each event that has a value, and may change α. */
export function slackCallbacks(
  site: CallSite,
  tune?: (tuning: Tuning, value: number, onTime: boolean) => void,
): ProcessorCallbacks<Backlog, [time: number, ...rest: unknown[]], []> {
  const timeout = limit(site, 'timeout');
  const maxSlack = limit(site, 'maxSlack');
  const dropsLate = site.constants.dropLate === true;

  const wake = (ctx: Context): void => {
    const { progress, byArrival } = ctx.state;
    if (progress.waking || !byArrival.first) return;
    progress.waking = true;
    ctx.schedule(byArrival.first.due);
  };

  const onTimer = (ctx: Context): void => {
    const { progress, byArrival } = ctx.state;
    progress.waking = false;
    for (let first = byArrival.first; first && first.due <= ctx.now(); first = byArrival.first) {
      ctx.state.release(ctx, first.time, first.turn);
    }
    wake(ctx);
  };

  return {
    init() {
      const [lowest, lastEmitted] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
      return new Backlog({ delay: 0, highest: 0, lowest, lastEmitted, turns: 0, waking: false, tuning: untuned() });
    },
    process(ctx, row, time, value) {
      const backlog = ctx.state;
      const { progress } = backlog;
      // An expired row waits only so that it cannot overtake its own arrival.
      if (row.expired && (backlog.byTime.minKey()?.time ?? Number.POSITIVE_INFINITY) > time) return ctx.emit(row);
      if (!row.expired) {
        const onTime = time >= progress.lastEmitted;
        if (Number.isFinite(value)) tune?.(progress.tuning, value as number, onTime);
        if (dropsLate && !onTime) return;
        progress.lowest = Math.min(progress.lowest, time);
      }
      backlog.add({ row, time, turn: progress.turns++, due: ctx.now() + timeout });
      if (time > progress.highest) {
        progress.delay = Math.max(progress.delay, time - progress.lowest);
        const { delay, tuning } = progress;
        const slack = delay < maxSlack ? Math.min(maxSlack, Math.round(tuning.alpha * delay)) : maxSlack;
        progress.highest = time;
        progress.lowest = Number.POSITIVE_INFINITY;
        backlog.release(ctx, time - slack);
      }
      wake(ctx);
    },
    ...(Number.isFinite(timeout) && { onTimer }),
    close: (ctx) => ctx.state.release(ctx, Number.POSITIVE_INFINITY),
    save: ({ progress, byTime }): Saved => [progress, byTime.keysArray().sort((a, b) => a.turn - b.turn)],
    load([progress, events]: Saved) {
      const backlog = new Backlog(progress);
      for (const waiting of events) backlog.add(waiting);
      return backlog;
    },
  };
}
