import { inspect } from 'node:util';
import { Decimal, keyOf } from '../sdk/index.js';

/** How far two numbers may lie apart: `absolute`, plus `relative` times the expected one. */
export interface Tolerance {
  readonly absolute: number;
  readonly relative: number;
}

export const EXACT: Tolerance = { absolute: 0, relative: 0 };

/** Forgives the last digits of a fraction that someone wrote down, such as 0.3 for 0.1 + 0.2. */
export const LAST_DIGITS: Tolerance = { absolute: 0, relative: 1e-14 };

/** Compares by value, at any depth. Maps and sets have no order, and NaN equals itself. */
export function isSame(expected: unknown, actual: unknown, tolerance: Tolerance): boolean {
  if (typeof expected === 'number' && typeof actual === 'number') return isClose(expected, actual, tolerance);
  if (typeof expected !== 'object' || typeof actual !== 'object' || expected === null || actual === null) {
    return (expected ?? null) === (actual ?? null);
  }
  if (Decimal.isDecimal(expected) && Decimal.isDecimal(actual)) {
    return expected.equals(actual) || (tolerance.absolute > 0 && isClose(+expected, +actual, tolerance));
  }
  if (Object.prototype.toString.call(expected) !== Object.prototype.toString.call(actual)) return false;
  if (expected instanceof Date || expected instanceof Set || expected instanceof Error) {
    return keyOf(expected) === keyOf(actual);
  }
  const [wanted, given] = [membersOf(expected), membersOf(actual)];
  return (
    wanted.size === given.size &&
    [...wanted].every(([key, member]) => given.has(key) && isSame(member, given.get(key), tolerance))
  );
}

function isClose(expected: number, actual: number, { absolute, relative }: Tolerance): boolean {
  if (!Number.isFinite(expected)) return Object.is(expected, actual);
  // Whole numbers have no last digits to forgive.
  if (absolute === 0 && Number.isSafeInteger(expected) && Number.isSafeInteger(actual)) return expected === actual;
  return Math.abs(expected - actual) <= absolute + relative * Math.abs(expected);
}

function membersOf(collection: object): Map<unknown, unknown> {
  const entries = collection instanceof Map ? [...collection] : Object.entries(collection);
  return new Map(entries.map(([key, member]) => [keyOf(key), member]));
}

/** Shows a value whole, since the difference may lie anywhere in it. */
export function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'bigint') return String(value);
  return inspect(value, { depth: 8, compact: 8, breakLength: Number.POSITIVE_INFINITY });
}

/** The lines that show a difference, or none if there is none. */
export function difference(expected: unknown, actual: unknown, tolerance: Tolerance): string[] {
  return isSame(expected, actual, tolerance) ? [] : [`expected ${show(expected)}`, `actual   ${show(actual)}`];
}
