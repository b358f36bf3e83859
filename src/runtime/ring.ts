import { denseMap } from './state/dense.js';
import type { Instance, MemoCodec, Stateful } from './state/state.js';
import type { SavedTimer, Timer } from './time/timeline.js';

/** A ring's capacity when it is new. Most partition keys never need much more. */
export const FIRST_CAPACITY = 2;

/** An array of a ring: `c3` for the row's column 3, `time` for its timestamp, `clock` for the time it expires by. */
export type RingField = `c${number}` | 'time' | 'clock' | 'memo';

/** By column, the names that `fieldOf` has given out, which are all that any ring of this process has. */
const columnFields: RingField[] = [];

/** The array for a column, or with -1 for the row's time. */
export function fieldOf(column: number): RingField {
  // Making the text anew for each key of a partition would cost more than all else that is done with it.
  if (column >= 0) columnFields[column] ??= `c${column}`;
  return columnFields[column] ?? 'time';
}

export interface RingLayout {
  readonly fields: readonly RingField[];
  /** Those of the fields that nothing reads, and that are there only for a later version. */
  readonly spare: readonly RingField[];
  /** It never holds more rows than this. */
  readonly limit: number;
  readonly memo: MemoCodec | undefined;
}

/** A row that is in a window, for operators that have to count again. */
export interface HeldRow {
  readonly time: unknown;
  readonly values: readonly unknown[];
  readonly ticket: number;
  readonly memo: unknown;
}

export type RowVisitor = (time: unknown, values: readonly unknown[], ticket: number, memo: unknown) => void;

export interface SavedRing {
  readonly size: number;
  readonly firstTicket: number;
  /** Each oldest first. */
  readonly columns: Partial<Record<RingField, unknown[]>>;
  readonly timer: SavedTimer;
}

type Arrays = Record<RingField, unknown[]>;

/**
 * The rows of a window that has a shape, in one circular array for each column that is read later. The arrays are
 * plain, so V8 stores numbers unboxed for as long as a column holds no null.
 *
 * A generated subclass sets every field, and generated code adds and removes rows. This class does what is rare.
 */
export abstract class Ring implements Stateful {
  abstract readonly layout: RingLayout;
  declare readonly owner: Instance;
  declare readonly timer: Timer | undefined;
  declare head: number;
  declare size: number;
  declare capacity: number;
  /** The ticket of the oldest row. Those after it count up. */
  declare firstTicket: number;

  grow(): void {
    this.resize(Math.min(2 * this.capacity, this.layout.limit));
  }

  /** Gives memory back after a burst. */
  shrink(): void {
    if (this.capacity > 1024 && this.size < this.capacity / 8) this.resize(Math.max(2 * this.size, FIRST_CAPACITY));
  }

  heldRows(): HeldRow[] {
    const rows: HeldRow[] = [];
    const reads = this.layout.fields.map((field) => columnFields.indexOf(field));
    this.visitRows((time, values, ticket, memo) => rows.push({ time, values: values.slice(), ticket, memo }), reads);
    return rows;
  }

  /** `reads` are the columns that `visit` needs, with -1 for the time. */
  visitRows(visit: RowVisitor, reads: readonly number[]): void {
    visitColumns(this.head === 0 ? this.arrays : this.columns(), reads, this.size, this.firstTicket, visit);
  }

  handOver(): unknown {
    return this.save();
  }

  measure(): { rows: number } {
    return { rows: this.size };
  }

  isEmpty(): boolean {
    return this.size === 0;
  }

  save(): SavedRing {
    const columns = this.columns();
    const { memo } = this.layout;
    if (memo) columns.memo = denseMap(columns.memo, (each) => (each === null ? null : memo.save(each as never)));
    return { size: this.size, firstTicket: this.firstTicket, columns, timer: this.timer?.save() ?? null };
  }

  load(saved: SavedRing): void {
    const { fields, spare, memo } = this.layout;
    for (const field of saved.size > 0 ? fields : []) {
      const column = saved.columns[field] ?? (spare.includes(field) && new Array(saved.size).fill(undefined));
      if (!column) throw new Error('its window did not keep an attribute that is now needed');
      this.arrays[field] =
        field === 'memo'
          ? denseMap(column, (each) => (each === null ? null : memo?.load(each as never, this.owner)))
          : column;
      this.capacity = saved.size;
    }
    this.size = saved.size;
    this.capacity = Math.max(this.capacity, saved.size);
    this.firstTicket = saved.firstTicket;
    this.timer?.load(saved.timer);
  }

  dispose(): void {
    this.timer?.cancel();
  }

  private get arrays(): Arrays {
    return this as unknown as Arrays;
  }

  private columns(): Arrays {
    const columns = {} as Arrays;
    for (const field of this.layout.fields) columns[field] = this.inOrder(field, this.size);
    return columns;
  }

  /** `length` slots from the oldest row on. `slice` and `concat` keep an array's unboxed form, where others would not. */
  private inOrder(field: RingField, length: number): unknown[] {
    const array = this.arrays[field] as unknown[];
    const end = this.head + length;
    return end <= this.capacity
      ? array.slice(this.head, end)
      : array.slice(this.head).concat(array.slice(0, end - this.capacity));
  }

  private resize(capacity: number): void {
    for (const field of this.layout.fields) {
      const kept = this.inOrder(field, Math.min(capacity, this.capacity));
      this.arrays[field] = kept.concat(kept.slice(0, capacity - kept.length)).fill(0, this.size);
    }
    this.head = 0;
    this.capacity = capacity;
  }
}

/** Visits the first `count` rows, oldest first. The array of values has those in `reads`, and is used again for the next. */
export function visitColumns(
  columns: SavedRing['columns'],
  reads: readonly number[],
  count: number,
  firstTicket: number,
  visit: RowVisitor,
): void {
  const wanted = reads.filter((column) => column >= 0);
  const stored = wanted.map((column) => columns[fieldOf(column)]);
  const time = wanted.length < reads.length ? columns.time : undefined;
  const { memo } = columns;
  const values: unknown[] = [];
  for (let row = 0; row < count; row++) {
    // An index would have V8 box the numbers of each column, for good, once it had met one that holds anything else.
    for (let at = 0; at < wanted.length; at++) values[wanted[at] as number] = stored[at]?.at(row);
    visit(time?.at(row), values, firstTicket + row, memo?.at(row));
  }
}

export interface SavedBatch extends SavedRing {
  readonly shown: number;
  readonly collected: number;
  readonly origin: number | null;
}

/** The batch flushed last, if it is still needed, and after it the one being collected. */
export abstract class BatchRing extends Ring {
  /** How many of the rows belong to the batch flushed last. */
  declare shown: number;
  /** How many rows the open batch has, whether they are stored or have been aggregated already. */
  declare collected: number;
  /** A time that periods count from, if the first row set it. */
  declare origin: number | null;

  override isEmpty(): boolean {
    return this.size === 0 && this.collected === 0 && this.origin === null;
  }

  override save(): SavedBatch {
    return { ...super.save(), shown: this.shown, collected: this.collected, origin: this.origin };
  }

  override load(saved: SavedBatch): void {
    super.load(saved);
    this.shown = saved.shown;
    this.collected = saved.collected;
    this.origin = saved.origin;
  }
}
