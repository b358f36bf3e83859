import { createRequire } from 'node:module';
import { finishesWithin } from '../sdk/index.js';

const require = createRequire(import.meta.url);

/** They take long to load, and most data does not need them. */
export const rarerCodecs = () => require('hyparquet-compressors') as typeof import('hyparquet-compressors');

/** In milliseconds, and bytes for each. Sound data takes a small fraction of what they allow. */
const [PATIENCE, SLOWEST] = [5000, 1000];

/** One kind of damage sends this decoder into a loop without end, and Node 20 has none of its own. */
export function unzstd(input: Uint8Array, length?: number): Uint8Array {
  const { decompressZstd } = rarerCodecs();
  let output: Uint8Array | undefined;
  const decompress = (): void => {
    output = decompressZstd(input, length === undefined ? undefined : new Uint8Array(length));
  };
  const finishes = (): boolean => finishesWithin(decompress, PATIENCE + Math.ceil((length ?? input.length) / SLOWEST));
  // During the first try the process may only have been suspended.
  if ((finishes() || finishes()) && output) return output;
  throw new Error('the Zstandard data never comes to an end');
}
