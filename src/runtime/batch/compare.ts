import type { Ordering } from '../../plan/relational/relation.js';
import type { Batch } from '../../plan/relational/table-source.js';
import { compareValues, Decimal, isPlainObject, keyOf, type Type } from '../../sdk/index.js';
import type { Values } from './batches.js';

export interface OrderKey {
  /** The position of its column. */
  readonly column: number;
  readonly type: Type;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

/** Written out, since a spread gives V8 a new shape each time, and it would optimise the sort again. */
export function orderKey({ value, descending, nullsFirst }: Ordering, column: number): OrderKey {
  return { column, type: value.type, descending, nullsFirst };
}

export function compareBy({ descending, nullsFirst }: OrderKey, a: unknown, b: unknown): number {
  if (a === b) return 0;
  if (a === null || b === null) return (a === null) === nullsFirst ? -1 : 1;
  const order = compareAny(a, b);
  return descending ? -order : order;
}

/** Orders row `i` of `a` and row `j` of `b` by the keys from `first` on. */
export function compareRows(keys: readonly OrderKey[], a: Batch, i: number, b: Batch, j: number, first = 0): number {
  for (let at = first; at < keys.length; at++) {
    const key = keys[at] as OrderKey;
    const order = compareBy(key, (a.columns[key.column] as Values)[i], (b.columns[key.column] as Values)[j]);
    if (order !== 0) return order;
  }
  return 0;
}

/** The order of values of different kinds, which meet in a column of objects. */
const RANKS = { bool: 0, number: 1, text: 2, time: 3, bytes: 4, array: 5, map: 6, other: 7, null: 8 } as const;

function rankOf(value: unknown): number {
  if (typeof value === 'boolean') return RANKS.bool;
  if (typeof value === 'string') return RANKS.text;
  if (value === null || value === undefined) return RANKS.null;
  if (value instanceof Date) return RANKS.time;
  if (typeof value !== 'object' || Decimal.isDecimal(value)) return RANKS.number;
  if (value instanceof Map || isPlainObject(value)) return RANKS.map;
  return value instanceof Uint8Array ? RANKS.bytes : Array.isArray(value) ? RANKS.array : RANKS.other;
}

/** Any two values have an order, even where SQL gives them none, because partitions are found by sorting. */
function compareAny(a: unknown, b: unknown): number {
  if (typeof a === 'number' && typeof b === 'number') return a < b ? -1 : a > b ? 1 : compareValues(a, b);
  if (typeof a === 'string' && typeof b === 'string') return a < b ? -1 : Number(a !== b);
  const rank = rankOf(a);
  const gap = rank - rankOf(b);
  if (gap !== 0 || rank === RANKS.null) return gap;
  if (rank === RANKS.array) return compareArrays(a as unknown[], b as unknown[]);
  if (rank === RANKS.map) return compareArrays(sortedEntries(a as object), sortedEntries(b as object));
  if (rank === RANKS.other) return compareValues(keyOf(a), keyOf(b));
  // Of a decimal and another number, only the decimal can do the comparing.
  return typeof a !== 'object' && typeof b === 'object' ? -compareValues(b, a) : compareValues(a, b);
}

function compareArrays(a: readonly unknown[], b: readonly unknown[]): number {
  for (let at = 0; at < a.length && at < b.length; at++) {
    const order = compareAny(a[at], b[at]);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

/** Equal maps and structs may list their keys in different orders. */
function sortedEntries(map: object): unknown[][] {
  return (map instanceof Map ? [...map] : Object.entries(map)).sort(compareArrays);
}
