import { ArgumentError, deepCopy, type Scalar, scalar } from '../../sdk/index.js';
import { containerFunction } from '../shared/container-function.js';
import {
  asMap,
  copyOf,
  deleteEntry,
  entriesOf,
  equalTo,
  isMap,
  type MapValue,
  setEntry,
  valueAt,
} from '../shared/containers.js';

export const mapOf = (members: object): Map<unknown, unknown> => new Map(Object.entries(members));

const keysOf = (map: MapValue): unknown[] => (map instanceof Map ? [...map.keys()] : Object.keys(map));
const valuesOf = (map: MapValue): unknown[] => (map instanceof Map ? [...map.values()] : Object.values(map));
const sizeOf = (map: MapValue): number => (map instanceof Map ? map.size : Object.keys(map).length);

const create = containerFunction({
  name: 'map:create',
  description: 'A new map of keys, each followed by its value. Of equal keys the last wins.',
  params: { '...entries': 'any?' },
  returns: 'object',
  examples: [{ args: ['gate', 3, 'open', true], result: mapOf({ gate: 3, open: true }) }],
  setup({ args }) {
    if (args.length % 2 === 1) throw new ArgumentError('entries', 'must be pairs of a key and a value');
  },
  call(...entries) {
    const map = new Map();
    for (let index = 0; index < entries.length; index += 2) setEntry(map, entries[index], entries[index + 1]);
    return map;
  },
});

const get = containerFunction({
  name: 'map:get',
  description: 'The value of a key. If the key is absent: `otherwise`, or null.',
  params: { map: 'any?', key: 'any?', 'otherwise?': 'any?' },
  returns: 'object',
  examples: [
    { args: [mapOf({ gate: 3 }), 'gate'], result: 3 },
    { args: [mapOf({ gate: 3 }), 'weir', 0], result: 0 },
  ],
  call(map, key, otherwise = null) {
    const value = valueAt(asMap(map), key);
    return value === undefined ? otherwise : value;
  },
});

/** Says whether to write a key, given its present value, which is undefined if it is absent. */
type Condition = (present: unknown) => boolean;

const always: Condition = () => true;
const isPresent: Condition = (present) => present !== undefined;

/** What goes in is copied, so that a later change to the map reaches nothing else, and no map holds itself. */
function write(map: MapValue, key: unknown, value: unknown, condition: Condition): MapValue {
  return condition === always || condition(valueAt(map, key)) ? setEntry(map, deepCopy(key), deepCopy(value)) : map;
}

function writer(name: string, description: string, condition: Condition, key: string, result: object): Scalar {
  return containerFunction({
    name,
    description: `${description}, and gives the map.`,
    params: { map: 'any?', key: 'any?', value: 'any?' },
    returns: 'object',
    mutates: true,
    examples: [{ args: [mapOf({ a: 1 }), key, 2], result: mapOf(result) }],
    call: (map, key, value) => write(asMap(map), key, value, condition),
  });
}

function bulkWriter(name: string, description: string, condition: Condition, result: object): Scalar {
  return scalar({
    name,
    description: `${description}, and gives the map.`,
    params: { map: 'any?', other: 'any?' },
    returns: 'object',
    mutates: true,
    examples: [{ args: [mapOf({ a: 1 }), mapOf({ a: 2, b: 3 })], result: mapOf(result) }],
    call(target, other) {
      let map = asMap(target);
      for (const [key, value] of entriesOf(asMap(other, 'other'))) map = write(map, key, value, condition);
      return map;
    },
  });
}

const remove = containerFunction({
  name: 'map:remove',
  description: 'Takes a key out, if it is there, and gives the map.',
  params: { map: 'any?', key: 'any?' },
  returns: 'object',
  mutates: true,
  examples: [{ args: [mapOf({ a: 1, b: 2 }), 'a'], result: mapOf({ b: 2 }) }],
  call(map, key) {
    deleteEntry(asMap(map), key);
    return map;
  },
});

const clear = scalar({
  name: 'map:clear',
  description: 'Takes all keys out, and gives the map.',
  params: { map: 'any?' },
  returns: 'object',
  mutates: true,
  examples: [{ args: [mapOf({ a: 1 })], result: mapOf({}) }],
  call(value) {
    const map = asMap(value);
    for (const key of keysOf(map)) deleteEntry(map, key);
    return map;
  },
});

function reader<R extends 'object' | 'int' | 'bool'>(
  name: string,
  description: string,
  returns: R,
  read: (map: MapValue) => unknown,
  result: unknown,
): Scalar {
  const examples = [{ args: [mapOf({ a: 1, b: 2 })], result }];
  return scalar({
    name,
    description,
    params: { map: 'any?' },
    returns: () => returns,
    examples,
    call: (map) => read(asMap(map)),
  });
}

const containsKey = containerFunction({
  name: 'map:containsKey',
  description: 'Whether a map has the key, even with a null value.',
  params: { map: 'any?', key: 'any?' },
  returns: 'bool',
  examples: [{ args: [mapOf({ a: null }), 'a'], result: true }],
  call: (map, key) => valueAt(asMap(map), key) !== undefined,
});

const containsValue = containerFunction({
  name: 'map:containsValue',
  description: 'Whether any key of a map has the value.',
  params: { map: 'any?', value: 'any?' },
  returns: 'bool',
  examples: [{ args: [mapOf({ a: 1 }), '1'], result: false }],
  call: (map, value) => valuesOf(asMap(map)).some(equalTo(value)),
});

const isMapValue = scalar({
  name: 'map:isMap',
  description: 'Whether a value is a map.',
  params: { value: 'any?' },
  returns: 'bool',
  examples: [{ args: [mapOf({})], result: true }],
  call: isMap,
});

export const entryFunctions = [
  writer('map:put', "Sets a key's value", always, 'b', { a: 1, b: 2 }),
  writer(
    'map:putIfAbsent',
    "Sets a key's value if it is absent or null",
    (present) => (present ?? null) === null,
    'a',
    { a: 1 },
  ),
  writer('map:replace', "Sets a key's value if the key is there", isPresent, 'a', { a: 2 }),
  bulkWriter('map:putAll', 'Sets every entry of another map', always, { a: 2, b: 3 }),
  bulkWriter('map:replaceAll', 'Sets the entries of another map whose keys are there', isPresent, { a: 2 }),
  reader('map:clone', 'A new map of the same entries.', 'object', copyOf, mapOf({ a: 1, b: 2 })),
  reader('map:keys', "A list of a map's keys.", 'object', keysOf, ['a', 'b']),
  reader('map:values', "A list of a map's values.", 'object', valuesOf, [1, 2]),
  reader('map:size', 'How many entries a map has.', 'int', sizeOf, 2),
  reader('map:isEmpty', 'Whether a map has no entries.', 'bool', (map) => sizeOf(map) === 0, false),
  ...[create, get, remove, clear, containsKey, containsValue, isMapValue],
];
