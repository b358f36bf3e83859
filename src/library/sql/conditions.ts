import { type CallSite, keyOf, scalar } from '../../sdk/index.js';
import { commonType } from '../core/arguments.js';
import { betterOf } from '../core/order.js';
import { alsoNamed, firstType, orderedTypeAt } from './family.js';

// The planner gives the values that these choose between one type.
const afterFirst = (site: CallSite) => commonType(site.args.slice(1));

function extreme(name: string, sign: number, result: number) {
  const better = betterOf(sign);
  return scalar({
    name,
    description: `The ${name} of the values that are not null.`,
    params: { value: 'any?', '...more': 'any?' },
    returns: (site) => orderedTypeAt(site, 0),
    examples: [{ args: [1, null, 3], result }],
    call: (...values) => values.reduce(better),
  });
}

export const conditions = [
  extreme('greatest', 1, 3),
  extreme('least', -1, 1),
  ...alsoNamed(
    'iif',
    scalar({
      name: 'if',
      description: 'One of two values, by a condition in which null is false. The other is not evaluated.',
      params: { condition: 'bool?', ifTrue: 'lazy any?', ifFalse: 'lazy any?' },
      returns: afterFirst,
      examples: [{ args: [null, 'yes', 'no'], result: 'no' }],
      call: (condition, ifTrue, ifFalse) => (condition ? ifTrue() : ifFalse()),
    }),
  ),
  ...alsoNamed(
    'ifnull',
    scalar({
      name: 'nvl',
      description: 'A value, or the fallback if it is null.',
      params: { value: 'any?', fallback: 'lazy any?' },
      returns: firstType,
      examples: [{ args: [null, 0], result: 0 }],
      call: (value, fallback) => value ?? fallback(),
    }),
  ),
  scalar({
    name: 'nvl2',
    description: 'One of two values, by whether the first argument is there or is null.',
    params: { value: 'any?', ifPresent: 'lazy any?', ifNull: 'lazy any?' },
    returns: afterFirst,
    examples: [{ args: [0, 'some', 'none'], result: 'some' }],
    call: (value, ifPresent, ifNull) => (value === null ? ifNull() : ifPresent()),
  }),
  scalar({
    name: 'nullif',
    description: 'A value, or null if it equals the other.',
    params: { value: 'any', other: 'any?' },
    returns: firstType,
    examples: [{ args: [0, 0], result: null }],
    call: (value, other) => (keyOf(value) === keyOf(other) ? null : value),
  }),
  scalar({
    name: 'sql:in',
    description: 'What IN calls for a long list of constants.',
    params: { value: 'any', list: 'const array<any>' },
    returns: 'bool',
    examples: [{ args: [3, [1, null]], result: null }],
    setup(site) {
      const keys = new Set((site.constants.list as unknown[]).map(keyOf));
      const otherwise = keys.has(null) ? null : false;
      return (value) => keys.has(keyOf(value)) || otherwise;
    },
  }),
];
