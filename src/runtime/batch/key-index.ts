import { isPrimitive } from '../../plan/search.js';
import { keyOf, type Type } from '../../sdk/index.js';
import { CodedColumn } from './coded-column.js';
import { Dictionary } from './dictionary.js';
import { PairTable } from './pair-table.js';

/** The most keys in one index, which is well under what a Map takes. Operators spill before they have more. */
export const MAX_KEYS = 2 ** 23;

const timeKey = (value: unknown): unknown => (value === null ? null : (value as Date).getTime());

/** What turns a value into one that is `===` to exactly the keys of equal values. Absent if it already is. */
export function keyMaker(type: Type): ((value: unknown) => unknown) | undefined {
  if (isPrimitive(type)) return undefined;
  return type === 'date' || type === 'timestamp' ? timeKey : keyOf;
}

/**
 * Numbers the keys of a group-by or a join from 0. Each part of a key has a number of its own, and so has each pair of
 * that and the number of the parts before it. So keys never collide, and none is glued into text.
 */
export class KeyIndex {
  readonly parts: readonly Dictionary[];
  /** One for each part after the first. */
  readonly pairs: readonly PairTable[];
  private readonly makers: readonly ReturnType<typeof keyMaker>[];
  private readonly coded: (CodedColumn | undefined)[] = [];

  constructor(types: readonly Type[]) {
    this.parts = types.map(() => new Dictionary());
    this.pairs = types.slice(1).map(() => new PairTable());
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
    return part === 0 ? own : (this.pairs[part - 1] as PairTable).intern(before, own);
  }

  /** For each part, its own numbers in the keys from `from` up to `to`. */
  partsOf(from: number, to: number): Int32Array[] {
    if (this.parts.length === 0) return [];
    const before = new Int32Array(to - from);
    for (let at = 0; at < before.length; at++) before[at] = from + at;
    const later = this.pairs.toReversed().map(({ members }) => {
      const owns = new Int32Array(before.length);
      for (let at = 0; at < before.length; at++) {
        const id = before[at] as number;
        before[at] = members[2 * id] as number;
        owns[at] = members[2 * id + 1] as number;
      }
      return owns;
    });
    return [before, ...later.reverse()];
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
