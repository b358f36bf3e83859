import type { PipelineRecord, Value } from '../../library/el/record/index.js';
import type { Intake } from '../../pipeline/io/intake.js';
import { messageOf } from '../../sdk/index.js';
import type { SplitContext } from '../worker/task.js';
import { encodeBlock } from './blocks.js';
import { PROCESSOR } from './layout.js';

/** A record or a rejection. JSON travels as its text, which is quicker to parse than its value is to copy. */
export type Arrival = readonly [file: string | undefined, line: number | undefined, ...rest: Read | Rejected];
type Read = [
  isRead: true,
  json: string | undefined,
  value: Value,
  id: string,
  attributes: PipelineRecord['attributes'],
];
type Rejected = [isRead: false, message: string, input: unknown];

/** Deals blocks of `size` records to the shards in turn. After a restore, those up to the checkpoint are passed over. */
export async function dealRecords(
  context: SplitContext<unknown>,
  intake: Intake,
  shards: number,
  size: number,
): Promise<void> {
  let count = 0;
  let block: Arrival[] = [];
  const send = (): void => {
    const number = Math.ceil(count / size);
    context.send(PROCESSOR, number % shards, ...encodeBlock(number, block));
    context.endRound(count, number);
    block = [];
  };
  const add = (arrival: Arrival): void => {
    if (++count <= context.position) return;
    block.push(arrival);
    if (count % size === 0) send();
  };
  await intake.run(new AbortController().signal, async () => {}, Number.POSITIVE_INFINITY, {
    send: ({ value, id, attributes }, file, line, json) =>
      add([file, line, true, json, json === undefined ? value : null, id, attributes]),
    reject: (error, input, file, line) => add([file, line, false, messageOf(error), input]),
  });
  if (count < context.position)
    throw new Error('The input has fewer records than had been read at the last checkpoint');
  if (block.length > 0) send();
}
