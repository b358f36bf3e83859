import type { Convert } from './leaves.js';

type Page = ArrayLike<unknown>;

/** The high half of a 64-bit number that a double holds exactly lies within this. */
const SAFE_HIGH = 2 ** 21 - 1;

/** The pages of a flat column as one list of the engine's values. Numbers with no null among them stay unboxed. */
export function joinPages(stored: readonly Page[], convert: Convert | undefined, isLong: boolean): ArrayLike<unknown> {
  const pages = stored.map((page) => (page instanceof BigInt64Array ? (safeNumbers(page) ?? page) : page));
  const length = pages.reduce((sum, page) => sum + page.length, 0);
  const isRight = !convert || (isLong && pages.every((page, at) => page !== stored[at]));
  if (isRight && pages.length === 1) return pages[0] as Page;
  if (isRight && pages.every(ArrayBuffer.isView)) {
    const numbers = pages.every((page) => page instanceof Int32Array)
      ? new Int32Array(length)
      : new Float64Array(length);
    let offset = 0;
    for (const page of pages as readonly ArrayLike<number>[]) {
      numbers.set(page, offset);
      offset += page.length;
    }
    return numbers;
  }

  const values = new Array<unknown>(length);
  let count = 0;
  // Sorted columns repeat their values, and a date or a decimal costs more to make than to compare.
  let previous: unknown = null;
  let converted: unknown = null;
  for (const page of pages) {
    for (let at = 0; at < page.length; at++) {
      const value = page[at];
      if (!convert) converted = value;
      else if (value !== previous) converted = value === null ? null : convert(value as never);
      previous = value;
      values[count++] = converted;
    }
  }
  return values;
}

/** Reads the halves of each value, which makes no bigint. Gives nothing if one is beyond 2^53. */
function safeNumbers(page: BigInt64Array): Int32Array | Float64Array | undefined {
  const halves = new Int32Array(page.buffer, page.byteOffset, 2 * page.length);
  const numbers = new Float64Array(page.length);
  let areSmall = true;
  for (let at = 0; at < numbers.length; at++) {
    const low = halves[2 * at] as number;
    const high = halves[2 * at + 1] as number;
    if (high > SAFE_HIGH || high < -SAFE_HIGH) return undefined;
    if (high !== low >> 31) areSmall = false;
    numbers[at] = high * 2 ** 32 + (low >>> 0);
  }
  return areSmall ? new Int32Array(numbers) : numbers;
}
