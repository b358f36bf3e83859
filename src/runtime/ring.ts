import { denseList } from './state/dense.js';
import { needsNoPacking, pack } from './state/packing.js';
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
  /** Those of the fields that may hold what a snapshot has to pack or refuse. */
  readonly complex: readonly RingField[];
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

/** Where rows lie in a ring's arrays. A snapshot has neither `head` nor `capacity`: its rows fill them, oldest first. */
interface Slots {
  readonly size: number;
  readonly firstTicket: number;
  readonly head?: number;
  readonly capacity?: number;
}

export interface SavedRing extends Slots {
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
    visitColumns(this.arrays, this, reads, visit);
  }

  /** The heir gets the arrays themselves, which it does not write to before it has taken over. */
  handOver(): SavedRing {
    const { head, capacity } = this;
    const saved = this.saveWith((field) => this.arrays[field] as unknown[]);
    Object.assign(saved, { head, capacity });
    return this.layout.memo?.loadsUnsaved ? saved : this.saveMemos(saved);
  }

  measure(): { rows: number } {
    return { rows: this.size };
  }

  isEmpty(): boolean {
    return this.size === 0;
  }

  save(): SavedRing {
    return this.saveMemos(this.saveWith((field) => this.inOrder(field, this.size)));
  }

  pack(): unknown {
    const saved = this.save();
    return this.layout.complex.every((field) => needsNoPacking(saved.columns[field])) ? saved : pack(saved);
  }

  private saveMemos(saved: SavedRing): SavedRing {
    const { memo } = this.layout;
    if (memo) saved.columns.memo = mapMemos(saved.columns.memo ?? [], saved, (each) => memo.save(each));
    return saved;
  }

  protected saveWith(columnOf: (field: RingField) => unknown[]): SavedRing {
    const columns = {} as Arrays;
    for (const field of this.layout.fields) columns[field] = columnOf(field);
    return { size: this.size, firstTicket: this.firstTicket, columns, timer: this.timer?.save() ?? null };
  }

  load(saved: SavedRing): void {
    const { fields, spare, memo } = this.layout;
    const { size, head = 0, capacity = size } = saved;
    for (const field of size > 0 ? fields : []) {
      const column = saved.columns[field] ?? (spare.includes(field) && new Array(capacity).fill(undefined));
      if (!column) throw new Error('its window did not keep an attribute that is now needed');
      this.arrays[field] = field === 'memo' ? mapMemos(column, saved, (each) => memo?.load(each, this.owner)) : column;
    }
    if (size > 0) {
      this.head = head;
      this.capacity = capacity;
    }
    this.size = size;
    this.firstTicket = saved.firstTicket;
    this.timer?.load(saved.timer);
  }

  dispose(): void {
    this.timer?.cancel();
  }

  private get arrays(): Arrays {
    return this as unknown as Arrays;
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

/** Lays out a cell for each row, oldest first, as the other columns are. It uses up `cells`. */
export function inSlots(cells: unknown[], { size, head = 0, capacity = size }: Slots): unknown[] {
  while (cells.length < capacity) cells.push(0);
  return head === 0 ? cells.slice() : cells.slice(capacity - head).concat(cells.slice(0, capacity - head));
}

function mapMemos(memos: readonly unknown[], slots: Slots, convert: (memo: never) => unknown): unknown[] {
  const { size, head = 0, capacity = size } = slots;
  const made = denseList(capacity);
  for (let row = 0, slot = head; row < size; row++, slot = slot + 1 < capacity ? slot + 1 : 0)
    if (memos[slot] !== null) made[slot] = convert(memos[slot] as never);
  return made;
}

/** Visits the rows, oldest first. The array of values has those in `reads`, and is used again for the next. */
export function visitColumns(
  columns: SavedRing['columns'],
  slots: Slots,
  reads: readonly number[],
  visit: RowVisitor,
): void {
  const stored = reads.map((column) => columns[fieldOf(column)]);
  const time = reads.includes(-1) ? columns.time : undefined;
  const { memo } = columns;
  const { size, firstTicket, head = 0, capacity = size } = slots;
  const values: unknown[] = [undefined];
  for (let row = 0, slot = head; row < size; row++, slot = slot + 1 < capacity ? slot + 1 : 0) {
    for (let at = 0; at < reads.length; at++) {
      const column = reads[at] as number;
      // An index would have V8 box the numbers of every column, for good, once it had met one that holds anything else.
      if (column >= 0) values[column] = stored[at]?.at(slot);
    }
    visit(time?.at(slot), values, firstTicket + row, memo?.at(slot));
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

  protected override saveWith(columnOf: (field: RingField) => unknown[]): SavedBatch {
    return { ...super.saveWith(columnOf), shown: this.shown, collected: this.collected, origin: this.origin };
  }

  override load(saved: SavedBatch): void {
    super.load(saved);
    this.shown = saved.shown;
    this.collected = saved.collected;
    this.origin = saved.origin;
  }
}
