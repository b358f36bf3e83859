import { deserialize, serialize } from 'node:v8';
import { codecFor } from '../../pipeline/saved-state.js';
import { pack, unpack } from '../../runtime/packing.js';
import { doubles } from '../worker/wire.js';

const RECORDS = codecFor({});

/** The reader numbers its blocks of records from 1, and what comes of a block keeps its number. A watermark is one too. */
export function encodeBlock(number: number, items: readonly unknown[]): Uint8Array[] {
  return [doubles(number), serialize(pack(items, RECORDS))];
}

export function numberOfBlock(bytes: Buffer): number {
  return bytes.readDoubleBE();
}

export function itemsOfBlock<Item>(bytes: Buffer): Item[] {
  return unpack(deserialize(bytes.subarray(8)), RECORDS) as Item[];
}
