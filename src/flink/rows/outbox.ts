import type { Type } from '../../sdk/index.js';
import type { Context } from '../worker/task.js';
import { FrameBuilder } from './frame.js';
import type { Stamp } from './stamp.js';

export const EVERY_SHARD = -1;
export const MOST_SHARDS = 2 ** 15;

/** Gives a row's shard, or `EVERY_SHARD`. `from` is the sender's own. */
export type Router = (values: readonly unknown[], stamp: Stamp, from: number) => number;

export interface Destination {
  readonly node: number;
  readonly input: number;
  readonly shards: number;
  readonly types: readonly Type[];
}

/** A frame is sent early at this many rows, so that one event with a flood of rows does not fill the memory. */
const MOST_ROWS = 8192;

/** Collects the rows of one stream for one node. */
export class Outbox {
  private readonly builders: readonly FrameBuilder[];

  constructor(
    private readonly context: Pick<Context<unknown>, 'node' | 'send'>,
    private readonly to: Destination,
    private readonly route: Router,
  ) {
    this.builders = Array.from({ length: to.shards }, () => new FrameBuilder(to.input, to.types));
  }

  add(from: number, stamp: Stamp, timestamp: number, values: readonly unknown[]): void {
    const sender = this.context.node * MOST_SHARDS + from;
    const shard = this.route(values, stamp, from);
    const last = shard === EVERY_SHARD ? this.builders.length - 1 : shard;
    for (let each = shard === EVERY_SHARD ? 0 : shard; each <= last; each++) {
      const builder = this.builders[each] as FrameBuilder;
      builder.add(sender, stamp, timestamp, values);
      if (builder.length === MOST_ROWS) this.context.send(this.to.node, each, ...builder.take());
    }
  }

  flush(): void {
    for (const [shard, builder] of this.builders.entries()) {
      if (builder.length > 0) this.context.send(this.to.node, shard, ...builder.take());
    }
  }
}
