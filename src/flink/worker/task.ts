import type { Awaitable, SeekableFile } from '../../sdk/index.js';
import type { Job } from '../job.js';

export interface Context<Work> {
  readonly job: Job<Work>;
  /** The position of this worker's node in the job. */
  readonly node: number;
  /** Sends the parts, as one parcel, to a shard of one of the nodes in this node's `to`. */
  send(node: number, shard: number, ...parts: readonly Uint8Array[]): void;
  /** Sends bytes to this node's own sink. */
  write(...parts: readonly Uint8Array[]): void;
  /** Sends error records, each a line of JSON. */
  report(lines: string): void;
}

export interface TaskContext<Work> extends Context<Work> {
  /** Which of the node's workers this is. */
  readonly task: number;
  /** The shards that it has, each with its saved state, if any. A node with a source has none. */
  readonly shards: ReadonlyMap<number, Buffer | undefined>;
}

/**
 * What a worker does with parcels. Those of one sender come in order. If a method throws, the job ends with that message.
 * If the worker dies, Flink goes back to the last checkpoint.
 */
export interface Task {
  /** Takes back an addition to a shard's restored state. They come in order, and before all else. */
  recall?(shard: number, addition: Buffer): void;
  receive(shard: number, bytes: Buffer): Awaitable<void>;
  /** Every sender has passed the watermark, which may be the last one again. It is also called every few megabytes. */
  advance(watermark: number): Awaitable<void>;
  /**
   * Gives the shards' states, or additions to those that they last gave. Whatever has been received must be in them, or
   * have been sent on. A shard that is left out keeps its state.
   */
  checkpoint(): Awaitable<Iterable<readonly [shard: number, state: Uint8Array, isAddition?: boolean]>>;
  /** All input has come. A checkpoint follows; if the job is restored from that, this may be called again. */
  end(): Awaitable<void>;
  close?(): Awaitable<void>;
}

export interface SplitContext<Work> extends Context<Work> {
  /** The position of the split in its source. */
  readonly split: number;
  /** That of the last round before the checkpoint that is being restored, or 0. */
  readonly position: number;
  /** A file, through Flink's file systems. */
  open(path: string): SeekableFile;
  /** What has been sent since the last round enters Flink, all or none of it. `position` is a whole number. */
  endRound(position: number, watermark: number): void;
}

/** The module of a kind of node. One that has a file source exports `readSplit`, and any other `openTask`. */
export type Kind =
  | { openTask(context: TaskContext<never>): Awaitable<Task> }
  | { readSplit(context: SplitContext<never>): Promise<void> };
