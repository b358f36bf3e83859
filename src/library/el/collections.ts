import { keyOf, type Scalar, scalar } from '../../sdk/index.js';
import { prepared } from '../shared/prepared.js';
import { javaRegex } from '../shared/regex/index.js';
import { asString, cannotRead, textOf } from './coercions.js';
import { bare, isMap, plainValue, type Value } from './record/index.js';

function memberText(member: unknown): string {
  const value = member as Value;
  return Array.isArray(value) || isMap(value) ? cannotRead(value, 'one piece of text') : textOf(value, 'null');
}

function listJoin(name: string, description: string, result: string, keeps: (member: Value) => boolean): Scalar {
  return scalar({
    name: `list:${name}`,
    description,
    params: { list: 'array<any>?', separator: 'string' },
    returns: 'string',
    examples: [{ args: [['a', null, 3], '|'], result }],
    call: (list, separator) => ((list ?? []) as Value[]).filter(keeps).map(memberText).join(separator),
  });
}

function listLength(name: string): Scalar {
  return scalar({
    name,
    description: 'How many members a list has, or -1 for null.',
    params: { list: 'array<any>?' },
    returns: 'int',
    examples: [{ args: [['a', 'b']], result: 2 }],
    call: (list) => list?.length ?? -1,
  });
}

export const collections = [
  listJoin('join', 'The members of a list as one text, with `null` for a null.', 'a|null|3', () => true),
  listJoin('joinSkipNulls', 'The members that are not null as one text.', 'a|3', (member) => bare(member) !== null),
  scalar({
    name: 'map:join',
    description: 'The entries of a map as one text, in their order.',
    params: { map: 'map<string,any>?', separator: 'string', keySeparator: 'string' },
    returns: 'string',
    examples: [{ args: [{ b: 2, a: null }, ';', '='], result: 'b=2;a=null' }],
    call: (map, separator, keySeparator) =>
      Array.from(map ?? [], ([key, member]) => key + keySeparator + memberText(member)).join(separator),
  }),
  scalar({
    name: 'emptyMap',
    description: 'A new map with no entries.',
    params: {},
    returns: 'any',
    examples: [{ args: [], result: {} }],
    call: () => ({}),
  }),
  scalar({
    name: 'emptyList',
    description: 'A new list with no members.',
    params: {},
    returns: 'any',
    examples: [{ args: [], result: [] }],
    call: () => [],
  }),
  scalar({
    name: 'size',
    description: 'How many entries a map has, or -1 for null.',
    params: { map: 'map<string,any>?' },
    returns: 'int',
    examples: [{ args: [{ a: 1 }], result: 1 }],
    call: (map) => map?.size ?? -1,
  }),
  listLength('length'),
  scalar({
    name: 'isEmptyMap',
    description: 'Whether a map is null or has no entries.',
    params: { map: 'map<string,any>?' },
    returns: 'bool',
    examples: [{ args: [{}], result: true }],
    call: (map) => !map?.size,
  }),
  scalar({
    name: 'isEmptyList',
    description: 'Whether a list is null or has no members.',
    params: { list: 'array<any>?' },
    returns: 'bool',
    examples: [{ args: [[null]], result: false }],
    call: (list) => !list?.length,
  }),
  listLength('collection:size'),
  scalar({
    name: 'collection:get',
    description: 'The member of a list at an index, or null beyond its ends.',
    params: { list: 'array<any>', index: 'int' },
    returns: 'any',
    examples: [{ args: [['a', 'b'], 1], result: 'b' }],
    call: (list, index) => list[index] ?? null,
  }),
  scalar({
    name: 'collection:contains',
    description: 'Whether a list has a member equal to the value, with no coercion.',
    params: { list: 'array<any>?', value: 'any?' },
    returns: 'bool',
    examples: [{ args: [['1', 2], 1], result: false }],
    call: (list, value) => list?.some((member) => isSame(member as Value, value as Value)) ?? false,
  }),
  scalar({
    name: 'collection:filterByRegExp',
    description: 'The members of a list whose whole text the pattern matches.',
    params: { list: 'array<any>', pattern: 'string' },
    returns: 'any',
    examples: [{ args: [['a1', 'b'], '\\w\\d'], result: ['a1'] }],
    setup(site) {
      const regexOf = prepared(site, 'pattern', javaRegex);
      return (list, pattern) => list.filter((member) => regexOf(pattern).matches(asString(member as Value)));
    },
  }),
];

/** Equality by content, with no coercion. */
export function isSame(a: Value, b: Value): boolean {
  return keyOf(plainValue(a)) === keyOf(plainValue(b));
}
