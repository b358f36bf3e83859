import { aggregate, compareValues, keyOf, Multiset } from '../../sdk/index.js';
import { tally, votes } from '../core/aggregates/counts.js';
import { extremeAccumulator } from '../core/aggregates/extremes.js';
import { alsoNamed, firstType, orderedTypeAt, typeAt } from './family.js';
import { mapOf } from './maps.js';

/** A state that is every value, in order. */
const listing = {
  init: (): unknown[] => [],
  add(values: unknown[], value: unknown) {
    values.push(value);
  },
  merge(values: unknown[], later: unknown[]) {
    for (const value of later) values.push(value);
  },
};

const counting = {
  init: () => new Multiset(),
  add: (seen: Multiset, value: unknown) => seen.add(value),
  remove: (seen: Multiset, value: unknown) => seen.remove(value),
  merge: (seen: Multiset, later: Multiset) => seen.addAll(later),
};

function vote(name: string, description: string, result: boolean, decide: (trues: number, falses: number) => boolean) {
  return aggregate({
    name,
    description,
    params: { value: 'bool' },
    returns: 'bool',
    examples: [{ rows: [[true], [null], [false]], result }],
    ...votes,
    result: ({ trues, falses }) => (trues + falses === 0 ? null : decide(trues, falses)),
  });
}

function picking(name: string, description: string, type: 'any' | 'any?', takesLater: boolean, result: unknown) {
  const take = (state: { has: boolean; value: unknown }, value: unknown) => {
    if (takesLater || !state.has) state.value = value;
    state.has = true;
  };
  return aggregate({
    name,
    description,
    params: { value: type },
    returns: firstType,
    examples: [{ rows: [[null], ['a'], ['b']], result }],
    init: () => ({ has: false, value: null as unknown }),
    add: take,
    merge(state, later) {
      if (later.has) take(state, later.value);
    },
    result: (state) => state.value,
  });
}

function extreme(name: string, adjective: string, sign: number, result: string) {
  return aggregate({
    name,
    description: `The ${adjective} value, or null of none.`,
    params: { value: 'any' },
    returns: (site) => orderedTypeAt(site, 0),
    examples: [{ rows: [['b'], [null], ['a']], result }],
    setup: (ctx) => extremeAccumulator(firstType(ctx), sign, ctx.expiry),
  });
}

function argExtreme(name: string, adjective: string, sign: number, result: string) {
  const offer = (best: { value: unknown; by: unknown }, value: unknown, by: unknown) => {
    if (by === null || (best.by !== null && sign * compareValues(by, best.by) <= 0)) return;
    best.value = value;
    best.by = by;
  };
  return aggregate({
    name,
    description: `The value of the first row with the ${adjective} \`by\`.`,
    params: { value: 'any', by: 'any' },
    returns(site) {
      orderedTypeAt(site, 1);
      return firstType(site);
    },
    examples: [
      {
        rows: [
          ['a', 2],
          ['b', 1],
          ['c', 3],
        ],
        result,
      },
    ],
    init: () => ({ value: null as unknown, by: null as unknown }),
    add: offer,
    merge: (best, later) => offer(best, later.value, later.by),
    result: (best) => best.value,
  });
}

interface Joined {
  /** The separator that came with the first value, which goes before it if the state is merged onto another. */
  lead: string;
  text: string | null;
}

function append(state: Joined, text: string | null, separator: string): void {
  if (text === null) return;
  if (state.text === null) state.lead = separator;
  state.text = state.text === null ? text : state.text + separator + text;
}

const joined = {
  returns: 'string',
  init: (): Joined => ({ lead: '', text: null }),
  merge: (state: Joined, later: Joined) => append(state, later.text, later.lead),
  result: (state: Joined) => state.text,
} as const;

const count = aggregate({
  name: 'count',
  description: 'How many rows have no null among the arguments. count(*) counts all rows.',
  params: { '...values': 'any' },
  returns: 'long',
  examples: [{ rows: [['a'], [null]], result: 1 }],
  ...tally,
});

