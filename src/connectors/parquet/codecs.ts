import { createRequire } from 'node:module';
import { brotliDecompressSync, unzipSync } from 'node:zlib';
import type { Compressors } from 'hyparquet';
import { readVarInt } from 'hyparquet/src/thrift.js';
import { snappyUncompressor } from 'hysnappy';
import { readerOf } from './runs.js';

const require = createRequire(import.meta.url);
const unsnap = snappyUncompressor();

/** It takes longer to load than all the rest of the reader, and most files do not need it. */
const rarer = () => require('hyparquet-compressors') as typeof import('hyparquet-compressors');

/** None of these makes more bytes than the page's header promises. */
export const DECOMPRESSORS: Compressors = {
  SNAPPY(input, length) {
    const own = readVarInt(readerOf(input));
    if (own !== length) throw new Error(`a page has ${own} bytes, but its header says ${length}`);
    return unsnap(input, length);
  },
  GZIP: (input, length) => unzipSync(input, { maxOutputLength: length }),
  BROTLI: (input, length) => brotliDecompressSync(input, { maxOutputLength: length }),
  ZSTD: (input, length) => rarer().decompressZstd(input, new Uint8Array(length)),
  LZ4: (input, length) => rarer().decompressLz4(input, length),
  LZ4_RAW: (input, length) => rarer().decompressLz4Raw(input, length),
};
