import { asDouble, asLong, asScaled, asSmallWhole, cannotRead } from '../../../library/el/coercions.js';
import { bare, scaled, Typed, typed, typeOf, type Value } from '../../../library/el/record/index.js';
import { arithmetic } from '../../../plan/arithmetic.js';
import type { ArithmeticOperator } from '../../../plan/expression.js';
import { Decimal, type Long, ValueError } from '../../../sdk/index.js';

const { isSafeInteger } = Number;

export function doubleField(value: number): Value {
  return isSafeInteger(value) ? new Typed('DOUBLE', value) : value;
}

export function isFractional(value: Value): boolean {
  if (typeof value === 'number') return !isSafeInteger(value);
  return value instanceof Typed && (value.type === 'DOUBLE' || value.type === 'FLOAT');
}

function looksFractional(field: Value): boolean {
  const value = bare(field);
  return typeof value === 'string' ? /[.eE]/.test(value) : value !== null && isFractional(field);
}

function dividesByZero(): never {
  throw new ValueError('the divisor is zero');
}

export const DOUBLE_OPERATIONS: Readonly<Record<ArithmeticOperator, (a: number, b: number) => number>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
};

function onLongs(operator: ArithmeticOperator, a: Long, b: Long): Long {
  return (arithmetic('long', operator)(a, b) as Long | null) ?? dividesByZero();
}

function onDecimals(operator: ArithmeticOperator, left: Value, right: Value): Value {
  const [a, b] = [asScaled(left), asScaled(right)];
  const result = (arithmetic('decimal', operator)(a.value, b.value) as Decimal | null) ?? dividesByZero();
  if (operator === '/') return scaled(result.toDecimalPlaces(a.scale, Decimal.ROUND_HALF_UP), a.scale);
  return scaled(result, operator === '*' ? a.scale + b.scale : Math.max(a.scale, b.scale));
}

/** The whole rule, for operands of any type. */
function calculate(operator: ArithmeticOperator, left: Value, right: Value): Value {
  const a = bare(left);
  const b = bare(right);
  if (a === null && b === null) return typed('INTEGER', 0);
  const hasDecimal = a instanceof Decimal || b instanceof Decimal;
  if (hasDecimal && operator !== '%') return onDecimals(operator, left, right);
  if (hasDecimal || operator === '/' || looksFractional(left) || looksFractional(right))
    return doubleField(DOUBLE_OPERATIONS[operator](asDouble(left), asDouble(right)));
  return onLongs(operator, asLong(left), asLong(right));
}

/** What two plain numbers make, given the result on doubles. It is a long if both are, and then has to be exact. */
function settle(result: number, operator: ArithmeticOperator, a: number, b: number): Value {
  if (!isSafeInteger(a) || !isSafeInteger(b)) return doubleField(result);
  return isSafeInteger(result) ? result + 0 : calculate(operator, a, b);
}

// Each is written out, so that V8 can inline it with its own operator.
export const ARITHMETIC: Readonly<Record<ArithmeticOperator, (a: Value, b: Value) => Value>> = {
  '+': (a, b) => (typeof a === 'number' && typeof b === 'number' ? settle(a + b, '+', a, b) : calculate('+', a, b)),
  '-': (a, b) => (typeof a === 'number' && typeof b === 'number' ? settle(a - b, '-', a, b) : calculate('-', a, b)),
  '*': (a, b) => (typeof a === 'number' && typeof b === 'number' ? settle(a * b, '*', a, b) : calculate('*', a, b)),
  '/': (a, b) => (typeof a === 'number' && typeof b === 'number' ? doubleField(a / b) : calculate('/', a, b)),
  '%': (a, b) => (typeof a === 'number' && typeof b === 'number' ? settle(a % b, '%', a, b) : calculate('%', a, b)),
};

const SMALL_WHOLES = { BYTE: asSmallWhole('byte'), SHORT: asSmallWhole('short'), INTEGER: asSmallWhole('int') };

export function negate(field: Value): Value {
  const value = bare(field);
  if (value === null) return typed('INTEGER', 0);
  const type = typeOf(field);
  if (looksFractional(field)) return typed(type === 'FLOAT' ? type : 'DOUBLE', -asDouble(field));
  if (value instanceof Decimal) return onDecimals('-', 0, field);
  if (typeof value === 'object' || typeof value === 'boolean') return cannotRead(field, 'a number');
  const negated = onLongs('-', 0, asLong(field));
  return type === 'BYTE' || type === 'SHORT' || type === 'INTEGER' ? typed(type, SMALL_WHOLES[type](negated)) : negated;
}
