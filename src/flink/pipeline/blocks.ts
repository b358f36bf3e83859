import { deserialize, serialize } from 'node:v8';
import { codecFor } from '../../pipeline/saved-state.js';
import { pack, unpack } from '../../runtime/state/packing.js';
import type { Payload } from '../../sdk/index.js';
import { doubles } from '../worker/wire.js';

const RECORDS = codecFor({});

/**
 * Blocks of a file's records are numbered from 1, and those of a topic by their time of arrival. What comes of a block
 * keeps its number. A watermark is one too.
 */
export function encodeBlock(number: number, items: readonly unknown[]): Uint8Array[] {
  return [doubles(number), serialize(pack(items, RECORDS))];
}

/** A sink's messages travel as the bytes that it is to get. */
export function blockOfMessages(number: number, messages: readonly Payload[]): Uint8Array[] {
  return [
    doubles(number),
    Buffer.concat(messages.map((each) => (typeof each === 'string' ? Buffer.from(each) : each))),
  ];
}

export function numberOfBlock(bytes: Buffer): number {
  return bytes.readDoubleBE();
}

export function contentsOfBlock(bytes: Buffer): Buffer {
  return bytes.subarray(8);
}

export function itemsOfBlock<Item>(bytes: Buffer): Item[] {
  return unpack(deserialize(contentsOfBlock(bytes)), RECORDS) as Item[];
}

/** Takes out the blocks that nothing can come before any more, in order. Those of one number stay as they came. */
export function takeReady(blocks: Buffer[], watermark: number): Buffer[] {
  blocks.sort((a, b) => numberOfBlock(a) - numberOfBlock(b));
  return blocks.splice(0, blocks.findLastIndex((block) => numberOfBlock(block) <= watermark) + 1);
}
