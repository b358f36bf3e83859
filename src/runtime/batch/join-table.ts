import type { Batch } from '../../plan/relational/table-source.js';
import type { Type } from '../../sdk/index.js';
import { BATCH_ROWS, gather, type Values } from './batches.js';
import { KeyIndex } from './key-index.js';

export interface JoinKey {
  /** The position of its column. */
  readonly column: number;
  readonly type: Type;
  /** True if null finds null, and NaN finds NaN. */
  readonly nullSafe: boolean;
}

/** What the table needs for each row, beyond the row. */
export const JOIN_BYTES = 64;

/** The hashed side of a join. The rows of one key are chained in their order; generated code walks the chains. */
export class JoinTable {
  readonly index: KeyIndex;
  /** By the number of a key, its first row. Like `next`, it has -1 for none. */
  readonly first: Int32Array;
  readonly next: Int32Array;
  /** For a right or full join, 1 for each row that has found a partner. */
  readonly matched: Uint8Array;
  /** The most rows that share a key. */
  readonly longestChain: number;

  constructor(
    readonly rows: Batch,
    keys: readonly JoinKey[],
  ) {
    const index = new KeyIndex(keys.map(({ type }) => type));
    const first = new Int32Array(rows.length + 1).fill(-1);
    const next = new Int32Array(rows.length);
    const lengths = new Int32Array(rows.length);
    const columns = keys.map(({ column }) => rows.columns[column] as Values);
    const strict = columns.filter((_, part) => !keys[part]?.nullSafe);
    let longest = 0;
    for (let row = rows.length - 1; row >= 0; row--) {
      if (equalsNothing(strict, row)) continue;
      const id = index.intern(columns, row);
      next[row] = first[id] as number;
      first[id] = row;
      longest = Math.max(longest, ++(lengths[id] as number));
    }
    this.index = index;
    this.first = first;
    this.next = next;
    this.matched = new Uint8Array(rows.length);
    this.longestChain = longest;
  }

  /** The rows that found no partner, after `width` columns of nulls. */
  *unmatched(width: number): Generator<Batch> {
    for (let from = 0; from < this.rows.length; from += BATCH_ROWS) {
      const rows: number[] = [];
      for (let row = from; row < from + BATCH_ROWS; row++) if (this.matched[row] === 0) rows.push(row);
      if (rows.length === 0) continue;
      const nulls = rows.map(() => null);
      yield { length: rows.length, columns: [...new Array(width).fill(nulls), ...gather(this.rows, rows).columns] };
    }
  }
}

function equalsNothing(columns: readonly Values[], row: number): boolean {
  for (let part = 0; part < columns.length; part++) {
    const value = (columns[part] as Values)[row];
    if (value === null || Number.isNaN(value)) return true;
  }
  return false;
}
