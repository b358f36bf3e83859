import { brotliDecompressSync, unzipSync } from 'node:zlib';
import type { Compressors } from 'hyparquet';
import { readVarInt } from 'hyparquet/src/thrift.js';
import { compressors, decompressZstd } from 'hyparquet-compressors';
import { readerOf } from './runs.js';

/** None of these makes more bytes than the page's header promises. */
export const DECOMPRESSORS: Compressors = {
  ...compressors,
  GZIP: (input, length) => unzipSync(input, { maxOutputLength: length + 1 }),
  BROTLI: (input, length) => brotliDecompressSync(input, { maxOutputLength: length + 1 }),
  ZSTD: (input, length) => decompressZstd(input, new Uint8Array(length)),
  SNAPPY(input, length) {
    const own = readVarInt(readerOf(input));
    if (own !== length) throw new Error(`a page has ${own} bytes, but its header says ${length}`);
    return compressors.SNAPPY?.(input, length) as Uint8Array;
  },
};
