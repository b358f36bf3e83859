import type { Outgoing } from '../../sdk/index.js';

const BATCH_BYTES = 4 * 2 ** 20;
/** About what a waiting message takes beside its payload. */
const OVERHEAD = 256;

export interface Waiting extends Outgoing<Outgoing['options'], unknown> {
  isDone: boolean;
}

export interface Batch {
  readonly messages: Waiting[];
  bytes: number;
  /** True once it has been offered to the sink, after which it takes no more messages. */
  isSealed: boolean;
}

/** The messages that wait for one sink, in order and in batches. */
export class Outbox {
  readonly batches: Batch[] = [];
  bytes = 0;
  /** How many messages have ever been added, and how many of those have left. */
  given = 0;
  settled = 0;

  constructor(readonly batchSize: number) {}

  add(message: Waiting): void {
    let batch = this.batches.at(-1);
    if (!batch || batch.isSealed || batch.messages.length >= this.batchSize || batch.bytes >= BATCH_BYTES) {
      batch = { messages: [], bytes: 0, isSealed: false };
      this.batches.push(batch);
    }
    const { payload } = message;
    const size = OVERHEAD + (typeof payload === 'string' || payload instanceof Uint8Array ? payload.length : 0);
    batch.messages.push(message);
    batch.bytes += size;
    this.bytes += size;
    this.given++;
  }

  /** Takes a batch off the front, and counts it as settled once `finish` has seen it. */
  settle(batch: Batch, finish: (message: Waiting) => void): void {
    if (this.batches[0] !== batch) return;
    this.batches.shift();
    for (const message of batch.messages) finish(message);
    this.bytes -= batch.bytes;
    this.settled += batch.messages.length;
  }

  waiting(): Waiting[] {
    return this.batches.flatMap(({ messages }) => messages.filter(({ isDone }) => !isDone));
  }

  /** Takes back all that waits, as if it had never been added. */
  withdraw(): Waiting[] {
    const waiting = this.waiting();
    this.batches.length = 0;
    this.bytes = 0;
    this.given -= waiting.length;
    return waiting;
  }
}
