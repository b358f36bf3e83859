import { createRequire } from 'node:module';
import { brotliDecompressSync, unzipSync } from 'node:zlib';
import type { Compressors } from 'hyparquet';
import { readVarInt } from 'hyparquet/src/thrift.js';
import { snappyUncompressor } from 'hysnappy';
import { finishesWithin } from '../../sdk/index.js';
import { readerOf } from './runs.js';

const require = createRequire(import.meta.url);
const unsnap = snappyUncompressor();

/** It takes longer to load than all the rest of the reader, and most files do not need it. */
const rarer = () => require('hyparquet-compressors') as typeof import('hyparquet-compressors');

/** In milliseconds, and bytes for each. A sound page takes a small fraction of what they allow. */
const [PATIENCE, SLOWEST] = [5000, 1000];

/** One kind of damage sends this decoder into a loop without end, and Node 20 has none of its own. */
function unzstd(input: Uint8Array, length: number): Uint8Array {
  const { decompressZstd } = rarer();
  let page: Uint8Array = new Uint8Array(length);
  const decompress = (): void => {
    page = decompressZstd(input, page);
  };
  const finishes = (): boolean => finishesWithin(decompress, PATIENCE + Math.ceil(length / SLOWEST));
  // During the first try the process may only have been suspended.
  if (finishes() || finishes()) return page;
  throw new Error('the Zstandard data of a page never comes to an end');
}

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
  LZ4: (input, length) => rarer().decompressLz4(input, length),
  LZ4_RAW: (input, length) => rarer().decompressLz4Raw(input, length),
};
