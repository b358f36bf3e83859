import { readSync, writevSync } from 'node:fs';

/**
 * A message is its type's number, its body's length in four bytes, and its body. Numbers in bodies are big-endian.
 * The operator sends RESTORE, ADDITION and PARCEL unanswered. The worker answers each other request with parcels and
 * states, and then DONE; or with FAIL, which ends the job.
 *
 * | Type         | To a worker                          | From a worker                                      |
 * |--------------|--------------------------------------|----------------------------------------------------|
 * | `restore`    | a `state` that is kept               |                                                    |
 * | `open`       | JSON: which node, and which part     |                                                    |
 * | `parcel`     | node and shard as int32, then bytes  | the same                                           |
 * | `advance`    | the watermark, as a double           | of a file source: its position and its watermark   |
 * | `checkpoint` | nothing                              |                                                    |
 * | `end`        | nothing                              |                                                    |
 * | `state`      |                                      | laid out as a parcel                               |
 * | `addition`   | one that is kept, after `open`       | the same, to be kept after the shard's last state  |
 * | `fail`       |                                      | a message                                          |
 * | `read`       |                                      | start and length (-1 for the size), then a path    |
 * | `bytes`      | the answer to `read`                 |                                                    |
 */
const TYPES = [
  'restore',
  'open',
  'parcel',
  'advance',
  'checkpoint',
  'end',
  'state',
  'addition',
  'done',
  'fail',
  'read',
  'bytes',
] as const;
export type MessageType = (typeof TYPES)[number];

export interface Message {
  readonly type: MessageType;
  readonly body: Buffer;
}

const HEAD = 5;
const [INPUT, OUTPUT] = [0, 1];

/** Waits for the next message. There is none once the operator has gone. */
export function receive(): Message | undefined {
  const head = readExactly(HEAD);
  const body = head && readExactly(head.readUInt32BE(1));
  return head && body && { type: TYPES[head.readUInt8(0)] as MessageType, body };
}

export function send(type: MessageType, ...parts: readonly Uint8Array[]): void {
  const head = Buffer.allocUnsafe(HEAD);
  head.writeUInt8(TYPES.indexOf(type));
  head.writeUInt32BE(
    parts.reduce((sum, { length }) => sum + length, 0),
    1,
  );
  // The descriptor blocks, so this returns when all is written.
  writevSync(OUTPUT, [head, ...parts]);
}

function readExactly(length: number): Buffer | undefined {
  const bytes = Buffer.allocUnsafe(length);
  for (let filled = 0; filled < length; ) {
    const count = readSync(INPUT, bytes, filled, length - filled, null);
    if (count === 0) return undefined;
    filled += count;
  }
  return bytes;
}

export function address(node: number, shard: number): Buffer {
  const bytes = Buffer.allocUnsafe(8);
  bytes.writeInt32BE(node);
  bytes.writeInt32BE(shard, 4);
  return bytes;
}

export function openParcel(body: Buffer): [shard: number, bytes: Buffer] {
  return [body.readInt32BE(4), body.subarray(8)];
}

export function doubles(...values: readonly number[]): Buffer {
  const bytes = Buffer.allocUnsafe(8 * values.length);
  for (const [index, value] of values.entries()) bytes.writeDoubleBE(value, 8 * index);
  return bytes;
}
