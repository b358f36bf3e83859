import type { Expr } from '../../plan/expression.js';
import type { Frame, FrameEdge } from '../../plan/relational/relation.js';
import type { Batch } from '../../plan/relational/table-source.js';
import type { Values } from './batches.js';
import { compareBy, compareRows, type OrderKey } from './compare.js';

/** Whole partitions of a window's input, in order. */
export class Partitioned {
  /** Where each partition starts, and then where the last ends. */
  readonly partitions: number[] = [];
  /** The same for each run of rows that tie on the ordering. */
  readonly peers: number[] = [];
  /** For each row, the number of its run. */
  readonly runOf: Int32Array;

  constructor(
    readonly rows: Batch,
    partitionBy: readonly OrderKey[],
    readonly orderBy: readonly OrderKey[],
    /** A column's or a literal's value in a row. */
    readonly reader: (expr: Expr) => (row: number) => unknown,
  ) {
    this.runOf = new Int32Array(rows.length);
    for (let row = 0; row < rows.length; row++) {
      const starts = row === 0 || compareRows(partitionBy, rows, row - 1, rows, row) !== 0;
      if (starts) this.partitions.push(row);
      if (starts || compareRows(orderBy, rows, row - 1, rows, row) !== 0) this.peers.push(row);
      this.runOf[row] = this.peers.length - 1;
    }
    this.partitions.push(rows.length);
    this.peers.push(rows.length);
  }

  /** A value for each row, in order. `first` and `end` bound the row's partition. */
  map(compute: (row: number, first: number, end: number) => unknown): unknown[] {
    const values: unknown[] = [];
    for (let at = 1; at < this.partitions.length; at++) {
      const [first, end] = [this.partitions[at - 1] as number, this.partitions[at] as number];
      for (let row = first; row < end; row++) values.push(compute(row, first, end));
    }
    return values;
  }

  /** Where the run starts that lies `offset` runs after the row's own. */
  runStart(row: number, offset: number): number {
    const run = (this.runOf[row] as number) + offset;
    return run < 0 ? 0 : (this.peers[run] ?? this.rows.length);
  }
}

type Edge = (row: number, first: number, end: number) => number;

/** For a row, the first row of its frame and the one after the last. They may cross, which leaves it empty. */
export function edgesOf({ unit, start, end }: Frame, input: Partitioned): [start: Edge, end: Edge] {
  const locate = (edge: FrameEdge, past: 0 | 1): Edge => {
    if (edge.kind === 'unbounded') return past ? (_row, _first, end) => end : (_row, first) => first;
    if (edge.kind === 'value') return byValue(edge.value, past, input);
    const offset = past + (edge.kind === 'offset' ? edge.offset : 0);
    if (unit === 'rows') return (row, first, end) => Math.min(Math.max(row + offset, first), end);
    return (row, first, end) => Math.min(Math.max(input.runStart(row, offset), first), end);
  };
  return [locate(start, 0), locate(end, 1)];
}

/** The first row that does not come before the bound, or with `past` the first that comes after it. */
function byValue(bound: Expr, past: 0 | 1, input: Partitioned): Edge {
  const key = input.orderBy[0] as OrderKey;
  const values = input.rows.columns[key.column] as Values;
  const boundAt = input.reader(bound);
  return (row, first, end) => {
    const value = boundAt(row);
    let [low, high] = [first, end];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (Math.sign(compareBy(key, values[middle], value)) < past) low = middle + 1;
      else high = middle;
    }
    return low;
  };
}
