import { Decimal } from './decimal.js';
import { ValueError } from './errors.js';
import { toJson } from './json.js';
import { describeValue } from './values.js';

/** Starts the key of every value that is not its own key. A string that starts with it gets one more. */
const MARK = '\u0000';

/** A primitive that is the same `Map` key for exactly those values that are equal, whatever their types. */
export function keyOf(value: unknown): unknown {
  if (typeof value === 'string') return value.charCodeAt(0) === 0 ? MARK + value : value;
  return typeof value === 'object' && value !== null ? MARK + spell(value) : value;
}

function spell(value: unknown): string {
  if (typeof value === 'string') return toJson(value);
  if (typeof value !== 'object' || value === null) return String(value ?? null);
  if (value instanceof Date) return `date(${value.getTime()})`;
  if (Decimal.isDecimal(value)) return `decimal(${value.toString()})`;
  if (value instanceof Uint8Array) return `bytes(${value.join()})`;
  if (value instanceof Error) return `error(${spell(value.message)})`;
  if (Array.isArray(value)) return `[${value.map(spell).join()}]`;
  if (value instanceof Set) return `set(${Array.from(value, spell).sort().join()})`;
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return `{${entries.map(spell).sort().join()}}`;
}

/** As `comparedTo`, which copies its argument first. Both are finite; `s`, `e` and `d` are sign, exponent and digits. */
export function compareDecimals(a: Decimal, b: Decimal): number {
  const sign = a.d[0] === 0 ? 0 : a.s;
  const other = b.d[0] === 0 ? 0 : b.s;
  if (sign !== other || sign === 0) return Math.sign(sign - other);
  let difference = a.e - b.e;
  for (let at = 0; difference === 0 && (at < a.d.length || at < b.d.length); at++)
    difference = (a.d[at] ?? 0) - (b.d[at] ?? 0);
  return difference === 0 ? 0 : sign * Math.sign(difference);
}

/** Orders two values of one type: negative when `a` comes first. NaN is the greatest number, and null comes last. */
export function compareValues(a: unknown, b: unknown): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  if (typeof a === 'object') {
    if (a instanceof Date) return Math.sign(a.getTime() - (b instanceof Date ? b.getTime() : Number(b)));
    if (Decimal.isDecimal(a))
      return Decimal.isDecimal(b) && a.isFinite() && b.isFinite() ? compareDecimals(a, b) : a.comparedTo(b as string);
    if (a instanceof Uint8Array) return Buffer.compare(a, b as Uint8Array);
    throw new ValueError(`${describeValue(a)} has no order`);
  }
  if ((a as number) < (b as number)) return -1;
  if ((a as number) > (b as number)) return 1;
  return Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}
