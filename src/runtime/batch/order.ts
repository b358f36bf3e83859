import type { Batch } from '../../plan/relational/table-source.js';
import { isNumeric } from '../../sdk/index.js';
import type { Values } from './batches.js';
import { compareRows, type OrderKey } from './compare.js';
import { RadixSort } from './radix-sort.js';

/** Up to this many rows, comparing them is quicker than counting digits. */
const FEW_ROWS = 24;
/** How many UTF-16 units fit a double, with room to tell "no more" from unit 0. */
const UNITS = 3;

/** The positions of a batch's rows in sorted order, with ties as they came. */
export function sortedRows(batch: Batch, keys: readonly OrderKey[]): Uint32Array {
  const rows = new Uint32Array(batch.length);
  for (let row = 0; row < rows.length; row++) rows[row] = row;
  if (rows.length <= FEW_ROWS) insertionSort(rows, 0, rows.length, batch, keys, 0);
  else sortByRanks(rows, batch, keys);
  return rows;
}

/** Each value is turned into a number that orders it as far as a number can. Only ties on that are looked at again. */
function sortByRanks(rows: Uint32Array, batch: Batch, keys: readonly OrderKey[]): void {
  const radix = new RadixSort(rows);
  /** Stretches of rows that tie on the keys before `key`, and on its first `unit` units if it is text. */
  const pending: [from: number, to: number, key: number, unit: number][] = [];

  const sortLater = (from: number, to: number, key: number, unit: number): void => {
    if (key === keys.length) return;
    if (to - from > FEW_ROWS) pending.push([from, to, key, unit]);
    else insertionSort(rows, from, to, batch, keys, key);
  };
  const sortByComparing = (from: number, to: number, key: number): void => {
    rows.set(
      Array.from(rows.subarray(from, to)).sort((i, j) => compareRows(keys, batch, i, batch, j, key)),
      from,
    );
  };

  sortLater(0, rows.length, 0, 0);
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [from, to, at, unit] = next;
    const key = keys[at] as OrderKey;
    const values = batch.columns[key.column] as Values;
    if (!isNumeric(key.type) && !['string', 'bool', 'date', 'timestamp'].includes(key.type)) {
      sortByComparing(from, to, at);
      continue;
    }
    const { ranks } = radix;
    const isText = key.type === 'string';
    const exact = isText
      ? rankTexts(values, key, unit, rows, ranks, from, to)
      : rankNumbers(values, key, rows, ranks, from, to);
    radix.sort(from, to);
    for (let start = from, end = from + 1; start < to; start = end++) {
      while (end < to && ranks[end] === ranks[start]) end++;
      if (end - start === 1) continue;
      if (exact) sortLater(start, end, at + 1, 0);
      else if (!isText) sortByComparing(start, end, at);
      else if (((values[rows[start] as number] as string | null)?.length ?? 0) < unit + UNITS)
        sortLater(start, end, at + 1, 0);
      else sortLater(start, end, at, unit + UNITS);
    }
  }
}

const rankOfNull = ({ nullsFirst }: OrderKey): number =>
  nullsFirst ? Number.NEGATIVE_INFINITY : Number.POSITIVE_INFINITY;

/** True if equal ranks mean equal values. */
function rankNumbers(
  values: Values,
  key: OrderKey,
  rows: Uint32Array,
  ranks: Float64Array,
  from: number,
  to: number,
): boolean {
  const sign = key.descending ? -1 : 1;
  const ofNull = rankOfNull(key);
  let exact = key.type !== 'decimal';
  for (let at = from; at < to; at++) {
    const value = values[rows[at] as number];
    if (value === null) ranks[at] = ofNull;
    else {
      const number = typeof value === 'number' ? value : value instanceof Date ? value.getTime() : Number(value);
      if (!Number.isFinite(number) || typeof value === 'bigint') exact = false;
      // Adding 0 makes -0 and 0 one.
      ranks[at] = sign * (Number.isNaN(number) ? Number.POSITIVE_INFINITY : number) + 0;
    }
  }
  return exact;
}

function rankTexts(
  values: Values,
  key: OrderKey,
  unit: number,
  rows: Uint32Array,
  ranks: Float64Array,
  from: number,
  to: number,
): boolean {
  const sign = key.descending ? -1 : 1;
  const ofNull = rankOfNull(key);
  let exact = true;
  for (let at = from; at < to; at++) {
    const text = values[rows[at] as number] as string | null;
    if (text === null) ranks[at] = ofNull;
    else {
      let rank = 0;
      for (let index = unit; index < unit + UNITS; index++)
        rank = rank * 2 ** 17 + (index < text.length ? text.charCodeAt(index) + 1 : 0);
      if (text.length > unit + UNITS) exact = false;
      ranks[at] = sign * rank + 0;
    }
  }
  return exact;
}

function insertionSort(
  rows: Uint32Array,
  from: number,
  to: number,
  batch: Batch,
  keys: readonly OrderKey[],
  key: number,
): void {
  for (let next = from + 1; next < to; next++) {
    const row = rows[next] as number;
    let gap = next;
    for (; gap > from && compareRows(keys, batch, rows[gap - 1] as number, batch, row, key) > 0; gap--)
      rows[gap] = rows[gap - 1] as number;
    rows[gap] = row;
  }
}
