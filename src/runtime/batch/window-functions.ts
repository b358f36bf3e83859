import type { Frame, WindowFunction } from '../../plan/relational/relation.js';
import type { Batch } from '../../plan/relational/table-source.js';
import { ValueError } from '../../sdk/index.js';
import type { Group } from '../aggregation/aggregators.js';
import { edgesOf, type Partitioned } from './frames.js';

type Of<Kind extends WindowFunction['kind']> = WindowFunction & { readonly kind: Kind };

/** The generated parts of an aggregate over a frame. */
export interface FrameAggregate {
  make(): Group;
  add(group: Group, rows: Batch, row: number): void;
  /** Takes out the oldest row. Absent if rows never leave. */
  readonly remove: ((group: Group, rows: Batch, row: number) => void) | undefined;
  result(group: Group, rows: Batch, row: number): unknown;
  release(groups: readonly Group[]): void;
}

/** The column of a window function that is not an aggregate. */
export function windowColumn(
  fn: Exclude<WindowFunction, { readonly kind: 'aggregate' }>,
  input: Partitioned,
): unknown[] {
  switch (fn.kind) {
    case 'row_number':
      return input.map((row, first) => row - first + 1);
    case 'rank':
      return input.map((row, first) => input.runStart(row, 0) - first + 1);
    case 'dense_rank':
      return input.map((row, first) => (input.runOf[row] as number) - (input.runOf[first] as number) + 1);
    case 'percent_rank':
      return input.map((row, first, end) => (input.runStart(row, 0) - first) / Math.max(1, end - first - 1));
    case 'cume_dist':
      return input.map((row, first, end) => (input.runStart(row, 1) - first) / (end - first));
    case 'ntile':
      return tiles(fn, input);
    case 'lag':
    case 'lead':
      return neighbours(fn, input);
    case 'nth':
      return positioned(fn, input);
  }
}

function tiles({ buckets }: Of<'ntile'>, input: Partitioned): unknown[] {
  const bucketsAt = input.reader(buckets);
  return input.map((row, first, end) => {
    if (bucketsAt(row) === null) return null;
    const count = Math.min(Number(bucketsAt(row)), end - first);
    if (count < 1) throw new ValueError(`ntile needs at least 1 bucket, not ${count}`);
    // The first buckets each take one of the rows that are left over.
    const size = Math.floor((end - first) / count);
    const larger = (end - first) % count;
    const place = row - first;
    return 1 + Math.floor(place < larger * (size + 1) ? place / (size + 1) : (place - larger) / size);
  });
}

/** The rows that count, which under IGNORE NULLS are those with a value, and how many of them precede each row. */
function counting(valueAt: (row: number) => unknown, ignoreNulls: boolean, length: number) {
  const rows: number[] = [];
  const before = new Int32Array(length + 1);
  for (let row = 0; row < length; row++) {
    if (!ignoreNulls || valueAt(row) !== null) rows.push(row);
    before[row + 1] = rows.length;
  }
  return {
    /** The `nth` such row from `edge` on, or if `nth` is negative, back from the row before `edge`. */
    from: (edge: number, nth: number): number => rows[(before[edge] as number) + (nth > 0 ? nth - 1 : nth)] ?? -1,
  };
}

function neighbours(fn: Of<'lag' | 'lead'>, input: Partitioned): unknown[] {
  const [valueAt, offsetAt, fallbackAt] = [input.reader(fn.value), input.reader(fn.offset), input.reader(fn.fallback)];
  const counted = counting(valueAt, fn.ignoreNulls, input.rows.length);
  return input.map((row, first, end) => {
    if (offsetAt(row) === null) return null;
    const step = Number(offsetAt(row)) * (fn.kind === 'lag' ? -1 : 1);
    const other = step === 0 ? row : counted.from(step > 0 ? row + 1 : row, step);
    return other >= first && other < end ? valueAt(other) : fallbackAt(row);
  });
}

function positioned(fn: Of<'nth'>, input: Partitioned): unknown[] {
  const [valueAt, positionAt] = [input.reader(fn.value), input.reader(fn.position)];
  const counted = counting(valueAt, fn.ignoreNulls, input.rows.length);
  const [startOf, endOf] = edgesOf(fn.frame, input);
  return input.map((row, first, last) => {
    const position = Number(positionAt(row));
    if (position < 1) return null;
    const [start, end] = [startOf(row, first, last), endOf(row, first, last)];
    const other = fn.fromEnd ? counted.from(end, -position) : counted.from(start, position);
    return other >= start && other < end ? valueAt(other) : null;
  });
}

/** An aggregate over each row's frame. One state slides along, and starts afresh only where the frame jumps. */
export function aggregateColumn(aggregate: FrameAggregate, frame: Frame, input: Partitioned): unknown[] {
  const { rows } = input;
  const { remove } = aggregate;
  const [startOf, endOf] = edgesOf(frame, input);
  let group = aggregate.make();
  /** The group holds the rows from `oldest` to just before `next`. */
  let oldest = 0;
  let next = 0;
  let result: unknown;
  try {
    return input.map((row, first, last) => {
      const start = remove ? startOf(row, first, last) : first;
      const end = Math.max(start, endOf(row, first, last));
      if (row > 0 && start === oldest && end === next) return result;
      if (start < oldest || (start >= next && next > oldest) || end < next) {
        aggregate.release([group]);
        group = aggregate.make();
        oldest = next = start;
      }
      if (next < start) oldest = next = start;
      for (; oldest < start; oldest++) remove?.(group, rows, oldest);
      for (; next < end; next++) aggregate.add(group, rows, next);
      result = aggregate.result(group, rows, row);
      return result;
    });
  } finally {
    aggregate.release([group]);
  }
}
