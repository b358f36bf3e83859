import { compareValues } from '../../sdk/index.js';

/** Picks the greater of two values if `sign` is 1, and the lesser if it is -1. A null loses, and the first wins a tie. */
export function betterOf(sign: number, compare = compareValues): (a: unknown, b: unknown) => unknown {
  return (a, b) => (a === null || (b !== null && sign * compare(b, a) > 0) ? b : a);
}
