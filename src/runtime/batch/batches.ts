import type { Batch } from '../../plan/relational/table-source.js';

export type Values = ArrayLike<unknown>;

/** Large enough that what is done once for each batch costs nothing, and small enough to stay in the cache. */
export const BATCH_ROWS = 4096;

/** Rows that are gathered column by column, and then handed on. */
export class BatchBuilder {
  length = 0;
  columns: unknown[][];

  constructor(width: number) {
    this.columns = Array.from({ length: width }, () => []);
  }

  copy({ columns }: Batch, row: number): void {
    for (let index = 0; index < this.columns.length; index++) this.columns[index]?.push(columns[index]?.[row]);
    this.length++;
  }

  take(): Batch {
    const { length, columns } = this;
    this.length = 0;
    this.columns = columns.map(() => []);
    return { length, columns };
  }
}

export function slice(batch: Batch, from: number, to: number): Batch {
  if (from === 0 && batch.columns.every(({ length }) => length === to) && to === batch.length) return batch;
  const { place } = batch;
  const columns = batch.columns.map((values) => (values as unknown[]).slice(from, to));
  return { length: to - from, columns, ...(place && { place: (row) => place(from + row) }) };
}

/** A call takes only so many arguments, and a long recursion gives a batch for each of its rounds. */
const MOST_ARGUMENTS = 4096;

export function concatenate(batches: readonly Batch[], width: number): Batch {
  if (batches.length > MOST_ARGUMENTS) {
    const half = batches.length >> 1;
    return concatenate([concatenate(batches.slice(0, half), width), concatenate(batches.slice(half), width)], width);
  }
  const columns = Array.from({ length: width }, (_, index) =>
    ([] as unknown[]).concat(...batches.map(({ columns }) => asArray(columns[index] as Values))),
  );
  return { length: batches.reduce((sum, { length }) => sum + length, 0), columns };
}

function asArray(values: Values): unknown[] {
  if (Array.isArray(values)) return values;
  const array: unknown[] = [];
  for (let row = 0; row < values.length; row++) array.push(values[row]);
  return array;
}

/** The rows at these positions. */
export function gather({ columns }: Batch, rows: ArrayLike<number>): Batch {
  return { length: rows.length, columns: columns.map((values) => gatherValues(values, rows)) };
}

// Two loops with the same text: V8 would box every number in an array that is filled where strings have been.
export function gatherValues(values: Values, rows: ArrayLike<number>): unknown[] {
  if (typeof values[rows[0] as number] === 'number') {
    const numbers: unknown[] = [];
    for (let at = 0; at < rows.length; at++) numbers.push(values[rows[at] as number]);
    return numbers;
  }
  const others = new Array<unknown>(rows.length);
  for (let at = 0; at < rows.length; at++) others[at] = values[rows[at] as number];
  return others;
}
