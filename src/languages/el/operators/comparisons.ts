import { asBool, asDouble, asLong, asScaled, asString } from '../../../library/el/coercions.js';
import { isSame } from '../../../library/el/collections.js';
import { bare, typeOf, type Value } from '../../../library/el/record/index.js';
import type { ComparisonOperator } from '../../../plan/expression.js';
import { Decimal, ValueError } from '../../../sdk/index.js';
import { isFractional } from './numbers.js';

/** Negative, zero or positive; NaN where there is no order, so that every test of it fails. */
function sign<T extends number | bigint | string | boolean | Date>(a: T, b: T): number {
  if (a < b) return -1;
  return a > b ? 1 : a >= b ? 0 : Number.NaN;
}

const isNumber = (value: unknown): boolean => typeof value === 'number' || typeof value === 'bigint';

/** `undefined` unless one of them, neither null, is a number. */
function numberOrder(left: Value, right: Value): number | undefined {
  const a = bare(left);
  const b = bare(right);
  if (a instanceof Decimal || b instanceof Decimal) return asScaled(left).value.comparedTo(asScaled(right).value);
  if (isFractional(left) || isFractional(right)) return sign(asDouble(left), asDouble(right));
  return isNumber(a) || isNumber(b) ? sign(asLong(left), asLong(right)) : undefined;
}

function equal(left: Value, right: Value): boolean {
  const a = bare(left);
  const b = bare(right);
  if (a === null || b === null) return a === b;
  const order = numberOrder(left, right);
  if (order !== undefined) return order === 0;
  if (typeof a === 'boolean' || typeof b === 'boolean') return asBool(left) === asBool(right);
  return typeof a === 'string' || typeof b === 'string' ? asString(left) === asString(right) : isSame(a, b);
}

function order(left: Value, right: Value): number {
  const a = bare(left);
  const b = bare(right);
  if (a === null || b === null) return a === b ? 0 : Number.NaN;
  const byNumber = numberOrder(left, right);
  if (byNumber !== undefined) return byNumber;
  if (typeof a === 'string' || typeof b === 'string') return sign(asString(left), asString(right));
  if (a instanceof Date && b instanceof Date) return sign(a, b);
  if (typeof a === 'boolean' && typeof b === 'boolean') return sign(a, b);
  throw new ValueError(`there is no order between ${typeOf(left)} and ${typeOf(right)}`);
}

function quicklyEqual(a: Value, b: Value): boolean {
  if (typeof a === 'string' && typeof b === 'string') return a === b;
  return typeof a === 'number' && typeof b === 'number' ? a === b : equal(a, b);
}

// Each is written out, so that V8 can inline it with its own operator.
export const COMPARISONS: Readonly<Record<ComparisonOperator, (a: Value, b: Value) => boolean>> = {
  '==': quicklyEqual,
  '!=': (a, b) => !quicklyEqual(a, b),
  '<': (a, b) => (typeof a === 'number' && typeof b === 'number' ? a < b : order(a, b) < 0),
  '<=': (a, b) => (typeof a === 'number' && typeof b === 'number' ? a <= b : order(a, b) <= 0),
  '>': (a, b) => (typeof a === 'number' && typeof b === 'number' ? a > b : order(a, b) > 0),
  '>=': (a, b) => (typeof a === 'number' && typeof b === 'number' ? a >= b : order(a, b) >= 0),
};
