import { accumulator, aggregate, scalar, table } from '../../sdk/index.js';
import { asMap, entriesOf, type MapValue, setEntry, valueAt, withWrittenFloats } from '../shared/containers.js';
import { mapOf } from './entries.js';

type Entries = Map<unknown, unknown>;

function addAll(entries: Entries, map: MapValue): void {
  for (const [key, value] of entriesOf(map)) setEntry(entries, key, value);
}

function combine(values: readonly unknown[]): Entries {
  const maps = values.map((value) => asMap(value));
  const combined: Entries = new Map();
  for (const map of maps) addAll(combined, map);
  for (const key of combined.keys())
    combined.set(
      key,
      maps.map((map) => valueAt(map, key) ?? null),
    );
  return combined;
}

const combineByKey = scalar({
  name: 'map:combineByKey',
  description: "A new map from every key to the list of each map's value for it, with null where that is absent.",
  params: { map: 'any?', other: 'any?', '...more': 'any?' },
  returns: 'object',
  examples: [{ args: [mapOf({ a: 1 }), mapOf({ a: 2, b: 3 })], result: mapOf({ a: [1, 2], b: [null, 3] }) }],
  call: (...maps) => combine(maps),
});

const newestWins = {
  init: (): Entries => new Map(),
  merge: (entries: Entries, later: Entries): void => addAll(entries, later),
  result: (entries: Entries): Entries => new Map(entries),
};

const collect = aggregate({
  name: 'map:collect',
  description: "A new map of the rows' keys and values. Of equal keys the newest wins.",
  params: { key: 'any?', value: 'any?' },
  returns: 'object',
  examples: [
    {
      rows: [
        ['a', 1],
        ['b', 2],
        ['a', 3],
      ],
      result: mapOf({ a: 3, b: 2 }),
    },
  ],
  setup: (site) =>
    accumulator({
      ...newestWins,
      add: withWrittenFloats(
        site,
        (entries: Entries, key: unknown, value: unknown) => void setEntry(entries, key, value),
        1,
      ),
    }),
});

const merge = aggregate({
  name: 'map:merge',
  description: 'A new map of the entries of all the maps. Of equal keys the newest wins.',
  params: { map: 'any?' },
  returns: 'object',
  examples: [{ rows: [[mapOf({ a: 1, b: 2 })], [mapOf({ a: 3 })]], result: mapOf({ a: 3, b: 2 }) }],
  ...newestWins,
  add: (entries, map) => addAll(entries, asMap(map)),
});

const tokenize = table({
  name: 'map:tokenize',
  description: 'A row for each key. With several maps, `value` is a list as `map:combineByKey` makes it.',
  params: { map: 'any?', '...more': 'any?' },
  columns: { key: 'object', value: 'object' },
  examples: [{ args: [mapOf({ a: 1 })], result: [['a', 1]] }],
  process(ctx, map, ...more) {
    for (const [key, value] of entriesOf(more.length === 0 ? asMap(map) : combine([map, ...more])))
      ctx.emit(key, value);
  },
});

export const combiningFunctions = [combineByKey, collect, merge, tokenize];