export const aggregates = [
  count,
  extreme('min', 'least', -1, 'a'),
  extreme('max', 'greatest', 1, 'b'),
  aggregate({
    name: 'count_if',
    description: 'How many values are true.',
    params: { condition: 'bool' },
    returns: 'long',
    examples: [{ rows: [[true], [false]], result: 1 }],
    ...votes,
    result: ({ trues }) => trues,
  }),
  ...alsoNamed(
    'every',
    vote('bool_and', 'Whether all values are true, or null of none.', false, (_, falses) => falses === 0),
  ),
  vote('bool_or', 'Whether any value is true, or null of none.', true, (trues) => trues > 0),
  picking('any_value', 'The first value that is not null.', 'any', false, 'a'),
  picking('first', 'The first value, even if it is null.', 'any?', false, null),
  picking('last', 'The last value, even if it is null.', 'any?', true, 'b'),
  ...alsoNamed('max_by', argExtreme('arg_max', 'greatest', 1, 'c')),
  ...alsoNamed('min_by', argExtreme('arg_min', 'least', -1, 'b')),
  ...alsoNamed(
    'approx_distinct',
    aggregate({
      name: 'approx_count_distinct',
      description: 'How many different values there are. Despite its name it is exact.',
      params: { value: 'any' },
      returns: 'long',
      examples: [{ rows: [['a'], ['a'], [null]], result: 1 }],
      ...counting,
      result: (seen) => seen.distinct,
    }),
  ),
  aggregate({
    name: 'mode',
    description: 'The most frequent value, and of several the least.',
    params: { value: 'any' },
    returns: (site) => orderedTypeAt(site, 0),
    examples: [{ rows: [['a'], ['b'], ['b']], result: 'b' }],
    ...counting,
    result: (seen) => [...seen].sort(([a, m], [b, n]) => n - m || compareValues(a, b))[0]?.[0] ?? null,
  }),
  aggregate({
    name: 'collect_list',
    description: 'The values that are not null, as an array.',
    params: { value: 'any' },
    returns: (site) => `array<${firstType(site)}>`,
    examples: [{ rows: [['a'], [null], ['a']], result: ['a', 'a'] }],
    ...listing,
    result: (values) => [...values],
  }),
  aggregate({
    name: 'collect_set',
    description: 'The different values that are not null, as an array.',
    params: { value: 'any' },
    returns: (site) => `array<${firstType(site)}>`,
    examples: [{ rows: [['a'], [null], ['a']], result: ['a'] }],
    init: () => new Map<unknown, unknown>(),
    add(seen, value) {
      seen.set(keyOf(value), value);
    },
    merge(seen, later) {
      for (const [key, value] of later) seen.set(key, value);
    },
    result: (seen) => [...seen.values()],
  }),
  ...alsoNamed(
    'list',
    aggregate({
      name: 'array_agg',
      description: 'All values as an array, nulls too, or null of no rows.',
      params: { value: 'any?' },
      returns: (site) => `array<${firstType(site)}>`,
      examples: [{ rows: [['a'], [null]], result: ['a', null] }],
      ...listing,
      result: (values) => (values.length === 0 ? null : [...values]),
    }),
  ),
  aggregate({
    name: 'map_agg',
    description: 'A map of keys and values. Of two rows with one key, the later counts.',
    params: { key: 'any', value: 'any?' },
    returns: (site) => `map<${typeAt(site, 0)},${typeAt(site, 1)}>`,
    examples: [
      {
        rows: [
          ['a', 1],
          ['a', 2],
        ],
        result: new Map([['a', 2]]),
      },
    ],
    ...listing,
    add: (entries, key, value) => listing.add(entries, [key, value]),
    result: (entries) => mapOf(entries as [unknown, unknown][]),
  }),
  ...alsoNamed(
    'listagg group_concat',
    aggregate({
      name: 'string_agg',
      description: 'The values as one text, with commas or another separator between them.',
      params: { value: 'string', 'separator?': 'string' },
      examples: [{ rows: [['a'], [null], ['b']], result: 'a,b' }],
      ...joined,
      add: (state, value, separator = ',') => append(state, value, separator),
    }),
  ),
  aggregate({
    name: 'wm_concat',
    description: 'As string_agg, with the separator first.',
    params: { separator: 'string', value: 'string' },
    examples: [
      {
        rows: [
          ['|', 'a'],
          ['|', 'b'],
        ],
        result: 'a|b',
      },
    ],
    ...joined,
    add: (state, separator, value) => append(state, value, separator),
  }),
];
