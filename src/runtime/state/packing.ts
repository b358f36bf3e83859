import { Decimal, isPlainObject, Multiset, setMember } from '../../sdk/index.js';
import { Event, isInside, WindowRow } from '../event.js';

/** Stands for a value whose class the serialiser would lose. A plain object with a `$` of its own is wrapped too. */
type Wrapped =
  | { readonly $: 'decimal'; readonly value: string }
  | { readonly $: 'multiset' | 'object' | 'other'; value: unknown }
  | { readonly $: 'row' | 'event'; value: unknown };

/** For instances of further classes. `save` gives undefined for one that it does not know. */
export interface Codec {
  save(value: object): unknown[] | undefined;
  /** As `save`, but it is asked first, about any object, and gives only what needs no packing. */
  abbreviate?(value: object): unknown[] | undefined;
  load(saved: unknown[]): unknown;
}

type SavedEvent = [time: number, values: unknown[], expired: boolean, ticket: number, counts: boolean];

const isLeaf = (value: object): boolean =>
  value instanceof Date || value instanceof RegExp || value instanceof ArrayBuffer || ArrayBuffer.isView(value);

/** Copies containers, with `convert` for all else that is an object. Shared parts and cycles stay as they were. */
function copier(
  convert: (value: object, copy: (value: unknown) => unknown, remember: <T>(made: T) => T) => unknown,
  leaf = (value: object): unknown => value,
  abbreviate?: Codec['abbreviate'],
) {
  const made = new Map<object, unknown>();
  return function copy(value: unknown): unknown {
    if (typeof value === 'function' || typeof value === 'symbol') throw unsavable(`a ${typeof value}`);
    if (typeof value !== 'object' || value === null) return value;
    const earlier = made.get(value);
    if (earlier !== undefined) return earlier;
    const remember = <T>(result: T): T => {
      made.set(value, result);
      return result;
    };
    const short = abbreviate?.(value);
    if (short) return remember<Wrapped>({ $: 'other', value: short });
    switch (Object.getPrototypeOf(value)) {
      case Array.prototype: {
        const array = remember((value as unknown[]).slice());
        for (let index = 0; index < array.length; index++) {
          if (typeof array[index] !== 'number') array[index] = copy(array[index]);
        }
        return array;
      }
      case Map.prototype: {
        const map = remember(new Map());
        for (const [key, member] of value as Map<unknown, unknown>) map.set(copy(key), copy(member));
        return map;
      }
      case Set.prototype: {
        const set = remember(new Set());
        for (const member of value as Set<unknown>) set.add(copy(member));
        return set;
      }
      default:
        return isLeaf(value) ? leaf(value) : convert(value, copy, remember);
    }
  };
}

function copyMembers(target: object, entries: Iterable<[string, unknown]>, copy: (value: unknown) => unknown): object {
  for (const [key, member] of entries) setMember(target as Record<string, unknown>, key, copy(member));
  return target;
}

/** Turns state into what the structured-clone serialiser keeps whole, or throws if a part of it would be lost. */
export function pack(state: unknown, codec?: Codec): unknown {
  return copier(
    (value, copy, remember) => {
      if (value instanceof Event) {
        const { time, values, expired, ticket, counts } = value;
        const saved: SavedEvent = [time, [], expired, ticket, counts];
        const wrapped = remember<Wrapped>({ $: value instanceof WindowRow ? 'row' : 'event', value: saved });
        saved[1] = values.map(copy);
        return wrapped;
      }
      const wrap = ($: 'multiset' | 'object' | 'other', contents: unknown): Wrapped => {
        const wrapped = remember({ $, value: null as unknown });
        wrapped.value = copy(contents);
        return wrapped;
      };
      if (isPlainObject(value) && !Decimal.isDecimal(value)) {
        const bare = Object.getPrototypeOf(value) === null;
        if (bare || '$' in value) return wrap('object', [bare, Object.entries(value)]);
        return copyMembers(remember({}), Object.entries(value), copy);
      }
      if (Decimal.isDecimal(value)) return { $: 'decimal', value: value.toString() } satisfies Wrapped;
      if (value instanceof Multiset) return wrap('multiset', [...value]);
      if (value instanceof Error) return value.cause === undefined ? value : new Error(value.message);
      const other = codec?.save(value);
      if (other) return wrap('other', other);
      throw unsavable(`an instance of ${value.constructor?.name || 'a class'}`);
    },
    undefined,
    codec?.abbreviate,
  )(state);
}

