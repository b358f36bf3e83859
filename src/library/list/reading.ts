import { type Scalar, scalar, table } from '../../sdk/index.js';
import { given } from '../shared/arguments.js';
import { containerFunction } from '../shared/container-function.js';
import { asList, equalTo } from '../shared/containers.js';
import { memberOf } from './members.js';

const create = containerFunction({
  name: 'list:create',
  description: 'A new list of the values.',
  params: { '...values': 'any?' },
  returns: 'object',
  examples: [{ args: ['a', 1, null], result: ['a', 1, null] }],
  call: (...values) => values,
});

const clone = scalar({
  name: 'list:clone',
  description: 'A new list of the same members.',
  params: { list: 'any?' },
  returns: 'object',
  examples: [{ args: [[1, 2]], result: [1, 2] }],
  call: (list) => asList(list).slice(),
});

const get = scalar({
  name: 'list:get',
  description: 'The member at an index, counted from 0, or null if there is none.',
  params: { list: 'any?', index: 'int?' },
  returns: 'object',
  examples: [{ args: [['a', 'b'], 1], result: 'b' }],
  call: (list, index) => asList(list)[given(index, 'index')] ?? null,
});

const size = scalar({
  name: 'list:size',
  description: 'How many members a list has.',
  params: { list: 'any?' },
  returns: 'int',
  examples: [{ args: [['a', null]], result: 2 }],
  call: (list) => asList(list).length,
});

const isEmpty = scalar({
  name: 'list:isEmpty',
  description: 'Whether a list has no members.',
  params: { list: 'any?' },
  returns: 'bool',
  examples: [{ args: [[]], result: true }],
  call: (list) => asList(list).length === 0,
});

const isList = scalar({
  name: 'list:isList',
  description: 'Whether a value is a list.',
  params: { value: 'any?' },
  returns: 'bool',
  examples: [{ args: ['[]'], result: false }],
  call: Array.isArray,
});

const contains = containerFunction({
  name: 'list:contains',
  description: 'Whether a list has the value.',
  params: { list: 'any?', value: 'any?' },
  returns: 'bool',
  examples: [{ args: [['a', 'b'], 'b'], result: true }],
  call: (list, value) => asList(list).some(equalTo(value)),
});

function finder(name: string, which: string, method: 'findIndex' | 'findLastIndex', result: number): Scalar {
  return containerFunction({
    name,
    description: `The ${which} index at which a list has the value, or -1.`,
    params: { list: 'any?', value: 'any?' },
    returns: 'int',
    examples: [{ args: [['a', 'b', 'a'], 'a'], result }],
    call: (list, value) => asList(list)[method](equalTo(value)),
  });
}

function comparer(name: string, which: string, method: 'every' | 'some', result: boolean): Scalar {
  return scalar({
    name,
    description: `Whether a list has ${which} member of another.`,
    params: { list: 'any?', other: 'any?' },
    returns: 'bool',
    examples: [
      {
        args: [
          [1, 2],
          [2, 3],
        ],
        result,
      },
    ],
    call: (list, other) => asList(other, 'other')[method](memberOf(asList(list))),
  });
}

const tokenize = table({
  name: 'list:tokenize',
  description: "A row for each index. With several lists, `value` lists each one's member there, or null.",
  params: { list: 'any?', '...more': 'any?' },
  columns: { index: 'int', value: 'object' },
  examples: [
    {
      args: [['a', 'b']],
      result: [
        [0, 'a'],
        [1, 'b'],
      ],
    },
  ],
  process(ctx, first, ...more) {
    const lists = [first, ...more].map((list) => asList(list));
    for (let index = 0; lists.some((list) => index < list.length); index++) {
      ctx.emit(index, more.length === 0 ? lists[0]?.[index] : lists.map((list) => list[index] ?? null));
    }
  },
});

export const readingFunctions = [
  ...[create, clone, get, size, isEmpty, isList, contains, tokenize],
  finder('list:indexOf', 'first', 'findIndex', 0),
  finder('list:lastIndexOf', 'last', 'findLastIndex', 2),
  comparer('list:containsAll', 'every', 'every', false),
  comparer('list:containsAny', 'any', 'some', true),
];
