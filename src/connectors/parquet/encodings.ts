import type { DecodedArray, Encoding, ParquetType, SchemaElement } from 'hyparquet';
import { alpDecode } from 'hyparquet/src/alp.js';
import { deltaBinaryUnpack, deltaByteArray, deltaLengthByteArray } from 'hyparquet/src/delta.js';
import { byteStreamSplit } from 'hyparquet/src/encoding.js';
import { readPlain } from 'hyparquet/src/plain.js';
import type { DataReader } from 'hyparquet/src/types.js';
import { readerOf, readRuns } from './runs.js';

/** The values of a page that spells them out, as opposed to one that points into a dictionary. */
export function decodeValues(bytes: Uint8Array, encoding: Encoding, count: number, leaf: SchemaElement): DecodedArray {
  if (count === 0) return [];
  const reader = encoding?.startsWith('DELTA') ? new ForwardReader(bytes) : readerOf(bytes);
  const type = leaf.type as ParquetType;
  switch (encoding) {
    case 'PLAIN':
      return withinPage(reader, readPlain(reader, type, count, leaf.type_length));
    case 'RLE':
      return booleansOf(readRuns(bytes.subarray(4), 1, count, 1));
    case 'BYTE_STREAM_SPLIT':
      return byteStreamSplit(reader, count, type, leaf.type_length);
    case 'ALP':
      return alpDecode(reader, count, type);
    case 'DELTA_BINARY_PACKED':
      return filled(deltaBinaryUnpack, reader, type === 'INT32' ? new Int32Array(count) : new BigInt64Array(count));
    case 'DELTA_LENGTH_BYTE_ARRAY':
      return withinPage(reader, filled(deltaLengthByteArray, reader, new Array<Uint8Array>(count)));
    case 'DELTA_BYTE_ARRAY':
      checkPrefixes(new ForwardReader(bytes), count);
      return filled(deltaByteArray, reader, new Array<Uint8Array>(count));
    default:
      throw new Error('a page has an unknown encoding');
  }
}

/** A negative size would send the decoder of deltas back over the same bytes for ever. */
class ForwardReader implements DataReader {
  readonly view: DataView;
  private position = 0;

  constructor(bytes: Uint8Array) {
    this.view = readerOf(bytes).view;
  }

  get offset(): number {
    return this.position;
  }

  set offset(next: number) {
    if (!(next >= this.position)) throw new Error('a page has a block of a negative size');
    this.position = next;
  }
}

function filled<T extends DecodedArray>(
  decode: (reader: DataReader, count: number, output: T) => void,
  reader: DataReader,
  output: T,
): T {
  decode(reader, output.length, output);
  return output;
}

function booleansOf(bits: Uint32Array): boolean[] {
  const values = new Array<boolean>(bits.length);
  for (let at = 0; at < bits.length; at++) values[at] = bits[at] === 1;
  return values;
}

/** The library takes values from the buffer under the page, which may go on after it. */
function withinPage(reader: DataReader, values: DecodedArray): DecodedArray {
  if (reader.offset > reader.view.byteLength) throw new Error('a page ends before its values do');
  return values;
}

/** Each value is a prefix of the one before it and some new bytes. The library makes room for whatever they claim. */
function checkPrefixes(reader: DataReader, count: number): void {
  const prefixes = filled(deltaBinaryUnpack, reader, new Int32Array(count));
  const suffixes = filled(deltaBinaryUnpack, reader, new Int32Array(count));
  let previous = 0;
  for (const [at, prefix] of prefixes.entries()) {
    if (prefix < 0 || prefix > previous) throw new Error(`a value repeats ${prefix} bytes of one that has ${previous}`);
    previous = prefix + (suffixes[at] as number);
    reader.offset += suffixes[at] as number;
  }
  withinPage(reader, suffixes);
}
