import type { Field } from '../../sdk/index.js';
import type { ComparisonOperator } from '../expression.js';

/**
 * Some rows, column by column. Values are in the engine's own form (see `checkerFor`): null is never `undefined`, and
 * a long is a number while it is safe. Whoever receives a batch may keep it, and nobody changes it.
 */
export interface Batch {
  readonly length: number;
  /** Each has at least `length` values. Plain arrays and typed arrays of numbers both do. */
  readonly columns: readonly ArrayLike<unknown>[];
  /** Where a row came from, such as `sales.csv:12`. It is asked for only to describe an error. */
  readonly place?: (row: number) => string;
}

/** How another thread makes a `T`: it imports `module`, a URL, and calls the export with `data`, which is cloned. */
export interface Recipe<T> {
  readonly module: string;
  readonly export: string;
  readonly data: unknown;
  /** Never set. It only carries the type of what the export returns, or promises. */
  readonly makes?: T;
}

/** `column operator value`, where the value is not null and compares with the column's by `compareValues`. */
export interface Bound {
  readonly column: number;
  readonly operator: ComparisonOperator;
  readonly value: unknown;
}

/** Columns are indexes into `TableSource.fields`. A source may ignore the hints: each row is tested all the same. */
export interface ScanRequest {
  /** What each batch holds, in this order. With none, only the batches' lengths matter. */
  readonly columns: readonly number[];
  /** A hint: a row that fails any of these is not wanted. */
  readonly bounds: readonly Bound[];
  /** A hint: false if no row with these values in these columns is wanted, such as those of a partition's folder. */
  mayMatch(known: ReadonlyMap<number, unknown>): boolean;
}

/** A stretch of a table that can be read by itself: a file, some row groups, or a range of lines. */
export interface Split {
  /**
   * Opens nothing until it is iterated, and closes all if the iteration is left early. What it throws ends the query
   * unchanged. Batches from a file should be small, a few thousand rows; one that is in memory may have any length.
   */
  read(): Iterable<Batch> | AsyncIterable<Batch>;
  /** Lets a worker read it. A table is read by workers only if all of its splits have one. */
  readonly recipe?: Recipe<Split>;
}

export interface TableSource {
  /** For messages and `explain`. */
  readonly name: string;
  readonly fields: readonly Field[];
  /** A guess will do. It decides the order of joins, and whether workers are worth starting. */
  readonly estimatedRows: number;
  /**
   * The table's rows are those of its splits, in this order. A query may ask more than once. Splits of 4 to 16 MB
   * share out well among workers. A table in memory is one split, whose batch holds the table's own arrays.
   */
  splits(request: ScanRequest): readonly Split[] | Promise<readonly Split[]>;
}

export function batchOf(rows: readonly (readonly unknown[])[], width: number): Batch {
  return { length: rows.length, columns: Array.from({ length: width }, (_, index) => rows.map((row) => row[index])) };
}

export function rowsOf({ length, columns }: Batch): unknown[][] {
  const rows: unknown[][] = [];
  for (let row = 0; row < length; row++) rows.push(columns.map((values) => values[row]));
  return rows;
}
