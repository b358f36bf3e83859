import { brotliDecompressSync, unzipSync } from 'node:zlib';
import type { Compressors } from 'hyparquet';
import { readVarInt } from 'hyparquet/src/thrift.js';
import { snappyUncompressor } from 'hysnappy';
import { rarerCodecs, unzstd } from '../rarer-codecs.js';
import { readerOf } from './runs.js';

const unsnap = snappyUncompressor();

/** None of these makes more bytes than the page's header promises. */
export const DECOMPRESSORS: Compressors = {
  SNAPPY(input, length) {
    const own = readVarInt(readerOf(input));
    if (own !== length) throw new Error(`a page has ${own} bytes, but its header says ${length}`);
    return unsnap(input, length);
  },
  GZIP: (input, length) => unzipSync(input, { maxOutputLength: length }),
  BROTLI: (input, length) => brotliDecompressSync(input, { maxOutputLength: length }),
  ZSTD: unzstd,
  LZ4: (input, length) => rarerCodecs().decompressLz4(input, length),
  LZ4_RAW: (input, length) => rarerCodecs().decompressLz4Raw(input, length),
};
