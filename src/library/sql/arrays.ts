import { ArgumentError, type CallSite, compareValues, keyOf, scalar } from '../../sdk/index.js';
import { betterOf } from '../core/order.js';
import { alsoNamed, elementType, firstType, hasOrder } from './family.js';

const ARRAY = 'array<any>';

function distinctValues<T>(values: readonly T[]): T[] {
  return [...new Map(values.map((value) => [keyOf(value), value])).values()];
}

function indexIn(values: readonly unknown[], value: unknown): number {
  const key = keyOf(value);
  return values.findIndex((each) => keyOf(each) === key);
}

function orderedArray(site: CallSite) {
  const type = firstType(site);
  if (type === 'any' || hasOrder(elementType(type))) return type;
  throw new ArgumentError('values', `must hold values that have an order, and ${elementType(type)} has none`);
}

function extreme(name: string, adjective: string, sign: number, result: number) {
  const better = betterOf(sign);
  return scalar({
    name,
    description: `The ${adjective} element that is not null.`,
    params: { values: ARRAY },
    returns: (site) => elementType(orderedArray(site)),
    examples: [{ args: [[2, null, 5]], result }],
    call: (values) => values.reduce(better, null),
  });
}

function combining(
  name: string,
  description: string,
  result: number[],
  call: (a: unknown[], b: unknown[]) => unknown[],
) {
  return scalar({
    name,
    description,
    params: { a: ARRAY, b: ARRAY },
    returns: firstType,
    examples: [
      {
        args: [
          [1, 2],
          [2, 3],
        ],
        result,
      },
    ],
    call: call as never,
  });
}

function filtered(a: unknown[], b: unknown[], wanted: boolean): unknown[] {
  const keys = new Set(b.map(keyOf));
  return distinctValues(a).filter((value) => keys.has(keyOf(value)) === wanted);
}

export const arrays = [
  scalar({
    name: 'array',
    description: 'An array of the values.',
    params: { '...values': 'any?' },
    returns: (site) => `array<${firstType(site)}>`,
    examples: [{ args: [1, null], result: [1, null] }],
    call: (...values) => values,
  }),
  ...alsoNamed(
    'cardinality array_length len length',
    scalar({
      name: 'size',
      description: 'How many elements an array has.',
      params: { values: ARRAY },
      returns: 'long',
      examples: [{ args: [[4, 5]], result: 2 }],
      call: (values) => values.length,
    }),
  ),
  scalar({
    name: 'sql:at',
    description: 'What a subscript calls: the element at an index from 0, or null.',
    params: { values: ARRAY, index: 'long' },
    returns: (site) => elementType(firstType(site)),
    examples: [{ args: [[4, 5], 1], result: 5 }],
    call: (values, index) => values[index] ?? null,
  }),
  scalar({
    name: 'element_at',
    description: 'The element at a position from 1, or back from the end if negative. Null if there is none.',
    params: { values: ARRAY, position: 'long' },
    returns: (site) => elementType(firstType(site)),
    examples: [{ args: [[4, 5], -1], result: 5 }],
    call: (values, position) => values[position < 0 ? values.length + position : position - 1] ?? null,
  }),
  scalar({
    name: 'array_contains',
    description: 'Whether an array holds a value.',
    params: { values: ARRAY, value: 'any' },
    returns: 'bool',
    examples: [{ args: [[4, 5], 5], result: true }],
    call: (values, value) => indexIn(values, value) >= 0,
  }),
  scalar({
    name: 'array_position',
    description: 'Where a value first stands in an array, from 1, or 0 if it does not.',
    params: { values: ARRAY, value: 'any' },
    returns: 'long',
    examples: [{ args: [[4, 5], 5], result: 2 }],
    call: (values, value) => indexIn(values, value) + 1,
  }),
  scalar({
    name: 'array_distinct',
    description: 'An array without its repeats.',
    params: { values: ARRAY },
    returns: firstType,
    examples: [{ args: [[5, 4, 5]], result: [5, 4] }],
    call: distinctValues,
  }),
  ...alsoNamed(
    'array_sort',
    scalar({
      name: 'sort_array',
      description: 'An array in ascending order with nulls last, or the reverse of that.',
      params: { values: ARRAY, 'ascending?': 'bool' },
      returns: orderedArray,
      examples: [{ args: [[10, null, 9]], result: [9, 10, null] }],
      call: (values, ascending = true) => [...values].sort(ascending ? compareValues : (a, b) => compareValues(b, a)),
    }),
  ),
  scalar({
    name: 'slice',
    description: 'Some elements from a position on, which counts from 1, or back from the end if negative.',
    params: { values: ARRAY, start: 'long', length: 'long' },
    returns: firstType,
    examples: [{ args: [[4, 5, 6], 2, 1], result: [5] }],
    call(values, start, length) {
      if (start === 0) throw new ArgumentError('start', 'counts from 1, so it cannot be 0');
      return values.slice(start > 0 ? start - 1 : start).slice(0, Math.max(0, length));
    },
  }),
  extreme('array_min', 'least', -1, 2),
  extreme('array_max', 'greatest', 1, 5),
  combining('array_concat', 'One array after the other.', [1, 2, 2, 3], (a, b) => a.concat(b)),
  combining('array_union', 'The values in either array, once each.', [1, 2, 3], (a, b) => distinctValues(a.concat(b))),
  combining('array_intersect', 'The values in both arrays, once each.', [2], (a, b) => filtered(a, b, true)),
  combining('array_except', 'The values in only the first array, once each.', [1], (a, b) => filtered(a, b, false)),
];
