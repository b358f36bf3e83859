import { INTEGER_RANGES, type Long, toLong } from '../../sdk/index.js';
import { javaTrim } from './strings.js';

const SAFE_WHOLE = /^[+-]?\d{1,15}$/;
const DECIMAL = /^[+-]?(?:NaN|Infinity|(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?[dDfF]?)$/;
const HEXADECIMAL = /^([+-]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)[df]?$/i;

/** Java's `Long.parseLong`: a sign and digits, with no blanks. Null for other text, and beyond 64 bits. */
export function parseJavaLong(text: string, radix = 10): Long | null {
  // Adding zero turns -0 into 0.
  if (radix === 10 && SAFE_WHOLE.test(text)) return Number(text) + 0;
  const sign = text.startsWith('-') ? -1 : 1;
  const digits = sign < 0 || text.startsWith('+') ? text.slice(1) : text;
  let size: Long = 0;
  for (const character of digits) {
    const digit = Number.parseInt(character, radix);
    if (Number.isNaN(digit) || size > 2 ** 63) return null;
    size =
      typeof size === 'number' && size < 2 ** 47 ? size * radix + digit : BigInt(size) * BigInt(radix) + BigInt(digit);
  }
  if (typeof size === 'number') return digits === '' ? null : sign * size + 0;
  const whole = BigInt(sign) * size;
  return BigInt.asIntN(64, whole) === whole ? toLong(whole) : null;
}

/** Java's `Integer.parseInt`. Null for other text, and beyond 32 bits. */
export function parseJavaInt(text: string, radix = 10): number | null {
  const whole = parseJavaLong(text, radix);
  return typeof whole === 'number' && whole >= INTEGER_RANGES.int[0] && whole <= INTEGER_RANGES.int[1] ? whole : null;
}

/** Java's `Double.parseDouble`: it trims, and reads `.5`, `7.`, `1e3d`, `NaN` and `0x1.8p1`. Null for other text. */
export function parseJavaDouble(text: string): number | null {
  const trimmed = javaTrim(text);
  if (DECIMAL.test(trimmed)) return Number.parseFloat(trimmed);
  const [, sign, whole, fraction = '', exponent] = HEXADECIMAL.exec(trimmed) ?? [];
  if (exponent === undefined) return null;
  const size = scaled(BigInt(`0x${whole}${fraction}`), Number(exponent) - 4 * fraction.length);
  return sign === '-' ? -size : size;
}

/** The double nearest to `digits` × 2^`exponent`, rounded once, with ties to even. */
function scaled(digits: bigint, exponent: number): number {
  const bits = digits.toString(2).length;
  const excess = Math.max(bits - 53, -1074 - exponent, 0);
  if (digits === 0n || excess > bits) return 0;
  if (excess === 0) return Number(digits) * 2 ** exponent;
  const shift = BigInt(excess);
  const rounded = (digits + (1n << (shift - 1n)) - 1n + ((digits >> shift) & 1n)) >> shift;
  return Number(rounded) * 2 ** (exponent + excess);
}

/** Java's `Math.round` of a double: halves go up, NaN is 0, and what is too large is the nearest long. */
export function roundToLong(value: number): Long {
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return Math.round(value) + 0;
  if (Number.isNaN(value)) return 0;
  return value >= 2 ** 63 ? 2n ** 63n - 1n : BigInt(Math.max(value, -(2 ** 63)));
}

/** Java's `Math.rint`. */
export function roundHalfToEven(value: number): number {
  return Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}
