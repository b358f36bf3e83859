// Everyday decimals, with up to seven places and below 900 million, are whole numbers of ticks that a double holds
// exactly. Working on those spares the copies that each operation of a `Decimal` makes.
import { Decimal } from './decimal.js';

/** The ticks in 1. A `Decimal` keeps its digits `d` in groups of seven too, which line up at the point. */
const ONE = 1e7;
const PROTOTYPE = Decimal.prototype;

/** NaN for a decimal that is too fine or too large. */
export function ticksOf({ s, e, d }: Decimal): number {
  // `e` is the power of ten of the first digit, and NaN for a value that is not finite.
  if (!(e >= -7 && e < 14) || d.length > (e < 0 ? 1 : e < 7 ? 2 : 3)) return Number.NaN;
  const first = d[0] as number;
  if (e < 0) return s * first;
  const leading = first * ONE + (d.length > 1 ? (d[1] as number) : 0);
  const size = e < 7 ? leading : leading * ONE + (d.length > 2 ? (d[2] as number) : 0);
  return isExact(size) ? s * size : Number.NaN;
}

export function isExact(ticks: number): boolean {
  return Math.abs(ticks) <= Number.MAX_SAFE_INTEGER;
}

/** For ticks that are exact. */
export function decimalOfTicks(ticks: number): Decimal {
  const size = Math.abs(ticks);
  const whole = Math.floor(size / ONE) | 0;
  const fraction = (size - whole * ONE) | 0;
  let exponent = whole === 0 && fraction > 0 ? -7 : 0;
  for (let power = 10, first = whole || fraction; power <= first; power *= 10) exponent++;

  const decimal = Object.create(PROTOTYPE);
  decimal.constructor = Decimal;
  decimal.s = ticks < 0 ? -1 : 1;
  decimal.e = exponent;
  decimal.d = groupsOf(whole, fraction);
  return decimal;
}

/** With no group of zeros at either end, except in 0 itself. */
function groupsOf(whole: number, fraction: number): number[] {
  if (whole === 0) return [fraction];
  if (whole < ONE) return fraction === 0 ? [whole] : [whole, fraction];
  const high = (whole / ONE) | 0;
  const low = (whole - high * ONE) | 0;
  return fraction > 0 ? [high, low, fraction] : low > 0 ? [high, low] : [high];
}

/** The decimal that a finite number is printed as. */
export function decimalOfNumber(value: number): Decimal {
  const ticks = Math.round(value * ONE);
  // No two decimals of 15 digits share a double.
  return Math.abs(ticks) < 1e15 && ticks / ONE === value ? decimalOfTicks(ticks) : new Decimal(value);
}

export function addDecimals(a: Decimal, b: Decimal): Decimal {
  const ticks = ticksOf(a) + ticksOf(b);
  return isExact(ticks) ? decimalOfTicks(ticks) : a.plus(b);
}

export function subtractDecimals(a: Decimal, b: Decimal): Decimal {
  const ticks = ticksOf(a) - ticksOf(b);
  return isExact(ticks) ? decimalOfTicks(ticks) : a.minus(b);
}

export function multiplyDecimals(a: Decimal, b: Decimal): Decimal {
  const x = ticksOf(a);
  const y = ticksOf(b);
  const xWhole = Math.trunc(x / ONE);
  const yWhole = Math.trunc(y / ONE);
  const xFraction = x - xWhole * ONE;
  // The three terms have one sign, so each is exact if their sum is.
  const least = (xFraction * (y - yWhole * ONE)) / ONE;
  const ticks = xWhole * y + xFraction * yWhole + least;
  return Number.isInteger(least) && isExact(ticks) ? decimalOfTicks(ticks) : a.times(b);
}
