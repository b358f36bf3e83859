import { Heap } from '../../runtime/collections/heap.js';
import type { Type } from '../../sdk/index.js';
import { decodeFrame, type Frame, STAMP_WIDTH } from './frame.js';
import type { Stamp } from './stamp.js';

/** The frames that are not used up, each with the next row of each of its runs. */
export type SavedInbox = (readonly [bytes: Uint8Array, rows: number[]])[];

/** The first row of a run that has not been taken. */
export class Cursor implements Stamp {
  position = -1;
  time = 0.5;
  order = 0.5;
  tie = 0.5;
  readonly input: number;

  constructor(
    private readonly frame: Frame,
    readonly sender: number,
    readonly arrival: number,
    public row: number,
    readonly end: number,
  ) {
    this.input = frame.input;
    if (row < end) this.load();
  }

  get timestamp(): number | undefined {
    const timestamp = this.frame.stamps[STAMP_WIDTH * this.row + 3];
    return Number.isNaN(timestamp) ? undefined : timestamp;
  }

  /** Fills an array that is as long as the row. */
  read(values: unknown[]): unknown[] {
    const { columns } = this.frame;
    for (let index = 0; index < columns.length; index++) values[index] = columns[index]?.[this.row];
    return values;
  }

  load(): void {
    const { stamps } = this.frame;
    const at = STAMP_WIDTH * this.row;
    this.time = stamps[at] as number;
    this.order = stamps[at + 1] as number;
    this.tie = stamps[at + 2] as number;
  }
}

function precedes(a: Cursor, b: Cursor): boolean {
  if (a.time !== b.time) return a.time < b.time;
  if (a.order !== b.order) return a.order < b.order;
  if (a.tie !== b.tie) return a.tie < b.tie;
  return a.sender !== b.sender ? a.sender < b.sender : a.arrival < b.arrival;
}

/** Merges the rows of all senders to one shard, as far as a watermark allows. */
export class Inbox {
  private readonly cursors = new Heap<Cursor>(precedes);
  private frames: { readonly bytes: Uint8Array; readonly cursors: Cursor[] }[] = [];
  private arrivals = 0;

  constructor(
    private readonly typesOf: (input: number) => readonly Type[],
    saved: SavedInbox = [],
  ) {
    for (const [bytes, rows] of saved) this.add(bytes, rows);
  }

  add(bytes: Uint8Array, rows?: readonly number[]): void {
    const frame = decodeFrame(bytes, this.typesOf);
    const { runs, stamps } = frame;
    const cursors: Cursor[] = [];
    for (let at = 0; at < runs.length; at += 2) {
      const row = rows?.[at / 2] ?? (runs[at + 1] as number);
      const cursor = new Cursor(
        frame,
        runs[at] as number,
        this.arrivals++,
        row,
        runs[at + 3] ?? stamps.length / STAMP_WIDTH,
      );
      cursors.push(cursor);
      if (row < cursor.end) this.cursors.add(cursor);
    }
    this.frames.push({ bytes, cursors });
  }

  /** The next row, if nothing can come before it any more. It stays the next until `step`. */
  peek(watermark: number): Cursor | undefined {
    const { first } = this.cursors;
    return first !== undefined && first.order <= watermark ? first : undefined;
  }

  step(cursor: Cursor): void {
    if (++cursor.row === cursor.end) this.cursors.remove(cursor);
    else {
      cursor.load();
      this.cursors.update(cursor);
    }
  }

  /** Lets go of the frames that are used up. */
  tidy(): void {
    this.frames = this.frames.filter(({ cursors }) => cursors.some(({ row, end }) => row < end));
  }

  save(): SavedInbox {
    return this.frames.map(({ bytes, cursors }) => [bytes, cursors.map(({ row }) => row)]);
  }
}
