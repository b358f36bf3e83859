import { aggregate, keyOf } from '../../sdk/index.js';
import { requireRoom } from '../shared/long-arrays.js';
import { alsoNamed, firstType, typeAt } from './family.js';
import { mapOf } from './maps.js';

/** A state that is every value, in order. */
const listing = {
  init: (): unknown[] => [],
  add(values: unknown[], value: unknown) {
    requireRoom(values, 1);
    values.push(value);
  },
  merge(values: unknown[], later: unknown[]) {
    requireRoom(values, later.length);
    for (const value of later) values.push(value);
  },
};

interface Joined {
  /** The separator that came with the first value, which goes before it if the state is merged onto another. */
  lead: string;
  text: string | null;
}

function append(state: Joined, text: string | null, separator: string): void {
  if (text === null) return;
  if (state.text === null) state.lead = separator;
  state.text = state.text === null ? text : state.text + separator + text;
}

const joined = {
  returns: 'string',
  init: (): Joined => ({ lead: '', text: null }),
  merge: (state: Joined, later: Joined) => append(state, later.text, later.lead),
  result: (state: Joined) => state.text,
} as const;

/** The aggregates that gather their values into an array, a map or a text. */
export const collecting = [
  aggregate({
    name: 'collect_list',
    description: 'The values that are not null, as an array.',
    params: { value: 'any' },
    returns: (site) => `array<${firstType(site)}>`,
    examples: [{ rows: [['a'], [null], ['a']], result: ['a', 'a'] }],
    ...listing,
    result: (values) => [...values],
  }),
  aggregate({
    name: 'collect_set',
    description: 'The different values that are not null, as an array.',
    params: { value: 'any' },
    returns: (site) => `array<${firstType(site)}>`,
    examples: [{ rows: [['a'], [null], ['a']], result: ['a'] }],
    init: () => new Map<unknown, unknown>(),
    add(seen, value) {
      seen.set(keyOf(value), value);
    },
    merge(seen, later) {
      for (const [key, value] of later) seen.set(key, value);
    },
    result: (seen) => [...seen.values()],
  }),
  ...alsoNamed(
    'list',
    aggregate({
      name: 'array_agg',
      description: 'All values as an array, nulls too, or null of no rows.',
      params: { value: 'any?' },
      returns: (site) => `array<${firstType(site)}>`,
      examples: [{ rows: [['a'], [null]], result: ['a', null] }],
      ...listing,
      result: (values) => (values.length === 0 ? null : [...values]),
    }),
  ),
  aggregate({
    name: 'map_agg',
    description: 'A map of keys and values. Of two rows with one key, the later counts.',
    params: { key: 'any', value: 'any?' },
    returns: (site) => `map<${typeAt(site, 0)},${typeAt(site, 1)}>`,
    examples: [
      {
        rows: [
          ['a', 1],
          ['a', 2],
        ],
        result: new Map([['a', 2]]),
      },
    ],
    ...listing,
    add: (entries, key, value) => listing.add(entries, [key, value]),
    result: (entries) => mapOf(entries as [unknown, unknown][]),
  }),
  ...alsoNamed(
    'listagg group_concat',
    aggregate({
      name: 'string_agg',
      description: 'The values as one text, with commas or another separator between them.',
      params: { value: 'string', 'separator?': 'string' },
      examples: [{ rows: [['a'], [null], ['b']], result: 'a,b' }],
      ...joined,
      add: (state, value, separator = ',') => append(state, value, separator),
    }),
  ),
  aggregate({
    name: 'wm_concat',
    description: 'As string_agg, with the separator first.',
    params: { separator: 'string', value: 'string' },
    examples: [
      {
        rows: [
          ['|', 'a'],
          ['|', 'b'],
        ],
        result: 'a|b',
      },
    ],
    ...joined,
    add: (state, separator, value) => append(state, value, separator),
  }),
];
