import { isPrimitive } from '../../plan/search.js';
import { keyOf, type Type } from '../../sdk/index.js';
import { CodedColumn, Dictionary } from './dictionary.js';

/** The most keys in one index, which is well under what a Map takes. Operators spill before they have more. */
export const MAX_KEYS = 2 ** 23;

/** A number for each pair of ids, which is small if both are (Szudzik's pairing). */
const pairOf = (a: number, b: number): number => (a < b ? b * b + a : a * a + a + b);

const timeKey = (value: unknown): unknown => (value === null ? null : (value as Date).getTime());

/** What turns a value into one that is `===` to exactly the keys of equal values. Absent if it already is. */
export function keyMaker(type: Type): ((value: unknown) => unknown) | undefined {
  if (isPrimitive(type)) return undefined;
  return type === 'date' || type === 'timestamp' ? timeKey : keyOf;
}

/** V8 makes a longer piece of a string a view of the whole, so one kept key would keep a whole stretch of its file. */
export function detached(value: unknown): unknown {
  return typeof value === 'string' && value.length > 12 ? [value[0], value.slice(1)].join('') : value;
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
  private readonly coded: (CodedColumn | undefined)[] = [];

  constructor(types: readonly Type[]) {
    this.parts = types.map(() => new Dictionary());
    this.pairs = types.slice(1).map(() => new Dictionary());
    this.makers = types.map(keyMaker);
  }

  /** The number of the key that `columns` have in this row. A new key gets the next. Without parts, it is 0. */
  intern(columns: readonly ArrayLike<unknown>[], row: number): number {
    let id = 0;
    for (let part = 0; part < this.parts.length; part++)
      id = this.internPair(part, id, this.internPart(part, (columns[part] as ArrayLike<unknown>)[row]));
    return id;
  }

  /** The number that a value has among those of one part. */
  internPart(part: number, value: unknown): number {
    const make = this.makers[part];
    return (this.parts[part] as Dictionary).intern(make ? make(value) : value);
  }

  /** The number of a key up to this part, from that of the parts before and the part's own. */
  internPair(part: number, before: number, own: number): number {
    return part === 0 ? own : (this.pairs[part - 1] as Dictionary).intern(pairOf(before, own));
  }

  /** A quicker way to the numbers of one part's texts, if there is one for this column. */
  codedColumn(part: number, texts: ArrayLike<unknown>): CodedColumn | undefined {
    if (this.coded[part]?.texts !== texts) this.coded[part] = CodedColumn.of(texts, this.parts[part] as Dictionary);
    return this.coded[part];
  }

  get bytes(): number {
    return [...this.parts, ...this.pairs].reduce((sum, { bytes }) => sum + bytes, 0);
  }
}

/** For generated code, which looks keys up part by part: the number of a key's first parts and one more, or -1. */
export function findPair(pairs: Dictionary, before: number, next: number): number {
  return before < 0 || next < 0 ? -1 : pairs.findWhole(pairOf(before, next));
}
