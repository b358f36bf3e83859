import { accumulator, aggregate, Multiset, scalar, table } from '../../sdk/index.js';
import {
  asMap,
  copyOf,
  deleteEntry,
  entriesOf,
  type MapValue,
  setEntry,
  valueAt,
  withWrittenFloats,
} from '../shared/containers.js';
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

interface Collected {
  readonly entries: Entries;
  /** How many rows have each key. */
  readonly counts: Multiset;
}

const collecting = {
  init: (): Collected => ({ entries: new Map(), counts: new Multiset() }),
  add({ entries, counts }: Collected, key: unknown, value: unknown): void {
    setEntry(entries, key, value);
    counts.add(key);
  },
  merge({ entries, counts }: Collected, later: Collected): void {
    addAll(entries, later.entries);
    counts.addAll(later.counts);
  },
  result: ({ entries }: Collected): Entries => copyOf(entries),
};

/** The oldest row supplies a key's value only if no other row has that key. */
function removeOldest({ entries, counts }: Collected, key: unknown, _value: unknown): void {
  counts.remove(key);
  if (!counts.has(key)) deleteEntry(entries, key);
}

interface Merged {
  readonly entries: Entries;
  /** What the latest row's keys had before it: undefined for those that it brought. */
  replaced: [key: unknown, value: unknown][];
}

/** Where no row expires, the engine removes only the latest, when another aggregate has refused it. */
function undoLatest({ entries, replaced }: Merged, _map: unknown): void {
  for (const [key, value] of replaced) {
    if (value === undefined) deleteEntry(entries, key);
    else setEntry(entries, key, value);
  }
}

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
      ...collecting,
      add: withWrittenFloats(site, collecting.add, 1),
      ...(site.expiry === 'oldest' && { remove: withWrittenFloats(site, removeOldest, 1) }),
    }),
});

const merge = aggregate({
  name: 'map:merge',
  description: 'A new map of the entries of all the maps. Of equal keys the newest wins.',
  params: { map: 'any?' },
  returns: 'object',
  examples: [{ rows: [[mapOf({ a: 1, b: 2 })], [mapOf({ a: 3 })]], result: mapOf({ a: 3, b: 2 }) }],
  setup: ({ expiry }) =>
    accumulator({
      init: (): Merged => ({ entries: new Map(), replaced: [] }),
      add(state, value: unknown) {
        const map = asMap(value);
        if (expiry === 'never')
          state.replaced = Array.from(entriesOf(map), ([key]) => [key, valueAt(state.entries, key)]);
        addAll(state.entries, map);
      },
      merge: (state, later) => addAll(state.entries, later.entries),
      result: ({ entries }) => copyOf(entries),
      ...(expiry === 'never' && { remove: undoLatest }),
    }),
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
