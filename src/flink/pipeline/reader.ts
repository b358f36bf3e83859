import type { PipelineRecord, Value } from '../../library/el/record/index.js';
import { messageOf } from '../../sdk/index.js';
import type { Context, SplitContext } from '../worker/task.js';
import { encodeBlock } from './blocks.js';
import type { Entrance } from './ends.js';
import { PROCESSOR } from './layout.js';

/** A record or a rejection. JSON travels as its text, which is quicker to parse than its value is to copy. */
export type Arrival = readonly [file: string | undefined, line: number | undefined, ...rest: Read | Rejected];
type Read = [
  isRead: true,
  json: string | undefined,
  value: Value,
  id: string,
  attributes: PipelineRecord['attributes'],
  decimalCommas: PipelineRecord['decimalCommas'],
];
type Rejected = [isRead: false, message: string, input: unknown];

export function entranceTo(add: (arrival: Arrival) => void): Entrance {
  return {
    send: ({ value, id, attributes, decimalCommas }, file, line, json) =>
      add([file, line, true, json, json === undefined ? value : null, id, attributes, decimalCommas]),
    reject: (error, input, file, line) => add([file, line, false, messageOf(error), input]),
  };
}

/** Gives blocks to the processor's shards in turn. */
export class Dealer {
  private readonly shards: number;

  constructor(
    private readonly context: Context<unknown>,
    private turn: number,
  ) {
    this.shards = (context.job.nodes[PROCESSOR] as { shards: number }).shards;
  }

  deal(number: number, block: readonly Arrival[]): void {
    this.context.send(PROCESSOR, this.turn++ % this.shards, ...encodeBlock(number, block));
  }
}

/** Deals out blocks of `size` records. After a restore, those up to the checkpoint are passed over. */
export async function dealRecords(
  context: SplitContext<unknown>,
  size: number,
  read: (into: Entrance) => Promise<void>,
): Promise<void> {
  const dealer = new Dealer(context, 0);
  let count = 0;
  let block: Arrival[] = [];
  const send = (): void => {
    const number = Math.ceil(count / size);
    dealer.deal(number, block);
    context.endRound(count, number);
    block = [];
  };
  const add = (arrival: Arrival): void => {
    if (++count <= context.position) return;
    block.push(arrival);
    if (count % size === 0) send();
  };
  await read(entranceTo(add));
  if (count < context.position)
    throw new Error('The input has fewer records than had been read at the last checkpoint');
  if (block.length > 0) send();
}
