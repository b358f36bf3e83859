import type { Meter } from '../api.js';
import type { Counts } from './program.js';

/** Over how many milliseconds a rate is taken. */
const SPAN = 5000;
/** Samples that come closer than this add nothing. */
const SPACING = 500;

/** Turns counts into rates. */
export class Rates {
  private readonly samples: { readonly time: number; readonly counts: Counts }[];

  /** What a replay has counted is no part of any rate. */
  constructor(counts: Counts) {
    this.samples = [{ time: performance.now(), counts }];
  }

  of(counts: Counts): Record<keyof Counts, Meter[]> {
    const { samples } = this;
    const now = { time: performance.now(), counts };
    if (now.time - (samples.at(-1)?.time ?? 0) >= SPACING) samples.push(now);
    while (now.time - (samples[1]?.time ?? now.time) >= SPAN) samples.shift();
    const [then = now] = samples;
    const seconds = Math.max(now.time - then.time, SPACING) / 1000;
    const meters = (kind: keyof Counts): Meter[] => {
      const before = new Map(then.counts[kind].map(({ name, count }) => [name, count]));
      return counts[kind].map((each) => ({
        ...each,
        rate: Math.max(0, each.count - (before.get(each.name) ?? 0)) / seconds,
      }));
    };
    return {
      streams: meters('streams'),
      queries: meters('queries'),
      functions: meters('functions'),
      stages: meters('stages'),
    };
  }
}
