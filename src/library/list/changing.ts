import { ArgumentError, compareValues, deepCopy, describeValue, keyOf, type Scalar, scalar } from '../../sdk/index.js';
import { inRange, wordFor } from '../shared/arguments.js';
import { containerFunction } from '../shared/container-function.js';
import { asList, equalTo } from '../shared/containers.js';
import { compareIgnoringCase } from '../shared/strings.js';
import { memberOf } from './members.js';

// What goes into a list is copied, so that a later change to the list reaches nothing else, and no list holds itself.

const IN_PLACE = { returns: 'object', mutates: true } as const;

const add = containerFunction({
  ...IN_PLACE,
  name: 'list:add',
  description: 'Adds a value at the end, or before an index, and gives the list.',
  params: { list: 'any?', value: 'any?', 'index?': 'int?' },
  examples: [{ args: [['a', 'c'], 'b', 1], result: ['a', 'b', 'c'] }],
  call(target, value, index) {
    const list = asList(target);
    if (index === undefined) list.push(deepCopy(value));
    else list.splice(inRange(index, 'index', 0, list.length), 0, deepCopy(value));
    return list;
  },
});

const addAll = scalar({
  ...IN_PLACE,
  name: 'list:addAll',
  description:
    'Adds the members of another list, and gives the list. With `distinct`, only those that it lacks by then.',
  params: { list: 'any?', other: 'any?', 'distinct?': 'bool?' },
  examples: [{ args: [[1, 1], [1, 2, 2], true], result: [1, 1, 2] }],
  call(target, other, distinct) {
    const list = asList(target);
    const seen = distinct ? new Set(list.map(keyOf)) : undefined;
    for (const value of deepCopy(asList(other, 'other'))) {
      if (!seen?.has(keyOf(value))) list.push(value);
      seen?.add(keyOf(value));
    }
    return list;
  },
});

const setValue = containerFunction({
  ...IN_PLACE,
  name: 'list:setValue',
  description: 'Replaces the member at an index, and gives the list.',
  params: { list: 'any?', index: 'int?', value: 'any?' },
  examples: [{ args: [['a', 'b'], 0, 'z'], result: ['z', 'b'] }],
  call(target, index, value) {
    const list = asList(target);
    list[inRange(index, 'index', 0, list.length - 1)] = deepCopy(value);
    return list;
  },
});

const remove = containerFunction({
  ...IN_PLACE,
  name: 'list:remove',
  description: 'Takes out the first member that equals the value, and gives the list.',
  params: { list: 'any?', value: 'any?' },
  examples: [{ args: [[5, 0, 5], 5], result: [0, 5] }],
  call(target, value) {
    const list = asList(target);
    const index = list.findIndex(equalTo(value));
    if (index >= 0) list.splice(index, 1);
    return list;
  },
});

const removeByIndex = scalar({
  ...IN_PLACE,
  name: 'list:removeByIndex',
  description: 'Takes out the member at an index, and gives the list.',
  params: { list: 'any?', index: 'int?' },
  examples: [{ args: [['a', 'b'], 0], result: ['b'] }],
  call(target, index) {
    const list = asList(target);
    list.splice(inRange(index, 'index', 0, list.length - 1), 1);
    return list;
  },
});

function sifter(name: string, keepsShared: boolean, result: number[]): Scalar {
  return scalar({
    ...IN_PLACE,
    name,
    description: `Takes out every member that another list ${keepsShared ? 'lacks' : 'has'}, and gives the list.`,
    params: { list: 'any?', other: 'any?' },
    examples: [{ args: [[1, 2, 1], [1]], result }],
    call(target, other) {
      const list = asList(target);
      const isShared = memberOf(asList(other, 'other'));
      let kept = 0;
      for (const value of list) if (isShared(value) === keepsShared) list[kept++] = value;
      list.length = kept;
      return list;
    },
  });
}

const clear = scalar({
  ...IN_PLACE,
  name: 'list:clear',
  description: 'Takes all members out, and gives the list.',
  params: { list: 'any?' },
  examples: [{ args: [[1, 2]], result: [] }],
  call(list) {
    asList(list).length = 0;
    return list;
  },
});

function ascending(list: unknown[]): unknown[] {
  if (list.every((value) => typeof value === 'string')) return list.sort(compareIgnoringCase);
  if (list.every((value) => typeof value === 'number' || typeof value === 'bigint')) return list.sort(compareValues);
  throw new ArgumentError('list', `must hold only texts or only numbers, got ${describeValue(list)}`);
}

const sort = scalar({
  ...IN_PLACE,
  name: 'list:sort',
  description:
    'Sorts numbers, or texts without regard to case, in the order ASC or DESC, and gives the list. ' +
    'The default order, REV, only reverses it.',
  params: { list: 'any?', 'order?': 'const string' },
  examples: [{ args: [['pear', 'Zest', 'fig'], 'ASC'], result: ['fig', 'pear', 'Zest'] }],
  setup(site) {
    const order = wordFor(site, 'order', ['ASC', 'DESC', 'REV']) ?? 'REV';
    return (target) => {
      const list = order === 'REV' ? asList(target) : ascending(asList(target));
      return order === 'ASC' ? list : list.reverse();
    };
  },
});

export const changingFunctions = [
  ...[add, addAll, setValue, remove, removeByIndex, clear, sort],
  sifter('list:removeAll', false, [2]),
  sifter('list:retainAll', true, [1, 1]),
];
