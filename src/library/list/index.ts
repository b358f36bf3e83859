import { accumulator, aggregate, type Definition } from '../../sdk/index.js';
import { asList, withWrittenFloats } from '../shared/containers.js';
import { type Gathered, gathering } from '../shared/gathered.js';
import { changingFunctions } from './changing.js';
import { readingFunctions } from './reading.js';

type Members = Gathered<unknown>;

const result = ({ values }: Members): unknown[] => values.slice();

const collect = aggregate({
  name: 'list:collect',
  description: "A new list of the rows' values, nulls too, in the order they came. With `distinct`, each only once.",
  params: { value: 'any?', 'distinct?': 'bool?' },
  returns: 'object',
  examples: [{ rows: [['a'], [null], ['a']], result: ['a', null, 'a'] }],
  setup(site) {
    const { callbacks, addRow } = gathering<unknown>(site, true);
    const add = (members: Members, value: unknown, distinct?: unknown): void => addRow(members, [value], distinct);
    return accumulator({ ...callbacks, add: withWrittenFloats(site, add, 1), result });
  },
});

const merge = aggregate({
  name: 'list:merge',
  description: 'A new list of the members of all the lists, in the order they came. With `distinct`, each only once.',
  params: { list: 'any?', 'distinct?': 'bool?' },
  returns: 'object',
  examples: [{ rows: [[[1, 2]], [[2]]], result: [1, 2, 2] }],
  setup(site) {
    const { callbacks, addRow } = gathering<unknown>(site, false);
    const add = (members: Members, list: unknown, distinct?: unknown): void => addRow(members, asList(list), distinct);
    return accumulator({ ...callbacks, add, result });
  },
});

export const library: Definition[] = [...readingFunctions, ...changingFunctions, collect, merge];
