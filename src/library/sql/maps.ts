import { ArgumentError, type CallSite, isPlainObject, keyOf, scalar, structureOf, type Type } from '../../sdk/index.js';
import { storedKey, valueAt } from '../shared/containers.js';
import { splitAt } from './characters.js';
import { alsoNamed, entryTypes, firstType, typeAt } from './family.js';

const MAP = 'map<any,any>';
const SAMPLE = new Map([['a', 1]]);

/** Of two entries with one key, the later stays. */
export function mapOf(entries: Iterable<readonly [unknown, unknown]>): Map<unknown, unknown> {
  return new Map(new Map(Array.from(entries, (entry) => [keyOf(entry[0]), entry])).values());
}

function pairsOf<T>(values: readonly T[]): [T, T][] {
  const pairs: [T, T][] = [];
  for (let at = 0; at < values.length; at += 2) pairs.push([values[at] as T, values[at + 1] as T]);
  return pairs;
}

function requirePairs(site: CallSite): void {
  if (site.args.length % 2 !== 0) throw new ArgumentError('pairs', 'must be an even number of arguments');
}

function structType(names: readonly unknown[], types: readonly Type[], parameter: string): Type {
  if (names.length === 0 || !names.every((name) => typeof name === 'string' && /^\w+$/.test(name))) {
    throw new ArgumentError(parameter, 'must give each field a constant name of A-Z, a-z, 0-9 and _');
  }
  if (new Set(names).size < names.length) throw new ArgumentError(parameter, 'must not name a field twice');
  return `struct<${names.map((name, index) => `${name}:${types[index]}`).join()}>`;
}

const ownNames = (site: CallSite) =>
  site.args.map(({ field }, index) => (field && /^\w+$/.test(field.name) ? field.name : `col${index + 1}`));

const mapValue = scalar({
  name: 'element_at',
  description: 'The value that a map has for a key, or null.',
  params: { map: MAP, key: 'any' },
  returns: (site) => entryTypes(firstType(site)).value,
  examples: [{ args: [SAMPLE, 'a'], result: 1 }],
  call: (map, key) => valueAt(map, key) ?? null,
});

export const maps = [
  mapValue,
  scalar({
    name: 'map',
    description: 'A map of keys and values, which take turns.',
    params: { '...pairs': 'any?' },
    returns(site) {
      requirePairs(site);
      return `map<${typeAt(site, 0)},${typeAt(site, 1)}>`;
    },
    examples: [{ args: ['a', 1], result: SAMPLE }],
    call(...pairs) {
      const map = mapOf(pairsOf(pairs));
      if (map.has(null)) throw new ArgumentError('pairs', 'must not have a null key');
      return map;
    },
  }),
  ...alsoNamed(
    'cardinality',
    scalar({
      name: 'size',
      description: 'How many entries a map has.',
      params: { map: MAP },
      returns: 'long',
      examples: [{ args: [SAMPLE], result: 1 }],
      call: (map) => map.size,
    }),
  ),
  scalar({
    name: 'map_keys',
    description: 'The keys of a map.',
    params: { map: MAP },
    returns: (site) => `array<${entryTypes(firstType(site)).key}>`,
    examples: [{ args: [SAMPLE], result: ['a'] }],
    call: (map) => [...map.keys()],
  }),
  scalar({
    name: 'map_values',
    description: 'The values of a map.',
    params: { map: MAP },
    returns: (site) => `array<${entryTypes(firstType(site)).value}>`,
    examples: [{ args: [SAMPLE], result: [1] }],
    call: (map) => [...map.values()],
  }),
  scalar({
    name: 'map_contains_key',
    description: 'Whether a map has a key.',
    params: { map: MAP, key: 'any' },
    returns: 'bool',
    examples: [{ args: [SAMPLE, 'b'], result: false }],
    call: (map, key) => map.has(storedKey(map, key)),
  }),
  scalar({
    name: 'str_to_map',
    description: 'Reads entries set apart by commas, each a key, an equals sign and a value, or by other separators.',
    params: { text: 'string', 'between?': 'string', 'within?': 'string' },
    returns: 'map<string,string>',
    examples: [
      {
        args: ['a=1,b'],
        result: new Map([
          ['a', '1'],
          ['b', null],
        ]),
      },
    ],
    call: (text, between = ',', within = '=') =>
      new Map(
        (text === '' ? [] : splitAt(text, between)).map((entry) => {
          const at = entry.indexOf(within);
          return at < 0 ? [entry, null] : [entry.slice(0, at), entry.slice(at + within.length)];
        }),
      ),
  }),
  scalar({
    name: 'named_struct',
    description: 'A struct of constant names and their values, which take turns.',
    params: { '...pairs': 'any?' },
    returns(site) {
      requirePairs(site);
      const pairs = pairsOf(site.args);
      return structType(
        pairs.map(([name]) => name.value),
        pairs.map(([, value]) => value.type),
        'pairs',
      );
    },
    examples: [{ args: ['a', 1], result: { a: 1 } }],
    call: (...pairs) => Object.fromEntries(pairsOf(pairs)),
  }),
  scalar({
    name: 'struct',
    description: 'A struct whose fields are named after the columns given, or else col1, col2 and so on.',
    params: { '...values': 'any?' },
    returns: (site) =>
      structType(
        ownNames(site),
        site.args.map(({ type }) => type),
        'values',
      ),
    examples: [{ args: [1, 'x'], result: { col1: 1, col2: 'x' } }],
    setup(site) {
      const names = ownNames(site);
      return (...values) => Object.fromEntries(names.map((name, index) => [name, values[index]]));
    },
  }),
  scalar({
    name: 'sql:field',
    description: 'What a dot calls: a field of a struct, or a member of an object.',
    params: { value: 'any', name: 'any' },
    returns(site) {
      const structure = structureOf(firstType(site));
      return (
        (structure.kind === 'struct' && structure.fields.find(({ name }) => name === site.constants.name)?.type) ||
        'any'
      );
    },
    examples: [{ args: [{ a: 1 }, 'a'], result: 1 }],
    call(value, name) {
      if (value instanceof Map) return value.get(name) ?? null;
      const hasMembers = Array.isArray(value) ? typeof name === 'number' : isPlainObject(value);
      return hasMembers && Object.hasOwn(value as object, String(name))
        ? (Reflect.get(value as object, String(name)) ?? null)
        : null;
    },
  }),
];
