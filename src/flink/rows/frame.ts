import { decodeBatch, encodeBatch } from '../../runtime/batch/encoding.js';
import type { Type } from '../../sdk/index.js';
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

export class FrameBuilder {
  length = 0;
  private runs: number[] = [];
  private stamps = new Float64Array(16 * STAMP_WIDTH);
  private columns: unknown[][];
  private sender = -1;

  constructor(
    private readonly input: number,
    private readonly types: readonly Type[],
  ) {
    this.columns = types.map(() => []);
  }

  add(sender: number, stamp: Stamp, timestamp: number, values: readonly unknown[]): void {
    if (sender !== this.sender) this.runs.push(sender, this.length);
    this.sender = sender;
    const at = STAMP_WIDTH * this.length++;
    if (at === this.stamps.length) this.grow();
    const { stamps, columns } = this;
    stamps[at] = stamp.time;
    stamps[at + 1] = stamp.order;
    stamps[at + 2] = stamp.tie;
    stamps[at + 3] = timestamp;
    for (let index = 0; index < columns.length; index++) columns[index]?.push(values[index]);
  }

  /** The frame's bytes. The builder is then empty. */
  take(): Uint8Array[] {
    const { input, runs, length, columns, types } = this;
    const stamps = this.stamps.subarray(0, STAMP_WIDTH * length);
    const numbers = new Float64Array(HEAD + runs.length + stamps.length);
    numbers.set([input, runs.length, stamps.length, ...runs]);
    numbers.set(stamps, HEAD + runs.length);
    this.length = 0;
    this.sender = -1;
    this.runs = [];
    this.columns = types.map(() => []);
    return [new Uint8Array(numbers.buffer), encodeBatch({ length, columns }, types)];
  }

  private grow(): void {
    const stamps = new Float64Array(2 * this.stamps.length);
    stamps.set(this.stamps);
    this.stamps = stamps;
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
