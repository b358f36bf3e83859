import { aggregate, compareValues } from '../../sdk/index.js';
import { counting, tally, votes } from '../core/aggregates/counts.js';
import { extremeAccumulator } from '../core/aggregates/extremes.js';
import { alsoNamed, firstType, orderedTypeAt } from './family.js';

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
];
