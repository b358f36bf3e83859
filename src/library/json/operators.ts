import { keyOf } from '../../sdk/index.js';
import { isMap } from '../shared/containers.js';
import type { JavaRegex } from '../shared/regex/index.js';

/** Compares two values in a filter. One that a path does not find is undefined. */
export type Operator = (left: unknown, right: unknown) => boolean;

const isNumber = (value: unknown): value is number => typeof value === 'number' || typeof value === 'bigint';

/** The length of a text, a list or a map. */
export function lengthOf(value: unknown): number | undefined {
  if (typeof value === 'string' || Array.isArray(value)) return value.length;
  if (!isMap(value)) return undefined;
  return value instanceof Map ? value.size : Object.keys(value).length;
}

const equal: Operator = (a, b) => a !== undefined && keyOf(a) === keyOf(b);
const less: Operator = (a, b) =>
  isNumber(a) && isNumber(b) ? a < b : typeof a === 'string' && typeof b === 'string' && a < b;
const isIn: Operator = (a, b) => Array.isArray(b) && b.some((member) => equal(a, member));

/** Jayway's operators. Those that start with another come first. */
export const OPERATORS: ReadonlyMap<string, Operator> = new Map<string, Operator>([
  ['==', equal],
  ['!=', (a, b) => !equal(a, b)],
  ['<=', (a, b) => less(a, b) || equal(a, b)],
  ['>=', (a, b) => less(b, a) || equal(a, b)],
  ['<', less],
  ['>', (a, b) => less(b, a)],
  ['=~', (a, regex) => (typeof a === 'string' || isNumber(a)) && (regex as JavaRegex).matches(String(a))],
  ['in', isIn],
  ['nin', (a, b) => !isIn(a, b)],
  ['contains', (a, b) => (typeof a === 'string' && typeof b === 'string' ? a.includes(b) : isIn(b, a))],
  ['subsetof', (a, b) => Array.isArray(a) && a.every((member) => isIn(member, b))],
  ['anyof', (a, b) => Array.isArray(a) && a.some((member) => isIn(member, b))],
  ['noneof', (a, b) => Array.isArray(a) && !a.some((member) => isIn(member, b))],
  ['size', (a, b) => a !== undefined && lengthOf(a) === b],
  ['empty', (a, b) => lengthOf(a) !== undefined && (lengthOf(a) === 0) === b],
]);
