import { scalar } from '../../sdk/index.js';

const HALF = 2 ** 24;
/** The multiplier of `java.util.Random`, 0x5DEECE66D, in halves of 24 bits so that products stay exact. */
const [HIGH_FACTOR, LOW_FACTOR] = [0x5de, 0xece66d];

/** The numbers that `new java.util.Random(seed).nextDouble()` gives. */
function javaRandom(seed: bigint): () => number {
  const start = Number(BigInt.asUintN(48, seed ^ 0x5deece66dn));
  let high = Math.floor(start / HALF);
  let low = start % HALF;
  const nextBits = (count: number): number => {
    const product = low * LOW_FACTOR + 11;
    const carry = Math.floor(product / HALF);
    high = (high * LOW_FACTOR + low * HIGH_FACTOR + carry) & (HALF - 1);
    low = product - carry * HALF;
    return (high << (count - 24)) | (low >>> (48 - count));
  };
  return () => (nextBits(26) * 2 ** 27 + nextBits(27)) / 2 ** 53;
}

export const rand = scalar({
  name: 'math:rand',
  description: 'A random number from 0 up to 1. With a seed, each run of the query gives the same series as Java does.',
  params: { 'seed?': 'const bigint' },
  returns: 'double',
  deterministic: false,
  examples: [{ args: [42], result: 0.7275636800328681 }],
  setup: ({ constants: { seed } }) => (typeof seed === 'bigint' ? javaRandom(seed) : Math.random),
});
