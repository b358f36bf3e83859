import { isPrimitive } from '../../plan/search.js';
import { keyOf, type Type } from '../../sdk/index.js';

/** The most keys in one index, which is well under what a Map takes. Operators spill before they have more. */
export const MAX_KEYS = 2 ** 23;
/** More than any id, and small enough that two ids make one safe integer. */
const PAIR = 2 ** 26;

const timeKey = (value: unknown): unknown => (value === null ? null : (value as Date).getTime());

/** What turns a value into one that is `===` to exactly the keys of equal values. Absent if it already is. */
export function keyMaker(type: Type): ((value: unknown) => unknown) | undefined {
  if (isPrimitive(type)) return undefined;
  return type === 'date' || type === 'timestamp' ? timeKey : keyOf;
}

/** V8 makes a longer piece of a string a view of the whole, so one kept key would keep a whole stretch of its file. */
export function detached(value: unknown): unknown {
  return typeof value === 'string' && value.length > 12 ? ` ${value}`.slice(1) : value;
}

export function hashWhole(value: number): number {
  return Math.imul((value | 0) ^ Math.imul((value / 2 ** 32) | 0, 0x85ebca6b), 0x9e3779b1);
}

/** Numbers its keys from 0, in the order of their first coming. Whole numbers bypass the Map, which is slower. */
class Dictionary {
  size = 0;
  private readonly others = new Map<unknown, number>();
  /** Open addressing: a key, and then its id plus one, which leaves 0 for a free slot. */
  private slots = new Float64Array(32);
  private shift = 28;

  find(key: unknown): number {
    if (!Number.isInteger(key)) return this.others.get(key) ?? -1;
    return ((this.slots[this.slotOf(key as number) + 1] as number) - 1) | 0;
  }

  intern(key: unknown): number {
    const known = this.find(key);
    if (known >= 0) return known;
    if (!Number.isInteger(key)) this.others.set(key, this.size);
    else {
      if ((this.size - this.others.size) * 4 >= this.slots.length) this.grow();
      this.put(key as number, this.size + 1);
    }
    return this.size++;
  }

  get bytes(): number {
    return this.slots.byteLength + this.others.size * 48;
  }

  private slotOf(key: number): number {
    const { slots } = this;
    const mask = slots.length - 1;
    let slot = (hashWhole(key) >>> this.shift) << 1;
    while (slots[slot] !== key && slots[slot + 1] !== 0) slot = (slot + 2) & mask;
    return slot;
  }

  private put(key: number, entry: number): void {
    const slot = this.slotOf(key);
    this.slots[slot] = key;
    this.slots[slot + 1] = entry;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Float64Array(old.length * 2);
    this.shift--;
    for (let slot = 0; slot < old.length; slot += 2) {
      if (old[slot + 1] !== 0) this.put(old[slot] as number, old[slot + 1] as number);
    }
  }
}

/**
 * Numbers the keys of a group-by or a join from 0. Each part of a key has a number of its own, and so has each pair of
 * that and the number of the parts before it. So keys never collide, and none is glued into text.
 */
export class KeyIndex {
  readonly parts: readonly Dictionary[];
  /** One for each part after the first. */
  readonly pairs: readonly Dictionary[];
  private readonly makers: readonly ReturnType<typeof keyMaker>[];

  constructor(types: readonly Type[]) {
    this.parts = types.map(() => new Dictionary());
    this.pairs = types.slice(1).map(() => new Dictionary());
    this.makers = types.map(keyMaker);
  }

  /** The number of the key that `columns` have in this row. A new key gets the next. Without parts, it is 0. */
  intern(columns: readonly ArrayLike<unknown>[], row: number): number {
    let id = 0;
    for (let part = 0; part < this.parts.length; part++) {
      const value = (columns[part] as ArrayLike<unknown>)[row];
      const make = this.makers[part];
      const own = (this.parts[part] as Dictionary).intern(make ? make(value) : value);
      id = part === 0 ? own : (this.pairs[part - 1] as Dictionary).intern(id * PAIR + own);
    }
    return id;
  }

  get bytes(): number {
    return [...this.parts, ...this.pairs].reduce((sum, { bytes }) => sum + bytes, 0);
  }
}

/** For generated code, which looks keys up part by part: the number of a key's first parts and one more, or -1. */
export function findPair(pairs: Dictionary, before: number, next: number): number {
  return before < 0 || next < 0 ? -1 : pairs.find(before * PAIR + next);
}
