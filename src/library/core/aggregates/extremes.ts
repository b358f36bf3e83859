import {
  type Accumulator,
  type AggregateContext,
  type AggregateExample,
  ArgumentError,
  aggregate,
  type CallSite,
  compareValues,
  type Expiry,
  isNumeric,
  isTemporal,
  type Long,
  type Type,
} from '../../../sdk/index.js';
import { argumentFor } from '../arguments.js';
import { Deque, type Order, type SortedMap, sortedMap } from '../collections.js';
import { extremeCells } from './cells.js';
import { runningNumberExtreme, slidingNumberExtreme } from './number-extremes.js';

/** Callbacks that find the last value in an order. */
interface Tracker<State> extends Pick<Accumulator<State, [unknown]>, 'add' | 'remove' | 'result'> {
  init(): State;
  /** The values that can still become the result. Adding them to a new state, in order, makes an equal one. */
  save(state: State): unknown[];
}

/** For values that never leave: only the best so far. */
function running(order: Order<unknown>): Tracker<{ best: unknown }> {
  return {
    init: () => ({ best: null }),
    add(state, value) {
      if (state.best === null || order(value, state.best) > 0) state.best = value;
    },
    result: (state) => state.best,
    save: ({ best }) => (best === null ? [] : [best]),
  };
}

/** For values that leave oldest first: those that no later value beats, which puts the best first. */
function sliding(order: Order<unknown>): Tracker<Deque<unknown>> {
  return {
    init: () => new Deque(),
    add(contenders, value) {
      while (contenders.size > 0 && order(value, contenders.last) > 0) contenders.dropLast();
      contenders.push(value);
    },
    remove(contenders, value) {
      if (order(value, contenders.first) === 0) contenders.dropFirst();
    },
    result: (contenders) => contenders.first ?? null,
    save: (contenders) => contenders.toArray(),
  };
}

// The tree cannot delete a key that is unequal to itself. Null, which is no value here and ranks as high, stands in.
const toKey = (value: unknown): unknown => (Number.isNaN(value) ? null : value);
const fromKey = (key: unknown): unknown => key ?? Number.NaN;

/** For values that leave in any order: all of them, sorted, with their counts. */
function sorted(order: Order<unknown>): Tracker<SortedMap<unknown, number>> {
  const change = (counts: SortedMap<unknown, number>, key: unknown, by: number): void => {
    const count = (counts.get(key) ?? 0) + by;
    if (count > 0) counts.set(key, count);
    else counts.delete(key);
  };
  return {
    init: () => sortedMap(order),
    add: (counts, value) => change(counts, toKey(value), 1),
    remove: (counts, value) => change(counts, toKey(value), -1),
    result: (counts) => (counts.size === 0 ? null : fromKey(counts.maxKey())),
    save: (counts) => counts.toArray().flatMap(([key, count]) => new Array(count).fill(fromKey(key))),
  };
}

const TRACKERS: Record<Expiry, (order: Order<unknown>) => Tracker<unknown>> = {
  never: running,
  oldest: sliding,
  any: sorted,
};

function withReplay<State>(tracker: Tracker<State>): Accumulator<State, [unknown]> {
  const replay = (state: State, values: readonly unknown[]): State => {
    for (const value of values) tracker.add(state, value);
    return state;
  };
  return {
    ...tracker,
    merge: (state, later) => replay(state, tracker.save(later)),
    load: (values: readonly unknown[]) => replay(tracker.init(), values),
  };
}

function orderOf(type: Type, sign: number): Order<unknown> {
  // Longs are common enough to deserve a comparison that has met no other type.
  if (type === 'long') return (a, b) => ((a as Long) > (b as Long) ? sign : a === b ? 0 : -sign);
  return (a, b) => sign * compareValues(a, b);
}

function orderedType(site: CallSite): Type {
  const { type } = argumentFor(site, 'value');
  if (isNumeric(type) || isTemporal(type) || type === 'string') return type;
  throw new ArgumentError('value', `must be a number, a string or a time, not ${type}`);
}

export function extremeAccumulator(type: Type, sign: number, expiry: Expiry): Accumulator<unknown, never> {
  const alwaysNumber = isNumeric(type) && type !== 'long' && type !== 'decimal';
  if (expiry === 'never' && (alwaysNumber || type === 'long')) {
    const best: Accumulator<unknown, [never]> = alwaysNumber
      ? runningNumberExtreme(sign)
      : withReplay(running(orderOf(type, sign)));
    return { ...best, cells: extremeCells(sign, best.add) };
  }
  if (alwaysNumber && expiry === 'oldest') return slidingNumberExtreme(sign);
  return withReplay(TRACKERS[expiry](orderOf(type, sign)));
}

/** `sign` is 1 for a maximum and -1 for a minimum. */
function extremeAggregates(name: string, adjective: string, sign: number, examples: readonly AggregateExample[]) {
  return [false, true].map((forever) =>
    aggregate({
      name: forever ? `${name}Forever` : name,
      description: forever
        ? `The ${adjective} value ever seen, even if it has left the window.`
        : `The ${adjective} number, string or time, or null of none. NaN ranks above every number.`,
      params: { value: 'any' },
      returns: orderedType,
      forever,
      examples,
      setup: (ctx: AggregateContext) => extremeAccumulator(orderedType(ctx), sign, forever ? 'never' : ctx.expiry),
    }),
  );
}

export const extremes = [
  ...extremeAggregates('min', 'least', -1, [
    { rows: [[3], [null], [-2], [7]], result: -2 },
    { rows: [['pear'], ['apple']], result: 'apple' },
  ]),
  ...extremeAggregates('max', 'greatest', 1, [
    { rows: [[3], [null], [-2], [7]], result: 7 },
    { rows: [['pear'], ['apple']], result: 'pear' },
  ]),
];
