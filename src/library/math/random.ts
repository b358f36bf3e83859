import { type Context, scalar } from '../../sdk/index.js';

const HALF = 2 ** 24;
/** The multiplier of `java.util.Random`, 0x5DEECE66D, in halves of 24 bits so that products stay exact. */
const [HIGH_FACTOR, LOW_FACTOR] = [0x5de, 0xece66d];

/** The 48 bits of a `java.util.Random`. */
interface Series {
  high: number;
  low: number;
}

function seriesFrom(seed: bigint): Series {
  const start = Number(BigInt.asUintN(48, seed ^ 0x5deece66dn));
  return { high: Math.floor(start / HALF), low: start % HALF };
}

function nextBits(series: Series, count: number): number {
  const product = series.low * LOW_FACTOR + 11;
  const carry = Math.floor(product / HALF);
  series.high = (series.high * LOW_FACTOR + series.low * HIGH_FACTOR + carry) & (HALF - 1);
  series.low = product - carry * HALF;
  return (series.high << (count - 24)) | (series.low >>> (48 - count));
}

/**
 * The numbers that `new java.util.Random(seed).nextDouble()` gives. Each call in an app has a series of its own, which
 * snapshots know by its seed, its column, and its place among the calls that have those two in common.
 */
function seeded({ shared, outputs }: Context, seed: bigint): () => number {
  const name = `math:rand(${seed}) for ${outputs[0]?.name ?? 'no column'}`;
  const calls = shared(name, 'a series for each call', () => ({ series: [] as Series[] }));
  const place = calls.series.push(seriesFrom(seed)) - 1;
  return () => {
    // A restore replaces the list, with a shorter one if this call is new.
    calls.series[place] ??= seriesFrom(seed);
    const series = calls.series[place];
    return (nextBits(series, 26) * 2 ** 27 + nextBits(series, 27)) / 2 ** 53;
  };
}

export const rand = scalar({
  name: 'math:rand',
  description: 'A random number from 0 up to 1. With a seed, each run of the query gives the same series as Java does.',
  params: { 'seed?': 'const bigint' },
  returns: 'double',
  deterministic: false,
  examples: [{ args: [42], result: 0.7275636800328681 }],
  setup(site) {
    const { seed } = site.constants;
    return typeof seed === 'bigint' ? seeded(site, seed) : Math.random;
  },
});
