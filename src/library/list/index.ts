import { accumulator, aggregate, type Definition } from '../../sdk/index.js';
import { asList, withWrittenFloats } from '../shared/containers.js';
import { type Gathered, gather, gatherAll, nothingGathered } from '../shared/gathered.js';
import { changingFunctions } from './changing.js';
import { readingFunctions } from './reading.js';

type Members = Gathered<unknown>;

const listing = {
  init: (): Members => nothingGathered(),
  merge: (members: Members, later: Members): void => gatherAll(members, later),
  result: ({ values }: Members): unknown[] => values.slice(),
};

const collect = aggregate({
  name: 'list:collect',
  description: "A new list of the rows' values, nulls too, in the order they came. With `distinct`, each only once.",
  params: { value: 'any?', 'distinct?': 'bool?' },
  returns: 'object',
  examples: [{ rows: [['a'], [null], ['a']], result: ['a', null, 'a'] }],
  setup(site) {
    const add = (members: Members, value: unknown, distinct?: boolean | null) => gather(members, value, !!distinct);
    return accumulator({ ...listing, add: withWrittenFloats(site, add, 1) });
  },
});

const merge = aggregate({
  name: 'list:merge',
  description: 'A new list of the members of all the lists, in the order they came. With `distinct`, each only once.',
  params: { list: 'any?', 'distinct?': 'bool?' },
  returns: 'object',
  examples: [{ rows: [[[1, 2]], [[2]]], result: [1, 2, 2] }],
  ...listing,
  add(members, list, distinct) {
    for (const value of asList(list)) gather(members, value, !!distinct);
  },
});

export const library: Definition[] = [...readingFunctions, ...changingFunctions, collect, merge];
