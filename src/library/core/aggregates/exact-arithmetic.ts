/** What rounding took from `a + b`, which came out as `sum`. NaN if any of them is not finite. */
export function sumError(a: number, b: number, sum: number): number {
  const fromB = sum - a;
  return a - (sum - fromB) + (b - fromB);
}

/** What rounding took from `a * b`, which came out as `product`. Exact unless it overflows or underflows. */
export function productError(a: number, b: number, product: number): number {
  const aHigh = upperHalf(a);
  const bHigh = upperHalf(b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/** The first 26 bits of a double, so that the product of two halves needs no rounding. */
function upperHalf(value: number): number {
  const spread = (2 ** 27 + 1) * value;
  return spread - (spread - value);
}

/**
 * Adds a value to an expansion, in place. An expansion stands for the exact sum of its parts: doubles whose bits do
 * not overlap, smallest first (Shewchuk, "Adaptive Precision Floating-Point Arithmetic", 1997).
 */
export function grow(parts: number[], value: number): void {
  let carry = value;
  let kept = 0;
  for (const part of parts) {
    const sum = carry + part;
    const error = sumError(carry, part, sum);
    if (error !== 0) parts[kept++] = error;
    carry = sum;
  }
  if (carry !== 0) parts[kept++] = carry;
  while (parts.length > kept) parts.pop();
}

/** The double nearest to an expansion's sum. */
export function rounded(parts: readonly number[]): number {
  let total = 0;
  for (let index = parts.length - 1; index >= 0; index--) {
    const part = parts[index] as number;
    const sum = total + part;
    const error = part - (sum - total);
    total = sum;
    if (error === 0) continue;
    // If that was a tie, the parts still to come decide it.
    const leansAway = index > 0 && Math.sign(parts[index - 1] as number) === Math.sign(error);
    const neighbour = total + 2 * error;
    return leansAway && neighbour - total === 2 * error ? neighbour : total;
  }
  return total;
}

/** Every finite double is a whole number of quanta, each 2^-1074. In bigints of them, nothing overflows or rounds. */
export const QUANTUM_BITS = 1074;

const bitsOfDouble = new DataView(new ArrayBuffer(8));

export function toQuanta(value: number | bigint): bigint {
  if (typeof value === 'bigint') return value << BigInt(QUANTUM_BITS);
  bitsOfDouble.setFloat64(0, Math.abs(value));
  const bits = bitsOfDouble.getBigUint64(0);
  const exponent = bits >> 52n;
  const size = exponent === 0n ? bits : (BigInt.asUintN(52, bits) | (1n << 52n)) << (exponent - 1n);
  return value < 0 ? -size : size;
}

export function quantaOf(parts: readonly number[]): bigint {
  return parts.reduce((total, part) => total + toQuanta(part), 0n);
}

/** The double nearest to a number of quanta. */
export function fromQuanta(quanta: bigint): number {
  if (quanta < 0n) return -fromQuanta(-quanta);
  const { leading, shift } = leadingBits(quanta);
  return leading * 2 ** (shift - QUANTUM_BITS);
}

/** A bigint that is not negative, rounded to `leading * 2 ** shift`. The shift is even, to suit a square root. */
export function leadingBits(value: bigint): { leading: number; shift: number } {
  const shift = Math.max(0, 4 * value.toString(16).length - 64);
  const top = value >> BigInt(shift);
  // The lowest bit stands for all that were cut off, so that a near tie is not taken for a tie.
  return { leading: Number(BigInt.asUintN(shift, value) === 0n ? top : top | 1n), shift };
}
