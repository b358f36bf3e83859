import { crc32 } from 'node:zlib';
import type { ColumnMetaData, DecodedArray, PageHeader, SchemaTree } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { decompressPage } from 'hyparquet/src/datapage.js';
import { getMaxDefinitionLevel, getMaxRepetitionLevel } from 'hyparquet/src/schema.js';
import { DECOMPRESSORS } from './codecs.js';
import { decodeValues } from './encodings.js';
import { readerOf, readRuns } from './runs.js';
import { checkStruct } from './thrift.js';

export type Values = ArrayLike<unknown>;

/** What one row group holds of one leaf of the schema. */
export interface Chunk {
  readonly bytes: Uint8Array;
  readonly metadata: ColumnMetaData;
  /** From the root to the leaf. */
  readonly schemaPath: SchemaTree[];
}

export interface Page {
  /** Nulls are left out. */
  readonly values: Values;
  /** Either kind of level is empty where the schema has no use for it. */
  readonly repetitions: Uint32Array;
  readonly definitions: Uint32Array;
}

const NO_LEVELS = new Uint32Array(0);

/**
 * The data pages of a chunk. No count in a page is believed beyond what the footer says of the whole chunk.
 * @param convert Gets a dictionary's entries once, and not once for each row.
 */
export function readPages(chunk: Chunk, convert: (stored: DecodedArray) => Values): Page[] {
  const { bytes, metadata, schemaPath } = chunk;
  const { element } = schemaPath.at(-1) as SchemaTree;
  const deepest = [getMaxRepetitionLevel(schemaPath), getMaxDefinitionLevel(schemaPath)] as const;
  const reader = readerOf(bytes);
  const pages: Page[] = [];
  let dictionary: Values = [];
  for (let left = Number(metadata.num_values); left > 0; ) {
    checkStruct(reader);
    const header = parquetHeader(reader);
    const stored = checked(header, bytes.subarray(reader.offset, reader.offset + header.compressed_page_size));
    reader.offset += stored.length;
    if (header.dictionary_page_header) {
      const entries = decompress(stored, header.uncompressed_page_size, metadata);
      const count = countOf(header.dictionary_page_header, 8 * entries.length);
      dictionary = convert(decodeValues(entries, 'PLAIN', count, element));
      continue;
    }
    const described = header.data_page_header ?? header.data_page_header_v2;
    if (!described) throw new Error('a page is of an unknown kind');
    const count = countOf(described, left);
    const { levels, body } = partsOf(stored, header, metadata, deepest);
    const repetitions = readLevels(levels[0], count, deepest[0]);
    const definitions = readLevels(levels[1], count, deepest[1]);
    const present = count - countBelow(definitions, deepest[1]);
    const values = described.encoding?.endsWith('_DICTIONARY')
      ? lookUp(body, present, dictionary)
      : convert(decodeValues(body, described.encoding, present, element));
    pages.push({ values, repetitions, definitions });
    left -= count;
  }
  return pages;
}

function checked({ compressed_page_size: size, crc }: PageHeader, stored: Uint8Array): Uint8Array {
  if (stored.length !== size) throw new Error('a page does not fit in its column');
  if (crc !== undefined && crc >>> 0 !== crc32(stored)) throw new Error('a page does not match its checksum');
  return stored;
}

function countOf({ num_values: count }: { num_values: number }, most: number): number {
  if (Number.isInteger(count) && count >= 0 && count <= most) return count;
  throw new Error(`a page claims more than the ${most} values that it can have`);
}

function decompress(bytes: Uint8Array, size: number, { codec }: ColumnMetaData): Uint8Array {
  return size === 0 ? new Uint8Array(0) : decompressPage(bytes, size, codec, DECOMPRESSORS);
}

/** Version 1 compresses the levels too, and puts a length before each kind. Version 2 has the lengths in the header. */
function partsOf(
  stored: Uint8Array,
  { data_page_header_v2: second, uncompressed_page_size: size }: PageHeader,
  metadata: ColumnMetaData,
  deepest: readonly number[],
): { levels: Uint8Array[]; body: Uint8Array } {
  let rest = second ? stored : decompress(stored, size, metadata);
  function take(length: number): Uint8Array {
    const part = rest.subarray(0, length);
    if (part.length !== length) throw new Error('a page ends before its levels do');
    rest = rest.subarray(length);
    return part;
  }
  const levels = second
    ? [take(second.repetition_levels_byte_length), take(second.definition_levels_byte_length)]
    : deepest.map((level) => take(level > 0 ? readerOf(take(4)).view.getUint32(0, true) : 0));
  const body = second?.is_compressed ? decompress(rest, size - (stored.length - rest.length), metadata) : rest;
  return { levels, body };
}

function readLevels(bytes: Uint8Array | undefined, count: number, deepest: number): Uint32Array {
  return bytes && deepest > 0 ? readRuns(bytes, 32 - Math.clz32(deepest), count, deepest) : NO_LEVELS;
}

export function countBelow(levels: Uint32Array, level: number): number {
  // Most columns have neither nesting nor nulls.
  if (level === 1 && !levels.includes(0)) return 0;
  let count = 0;
  for (let at = 0; at < levels.length; at++) if ((levels[at] as number) < level) count++;
  return count;
}

/** Numbers stay unboxed. */
function lookUp(body: Uint8Array, count: number, dictionary: Values): Values {
  if (count === 0) return [];
  if (dictionary.length === 0 || body.length === 0) throw new Error('a page lacks its dictionary, or its codes');
  const codes = readRuns(body.subarray(1), body[0] as number, count, dictionary.length - 1);
  if (dictionary instanceof Int32Array) return gatherNumbers(dictionary, codes, new Int32Array(count));
  if (dictionary instanceof Float64Array) return gatherNumbers(dictionary, codes, new Float64Array(count));
  return gatherValues(dictionary, codes);
}

/** Kept apart from `gatherValues`, so that neither loop sees too many kinds of array for V8 to optimise it. */
function gatherNumbers<T extends Int32Array | Float64Array>(dictionary: T, codes: Uint32Array, numbers: T): T {
  for (let at = 0; at < codes.length; at++) numbers[at] = dictionary[codes[at] as number] as number;
  return numbers;
}

function gatherValues(dictionary: Values, codes: Uint32Array): Values {
  const values = new Array<unknown>(codes.length);
  for (let at = 0; at < codes.length; at++) values[at] = dictionary[codes[at] as number];
  return values;
}