/** As `pack`, for what is serialised at once: most state needs no change, and then it is not copied either. */
export function packIfNeeded(state: unknown, codec?: Codec): unknown {
  return needsNoPacking(state) ? state : pack(state, codec);
}

export function needsNoPacking(state: unknown): boolean {
  return isPlain(state, 6, new Set());
}

export const isPrimitive = (value: unknown): boolean =>
  value === null || (typeof value !== 'object' && typeof value !== 'function' && typeof value !== 'symbol');

/** The limit on depth ends cycles. Only `large` parts are worth remembering, should many states share one. */
function isPlain(value: unknown, depth: number, large: Set<object>): boolean {
  if (typeof value !== 'object' || value === null) return isPrimitive(value);
  const isList = Array.isArray(value);
  const isOrdinary = Object.getPrototypeOf(value) === (isList ? Array.prototype : Object.prototype);
  if (depth === 0 || !isOrdinary || (!isList && '$' in value)) return isLeaf(value);
  if (large.size > 0 && large.has(value)) return true;
  const members: readonly unknown[] = isList ? value : Object.values(value);
  // Reading by index would have V8 box the numbers in a list, and mark it as one with holes.
  if (!members.every((member) => isPrimitive(member) || isPlain(member, depth - 1, large))) return false;
  if (members.length > 64) large.add(value);
  return true;
}

export function unpack(packed: unknown, codec?: Codec): unknown {
  return copier((value, copy, remember) => {
    if (value instanceof Error) return value;
    if (!('$' in value)) return copyMembers(remember({}), Object.entries(value), copy);
    const wrapped = value as Wrapped;
    switch (wrapped.$) {
      case 'decimal':
        return new Decimal(wrapped.value);
      case 'multiset':
        return remember(new Multiset(copy(wrapped.value) as [unknown, number][]));
      case 'other':
        return remember(codec?.load(copy(wrapped.value) as unknown[]));
      case 'object': {
        const [bare, entries] = wrapped.value as [boolean, [string, unknown][]];
        return copyMembers(remember(bare ? Object.create(null) : {}), entries, copy);
      }
      default: {
        const [time, values, expired, ticket, counts] = wrapped.value as SavedEvent;
        return remember(new (wrapped.$ === 'row' ? WindowRow : Event)(time, values.map(copy), expired, ticket, counts));
      }
    }
  })(packed);
}

/** What packing and unpacking would give, in one pass. Rows that are inside a window are not copied. */
export function copyState(state: unknown): unknown {
  return copier((value, copy, remember) => {
    if (value instanceof Event) {
      if (isInside(value)) return value;
      const { time, values, expired, ticket, counts } = value;
      return remember(
        new (value instanceof WindowRow ? WindowRow : Event)(time, values.slice(), expired, ticket, counts),
      );
    }
    if (value instanceof Error || Decimal.isDecimal(value)) return value;
    if (isPlainObject(value))
      return copyMembers(
        remember(Object.getPrototypeOf(value) ? {} : Object.create(null)),
        Object.entries(value),
        copy,
      );
    if (value instanceof Multiset) return remember(new Multiset(copy([...value]) as [unknown, number][]));
    throw unsavable(`an instance of ${value.constructor?.name || 'a class'}`);
  }, structuredClone)(state);
}

/** The rows in a state that are not inside a window, each once, wherever a policy or a processor has put them. */
export function eventsOutside(state: unknown): Event[] {
  // Remembering every part would cost more than all the rest. Remembering the deep and the long is enough to end cycles.
  const parts = new Set<unknown>([state]);
  const events = new Set<Event>();
  function search(part: unknown, depth: number): void {
    if (typeof part !== 'object' || part === null || isInside(part)) return;
    if (part instanceof Event) events.add(part);
    else if (depth > 2) parts.add(part);
    else {
      const members = membersOf(part);
      if (depth > 0 && members.length > 16) parts.add(part);
      else for (let at = 0; at < members.length; at++) search(members[at], depth + 1);
    }
  }
  for (const part of parts) search(part, 0);
  return [...events];
}

function membersOf(part: object): readonly unknown[] {
  if (Array.isArray(part)) return part;
  if (isLeaf(part)) return [];
  return Symbol.iterator in part ? [...(part as Iterable<unknown>)] : Object.values(part);
}

function unsavable(what: string): Error {
  return new Error(
    `it holds ${what}. Plain data, Map, Set, typed arrays and Multiset are saved as they are; for other state, give the function "save" and "load"`,
  );
}
