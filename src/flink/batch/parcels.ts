import type { Batch } from '../../plan/relational/table-source.js';
import { BATCH_ROWS, concatenate, gather, slice, type Values } from '../../runtime/batch/batches.js';
import { decodeBatch, encodeBatch } from '../../runtime/batch/encoding.js';
import { keyMaker } from '../../runtime/batch/key-index.js';
import { sizeOfBatch } from '../../runtime/batch/memory.js';
import { messageOf, type Type } from '../../sdk/index.js';
import { hashPart, shardOfHash } from '../rows/hash.js';
import type { Context } from '../worker/task.js';
import { doubles } from '../worker/wire.js';
import { type Route, type Stage, shardsOf } from './stage.js';

/** A parcel starts with these, as doubles. */
export interface Head {
  /** Which of the receiver's inputs it is for. */
  readonly input: number;
  /** The count of its first row. */
  readonly first: number;
}
const HEAD = 16;
const MOST_WAITING_BYTES = 2 ** 23;

export interface FiledParcel extends Head {
  read(): Buffer;
}

export function headOf(parcel: Buffer): Head {
  return { input: parcel.readDoubleBE(), first: parcel.readDoubleBE(8) };
}

export interface Edge {
  readonly node: number;
  readonly input: number;
  readonly shards: number;
  readonly route: Route;
}

function typesOf({ columns, ranks }: Stage): Type[] {
  return [...[...columns, ...ranks.map(({ column }) => column)].map(({ type }) => type), 'double'];
}

export function edgesFrom(sender: Stage, stages: readonly Stage[], shards: number): Edge[] {
  return stages.flatMap((stage, node) =>
    stage.inputs.flatMap(({ from, route }, input) =>
      from === sender ? { node, input, route, shards: shardsOf(stage, shards) } : [],
    ),
  );
}

/** Counts a stage's rows, and sends them to the shards of the stages that read it. */
export class Sender {
  bytesSent = 0;
  private readonly types: readonly Type[];
  private readonly mostWaiting: number;
  /** Without this wait, each shuffle would cut the batches of the one before it smaller still. */
  private waiting: Batch[] = [];
  private rows = 0;
  private bytesWaiting = 0;
  private first = 0;

  constructor(
    private readonly context: Pick<Context<unknown>, 'send'>,
    private readonly stage: Stage,
    private readonly edges: readonly Edge[],
    /** The shard for the next batch that any may take. */
    private turn: number,
  ) {
    this.types = typesOf(stage);
    this.mostWaiting = BATCH_ROWS * (edges.some(({ route }) => route.kind === 'key') ? 8 : 1);
  }

  /** Until the next `flush`, the count of each batch's `first` row must follow on from the batch before. */
  send(batch: Batch, first: number): void {
    if (this.rows === 0) this.first = first;
    this.waiting.push(slice(batch, 0, batch.length));
    this.rows += batch.length;
    this.bytesWaiting += sizeOfBatch(batch);
    if (this.rows >= this.mostWaiting || this.bytesWaiting >= MOST_WAITING_BYTES) this.flush();
  }

  flush(): void {
    if (this.rows === 0) return;
    const { first } = this;
    const { length, columns } = concatenate(this.waiting, this.types.length - 1);
    [this.waiting, this.rows, this.bytesWaiting] = [[], 0, 0];
    const counts: number[] = [];
    for (let row = 0; row < length; row++) counts.push(first + row);
    const batch = { length, columns: [...columns, counts] };
    this.turn++;
    for (const { node, input, shards, route } of this.edges) {
      const head = doubles(input, first);
      if (route.kind === 'key') {
        for (const [shard, own] of this.rowsByShard(batch, route.keys, shards).entries())
          if (own.length > 0) this.post(node, shard, head, this.encode(gather(batch, own)));
        continue;
      }
      const bytes = this.encode(batch);
      for (const shard of route.kind === 'all' ? Array(shards).keys() : [this.turn % shards])
        this.post(node, shard, head, bytes);
    }
  }

  private post(node: number, shard: number, head: Buffer, rows: Uint8Array): void {
    this.bytesSent += rows.length;
    this.context.send(node, shard, head, rows);
  }

  private encode(batch: Batch): Uint8Array {
    try {
      return encodeBatch(batch, this.types);
    } catch (cause) {
      const what = this.stage.isPartial ? "An aggregate's state" : 'A row';
      throw new Error(`${what} cannot go to another task, because ${messageOf(cause)}`, { cause });
    }
  }

  private rowsByShard({ length, columns }: Batch, keys: readonly number[], shards: number): number[][] {
    const hashes = new Int32Array(length);
    for (const key of keys) {
      const [values, make] = [columns[key] as Values, keyMaker(this.types[key] as Type)];
      for (let row = 0; row < length; row++)
        hashes[row] = hashPart(hashes[row] as number, make ? make(values[row]) : values[row]);
    }
    const rows = Array.from({ length: shards }, (): number[] => []);
    for (let row = 0; row < length; row++) rows[shardOfHash(hashes[row] as number, shards)]?.push(row);
    return rows;
  }
}

/** The rows for one input among a shard's parcels, in the order of their counts. */
export function* batchesIn(parcels: readonly FiledParcel[], input: number, from: Stage): Generator<Batch> {
  const types = typesOf(from);
  const own = parcels.filter((parcel) => parcel.input === input);
  for (const parcel of own.sort((a, b) => a.first - b.first)) yield decodeBatch(parcel.read().subarray(HEAD), types);
}
