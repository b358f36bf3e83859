import { decodeBatch, encodeBatch } from '../../runtime/batch/encoding.js';
import { isNumeric, type Type } from '../../sdk/index.js';
import type { Stamp } from './stamp.js';

/** For each row: its stamp's time, order and tie, and the event's own timestamp or NaN. */
export const STAMP_WIDTH = 4;
/** In place of an input: rows with no values, which only move the clock. */
export const TICKS = -1;

/** Rows of one stream for one shard, in runs that are each in order. */
export interface Frame {
  /** Which of the receiver's inputs they are for. */
  readonly input: number;
  /** For each run, its sender and its first row. */
  readonly runs: Float64Array;
  readonly stamps: Float64Array;
  readonly columns: readonly ArrayLike<unknown>[];
}

/** The input, and how many numbers there are in `runs` and in `stamps`. */
const HEAD = 3;

const FIRST_CAPACITY = 16;

function doubled(numbers: Float64Array): Float64Array {
  const larger = new Float64Array(2 * numbers.length);
  larger.set(numbers);
  return larger;
}

/** Keeps numbers unboxed for as long as it has had nothing else, so the collector need not move them. */
class Column {
  private numbers: Float64Array = new Float64Array(FIRST_CAPACITY);
  private values: unknown[] | undefined = undefined;

  set(row: number, value: unknown): void {
    if (this.values === undefined && typeof value === 'number') {
      if (row === this.numbers.length) this.numbers = doubled(this.numbers);
      this.numbers[row] = value;
    } else {
      this.values ??= Array.from(this.numbers.subarray(0, row));
      this.values.push(value);
    }
  }

  take(length: number, type: Type): ArrayLike<unknown> {
    const { values } = this;
    this.values = undefined;
    const numbers = this.numbers.subarray(0, length);
    return values ?? (isNumeric(type) ? numbers : Array.from(numbers));
  }
}

export class FrameBuilder {
  length = 0;
  private runs: number[] = [];
  private stamps: Float64Array = new Float64Array(FIRST_CAPACITY * STAMP_WIDTH);
  private readonly columns: readonly Column[];
  private sender = -1;

  constructor(
    private readonly input: number,
    private readonly types: readonly Type[],
  ) {
    this.columns = types.map(() => new Column());
  }

  add(sender: number, stamp: Stamp, timestamp: number, values: readonly unknown[]): void {
    if (sender !== this.sender) this.runs.push(sender, this.length);
    this.sender = sender;
    const row = this.length++;
    const at = STAMP_WIDTH * row;
    if (at === this.stamps.length) this.stamps = doubled(this.stamps);
    const { stamps, columns } = this;
    stamps[at] = stamp.time;
    stamps[at + 1] = stamp.order;
    stamps[at + 2] = stamp.tie;
    stamps[at + 3] = timestamp;
    for (let index = 0; index < columns.length; index++) columns[index]?.set(row, values[index]);
  }

  /** The frame's bytes. The builder is then empty. */
  take(): Uint8Array[] {
    const { input, runs, length, types } = this;
    const stamps = this.stamps.subarray(0, STAMP_WIDTH * length);
    const numbers = new Float64Array(HEAD + runs.length + stamps.length);
    numbers.set([input, runs.length, stamps.length, ...runs]);
    numbers.set(stamps, HEAD + runs.length);
    const columns = this.columns.map((column, index) => column.take(length, types[index] as Type));
    this.length = 0;
    this.sender = -1;
    this.runs = [];
    return [new Uint8Array(numbers.buffer), encodeBatch({ length, columns }, types)];
  }
}

export function decodeFrame(bytes: Uint8Array, typesOf: (input: number) => readonly Type[]): Frame {
  const numbers = (count: number): Float64Array =>
    new Float64Array(bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + 8 * count));
  const [input = 0, runs = 0, stamps = 0] = numbers(HEAD);
  const all = numbers(HEAD + runs + stamps);
  return {
    input,
    runs: all.subarray(HEAD, HEAD + runs),
    stamps: all.subarray(HEAD + runs),
    columns: decodeBatch(bytes.subarray(all.byteLength), typesOf(input)).columns,
  };
}
