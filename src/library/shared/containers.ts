import {
  ArgumentError,
  type CallSite,
  describeValue,
  isPlainObject,
  keyOf,
  setMember,
  shortestFloat,
} from '../../sdk/index.js';

/** A `Map`, or a plain object such as JSON gives, whose keys are all texts. */
export type MapValue = Map<unknown, unknown> | Record<string, unknown>;

export function isMap(value: unknown): value is MapValue {
  return value instanceof Map || isPlainObject(value);
}

export function asMap(value: unknown, parameter = 'map'): MapValue {
  if (isMap(value)) return value;
  throw new ArgumentError(parameter, `must be a map, got ${describeValue(value)}`);
}

export function asList(value: unknown, parameter = 'list'): unknown[] {
  if (Array.isArray(value)) return value;
  throw new ArgumentError(parameter, `must be a list, got ${describeValue(value)}`);
}

/** A test for values that equal this one. Lists, maps and dates compare by content. */
export function equalTo(value: unknown): (other: unknown) => boolean {
  if (typeof value !== 'object' || value === null)
    return (other) => (other ?? null) === value || Object.is(other, value);
  const key = keyOf(value);
  return (other) => typeof other === 'object' && keyOf(other) === key;
}

/** The key under which a `Map` holds the entry for `key`, if it has one. */
export function storedKey(map: Map<unknown, unknown>, key: unknown): unknown {
  return typeof key === 'object' && key !== null ? ([...map.keys()].find(equalTo(key)) ?? key) : key;
}

/** Undefined only if the key is absent. */
export function valueAt(map: MapValue, key: unknown): unknown {
  if (map instanceof Map) return map.get(storedKey(map, key));
  return typeof key === 'string' && Object.hasOwn(map, key) ? map[key] : undefined;
}

export function entriesOf(map: MapValue): Iterable<[unknown, unknown]> {
  return map instanceof Map ? map : Object.entries(map);
}

/** A loop is quicker than `new Map(entries)`. */
export function copyOf(map: MapValue): Map<unknown, unknown> {
  const copy = new Map();
  for (const [key, value] of entriesOf(map)) copy.set(key, value);
  return copy;
}

/** Gives the map, or a new `Map` in place of a plain object that cannot hold the key. */
export function setEntry(map: MapValue, key: unknown, value: unknown): MapValue {
  if (map instanceof Map) return map.set(storedKey(map, key), value);
  if (typeof key !== 'string') return copyOf(map).set(key, value);
  setMember(map, key, value);
  return map;
}

export function deleteEntry(map: MapValue, key: unknown): void {
  if (map instanceof Map) map.delete(storedKey(map, key));
  else if (typeof key === 'string') delete map[key];
}

/**
 * A list or a map does not know its members' types, so a float must enter as the number that it is written as: 0.1,
 * and not 0.10000000149011612. This wraps a callback, whose first `skip` arguments are not the query's, to see to that.
 */
export function withWrittenFloats<Args extends unknown[], Result>(
  site: CallSite,
  callback: (...args: Args) => Result,
  skip = 0,
): (...args: Args) => Result {
  const floats = site.args.flatMap(({ type }, index) => (type === 'float' ? [index + skip] : []));
  if (floats.length === 0) return callback;
  return (...args) => {
    for (const index of floats) if (args[index] !== null) args[index] = shortestFloat(args[index] as number);
    return callback(...args);
  };
}
