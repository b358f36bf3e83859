import { ArgumentError, aggregate, describeValue, Multiset, scalar } from '../../sdk/index.js';

function asSet(value: unknown): ReadonlySet<unknown> {
  if (!(value instanceof Set)) throw new ArgumentError('set', `must be a set, got ${describeValue(value)}`);
  return value;
}

const createSet = scalar({
  name: 'createSet',
  description: 'A set whose only member is the value. `unionSet` joins such sets.',
  params: { value: 'any?' },
  returns: 'object',
  examples: [{ args: ['a'], result: new Set(['a']) }],
  call: (value) => new Set([value]),
});

const sizeOfSet = scalar({
  name: 'sizeOfSet',
  description: 'How many members a set has, or 0 for null.',
  params: { set: 'any?' },
  returns: 'int',
  examples: [
    { args: [new Set(['a', 'b'])], result: 2 },
    { args: [null], result: 0 },
  ],
  call: (set) => (set === null ? 0 : asSet(set).size),
});

const unionSet = aggregate({
  name: 'unionSet',
  description: 'A new set of the members of all the sets.',
  params: { set: 'object' },
  returns: 'object',
  examples: [{ rows: [[new Set([1, 2])], [null], [new Set([2, 3])]], result: new Set([1, 2, 3]) }],
  init: () => new Multiset(),
  add(members, set) {
    for (const member of asSet(set)) members.add(member);
  },
  remove(members, set) {
    for (const member of asSet(set)) members.remove(member);
  },
  merge: (members, later) => members.addAll(later),
  result: (members) => new Set(Array.from(members, ([member]) => member)),
});

export const sets = [createSet, sizeOfSet, unionSet];
