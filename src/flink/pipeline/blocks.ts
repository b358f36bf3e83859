import { deserialize, serialize } from 'node:v8';
import { codecFor } from '../../pipeline/saved-state.js';
import { pack, unpack } from '../../runtime/packing.js';
import { doubles } from '../worker/wire.js';

const RECORDS = codecFor({});

/** The reader numbers its blocks of records from 1, and what comes of a block keeps its number. A watermark is one too. */
export function encodeBlock(number: number, items: readonly unknown[]): Uint8Array[] {
  return [doubles(number), encodeRecords(items)];
}

export function numberOfBlock(bytes: Buffer): number {
  return bytes.readDoubleBE();
}

export function itemsOfBlock<Item>(bytes: Buffer): Item[] {
  return decodeRecords(bytes.subarray(8));
}

/** Plain data, with records and their values anywhere in it. */
export function encodeRecords(data: unknown): Uint8Array {
  return serialize(pack(data, RECORDS));
}

export function decodeRecords<Data>(bytes: Uint8Array): Data {
  return unpack(deserialize(bytes), RECORDS) as Data;
}
