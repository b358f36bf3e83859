import { ArgumentError, type CallSite, keyOf, type Row, type WindowContext, window } from '../../../sdk/index.js';
import { atLeast } from '../arguments.js';

function jointKey(key: unknown, more: readonly unknown[]): unknown {
  return keyOf(more.length === 0 ? key : [key, ...more]);
}

export const unique = window({
  name: 'unique',
  description: 'The latest event of each key.',
  params: { key: 'any?', '...more': 'any?' },
  keyedBy: ['key', 'more'],
  allInside: true,
  init: () => new Map<unknown, Row>(),
  onRow(ctx, row, first, ...more) {
    const key = jointKey(first, more);
    const replaced = ctx.state.get(key);
    ctx.state.set(key, row);
    if (replaced !== undefined) ctx.expire(replaced);
    ctx.keep(row);
  },
});

export const firstUnique = window({
  name: 'firstUnique',
  description: 'The first event of each key. Later ones are dropped, and nothing expires.',
  params: { key: 'any?', '...more': 'any?' },
  keyedBy: ['key', 'more'],
  order: 'never',
  init: () => new Set<unknown>(),
  onRow(ctx, row, first, ...more) {
    const key = jointKey(first, more);
    if (ctx.state.has(key)) return;
    ctx.state.add(key);
    ctx.keep(row);
  },
});

// In these two windows a key's later event takes the place of its earlier one, which is never seen to expire.

interface Tally {
  count: number;
  latest: Row;
}

type Tallies = Map<unknown, Tally>;

/** Misra and Gries's summary. The sweep takes one from every count, so earlier events have paid for it. */
function countFrequent(ctx: WindowContext<Tallies>, row: Row, size: number, key: unknown): void {
  const tallies = ctx.state;
  const known = tallies.get(key);
  if (known !== undefined) {
    known.count++;
    ctx.drop(known.latest);
    known.latest = row;
  } else {
    if (tallies.size === size) {
      for (const [other, tally] of tallies) {
        if (--tally.count > 0) continue;
        tallies.delete(other);
        ctx.expire(tally.latest);
      }
    }
    if (tallies.size === size) return;
    tallies.set(key, { count: 1, latest: row });
  }
  ctx.keep(row);
}

const frequent = {
  name: 'frequent',
  allInside: true,
  init: (): Tallies => new Map(),
  setup: (site: CallSite) => void atLeast(site, 'size', 1),
} as const;

const frequentEvents = window({
  ...frequent,
  description: 'Passes the events that are among the `size` most frequent, as far as `size` counters can tell.',
  params: { size: 'const int', event: 'supplied attributes' },
  onRow: (ctx, row, size, event) => countFrequent(ctx, row, size, keyOf(event)),
});

const frequentKeys = window({
  ...frequent,
  description: 'Passes the events whose key is among the `size` most frequent, as far as `size` counters can tell.',
  params: { size: 'const int', key: 'any?', '...more': 'any?' },
  onRow: (ctx, row, size, key, ...more) => countFrequent(ctx, row, size, jointKey(key, more)),
});

interface LossyCounts {
  events: number;
  /** `missed` is the most events that a key can have had before its tally began. */
  readonly tallies: Map<unknown, Tally & { readonly missed: number }>;
}

/** Manku and Motwani's lossy counting. */
function countLossily(ctx: WindowContext<LossyCounts>, row: Row, key: unknown, support: number, error = support / 10) {
  const { tallies } = ctx.state;
  const events = ++ctx.state.events;
  const width = Math.ceil(1 / error);
  const bucket = Math.ceil(events / width);
  const tally = tallies.get(key) ?? { count: 0, latest: row, missed: bucket - 1 };
  if (tally.count++ === 0) tallies.set(key, tally);
  ctx.drop(tally.latest);
  tally.latest = row;
  if (tally.count >= (support - error) * events) ctx.keep(row);
  if (events % width !== 0) return;
  for (const [other, { count, missed, latest }] of tallies) {
    if (count + missed > bucket) continue;
    tallies.delete(other);
    ctx.expire(latest);
  }
}

const lossyFrequent = {
  name: 'lossyFrequent',
  init: (): LossyCounts => ({ events: 0, tallies: new Map() }),
  setup({ constants }: CallSite) {
    for (const name of ['support', 'error'].filter((each) => each in constants)) {
      const share = Number(constants[name]);
      if (!(share > 0 && share <= 1)) throw new ArgumentError(name, `must be above 0 and at most 1, got ${share}`);
    }
  },
} as const;

const lossyFrequentEvents = window({
  ...lossyFrequent,
  description: 'Passes the events that make up a share `support` of all so far, give or take `error`.',
  params: { event: 'supplied attributes', support: 'const double', 'error?': 'const double' },
  onRow: (ctx, row, event, support, error) => countLossily(ctx, row, keyOf(event), support, error),
});

const lossyFrequentKeys = window({
  ...lossyFrequent,
  description: 'Passes the events whose key makes up a share `support` of all so far, give or take `error`.',
  params: { support: 'const double', error: 'const double', key: 'any?', '...more': 'any?' },
  onRow: (ctx, row, support, error, key, ...more) => countLossily(ctx, row, jointKey(key, more), support, error),
});

export const keyedWindows = [unique, firstUnique, frequentEvents, frequentKeys, lossyFrequentEvents, lossyFrequentKeys];
