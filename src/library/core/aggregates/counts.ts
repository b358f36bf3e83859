import { aggregate, Multiset } from '../../../sdk/index.js';

export const tally = {
  init: () => ({ count: 0 }),
  add(state: { count: number }) {
    state.count++;
  },
  remove(state: { count: number }) {
    state.count--;
  },
  merge(state: { count: number }, later: { count: number }) {
    state.count += later.count;
  },
  result: (state: { count: number }) => state.count,
  cells: {
    width: 1,
    add(cells: Float64Array, at: number) {
      (cells[at] as number)++;
      return true;
    },
    flush(state: { count: number }, cells: Float64Array, at: number) {
      state.count += cells[at] as number;
    },
  },
};

const count = aggregate({
  name: 'count',
  description: 'How many events there are. Any arguments are ignored, so a null counts too.',
  params: { '...ignored': 'any?' },
  returns: 'long',
  examples: [
    { rows: [[], []], result: 2 },
    { rows: [['a'], [null]], result: 2 },
  ],
  ...tally,
});

/** A state that is how often each value is there. */
export const counting = {
  init: () => new Multiset(),
  add: (seen: Multiset, value: unknown) => seen.add(value),
  remove: (seen: Multiset, value: unknown) => seen.remove(value),
  merge: (seen: Multiset, later: Multiset) => seen.addAll(later),
};

const distinctCount = aggregate({
  name: 'distinctCount',
  description: 'How many different values there are. Null counts as one of them.',
  params: { value: 'any?' },
  returns: 'long',
  examples: [{ rows: [['a'], ['b'], ['a'], [null]], result: 3 }],
  ...counting,
  result: (seen) => seen.distinct,
});

interface Votes {
  trues: number;
  falses: number;
}

export const votes = {
  init: (): Votes => ({ trues: 0, falses: 0 }),
  add(state: Votes, value: boolean) {
    if (value) state.trues++;
    else state.falses++;
  },
  remove(state: Votes, value: boolean) {
    if (value) state.trues--;
    else state.falses--;
  },
  merge(state: Votes, later: Votes) {
    state.trues += later.trues;
    state.falses += later.falses;
  },
};

const and = aggregate({
  name: 'and',
  description: 'True if there is a value and all are true.',
  params: { value: 'bool' },
  returns: 'bool',
  examples: [
    { rows: [[true], [null], [true]], result: true },
    { rows: [[true], [false]], result: false },
    { rows: [[null]], result: false },
  ],
  ...votes,
  result: ({ trues, falses }) => trues > 0 && falses === 0,
});

const or = aggregate({
  name: 'or',
  description: 'True if any value is true.',
  params: { value: 'bool' },
  returns: 'bool',
  examples: [
    { rows: [[false], [true]], result: true },
    { rows: [[false], [null]], result: false },
  ],
  ...votes,
  result: ({ trues }) => trues > 0,
});

export const counts = [count, distinctCount, and, or];
