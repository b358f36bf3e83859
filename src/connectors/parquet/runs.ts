// hyparquet's decoder of this encoding believes any run's length, so one wrong byte can exhaust memory.
import { readVarInt } from 'hyparquet/src/thrift.js';
import type { DataReader } from 'hyparquet/src/types.js';

/** Some writers round their last run up to a whole group. */
const GROUP = 8;

export function readerOf(bytes: Uint8Array): DataReader {
  return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
}

/** Decodes levels, booleans or places in a dictionary: runs that either repeat one number or pack many. */
export function readRuns(bytes: Uint8Array, width: number, count: number, greatest: number): Uint32Array {
  if (width > 32) throw new Error(`a page has numbers of ${width} bits`);
  const numbers = new Uint32Array(count);
  const reader = readerOf(bytes);
  for (let at = 0; at < count && width > 0; ) {
    const header = readVarInt(reader);
    const isPacked = (header & 1) === 1;
    const length = (header >>> 1) * (isPacked ? GROUP : 1);
    const end = Math.min(at + length, count);
    if (!isPacked && at + length >= count + GROUP) throw new Error(`a page of ${count} values has a run of ${length}`);
    const stored = isPacked ? end - at : 1;
    if (reader.offset + (stored * width) / 8 > bytes.length) throw new Error('a page ends in the middle of a run');
    const found = unpack(bytes, reader.offset, width, numbers, at, at + stored);
    if (found > greatest) throw new Error(`a page has the code ${found}, where the greatest is ${greatest}`);
    if (!isPacked) numbers.fill(numbers[at] as number, at, end);
    reader.offset += isPacked ? (length * width) / 8 : Math.ceil(width / 8);
    at = end;
  }
  return numbers;
}

/** The lowest bits come first. Gives the greatest of the numbers. */
function unpack(bytes: Uint8Array, offset: number, width: number, into: Uint32Array, from: number, to: number): number {
  const mask = -1 >>> (32 - width);
  let greatest = 0;
  for (let at = from, byte = offset, used = 0; at < to; at++) {
    let bits = (bytes[byte] as number) >>> used;
    for (let known = 8 - used, next = byte + 1; known < width; known += 8) bits |= (bytes[next++] as number) << known;
    const number = (bits & mask) >>> 0;
    into[at] = number;
    if (number > greatest) greatest = number;
    byte += (used + width) >> 3;
    used = (used + width) & 7;
  }
  return greatest;
}
