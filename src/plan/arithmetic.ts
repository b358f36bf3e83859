import { Decimal, INTEGER_RANGES, type Long, type NumericType, type Type, toLong, ValueError } from '../sdk/index.js';
import { addDecimals, decimalOfNumber, multiplyDecimals, subtractDecimals } from '../sdk/small-decimals.js';
import type { ArithmeticOperator } from './expression.js';

type Operations<T> = Readonly<Record<ArithmeticOperator, (a: T, b: T) => T | null>>;

const DOUBLE: Operations<number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => (b === 0 ? null : a / b),
  '%': (a, b) => (b === 0 ? null : a % b),
};

const FLOAT: Operations<number> = {
  '+': (a, b) => Math.fround(a + b),
  '-': (a, b) => Math.fround(a - b),
  '*': (a, b) => Math.fround(a * b),
  '/': (a, b) => (b === 0 ? null : Math.fround(a / b)),
  '%': DOUBLE['%'],
};

const DECIMAL: Operations<Decimal> = {
  '+': addDecimals,
  '-': subtractDecimals,
  '*': multiplyDecimals,
  '/': (a, b) => (b.isZero() ? null : a.dividedBy(b)),
  '%': (a, b) => (b.isZero() ? null : a.modulo(b)),
};

// Adding 0 turns -0, which no whole number is, into 0.
const LONG: Operations<Long> = {
  '+': (a, b) =>
    typeof a === 'number' && typeof b === 'number' && Number.isSafeInteger(a + b)
      ? a + b
      : toLong(BigInt(a) + BigInt(b)),
  '-': (a, b) =>
    typeof a === 'number' && typeof b === 'number' && Number.isSafeInteger(a - b)
      ? a - b
      : toLong(BigInt(a) - BigInt(b)),
  '*': (a, b) =>
    typeof a === 'number' && typeof b === 'number' && Number.isSafeInteger(a * b)
      ? a * b + 0
      : toLong(BigInt(a) * BigInt(b)),
  '/': (a, b) => {
    if (b === 0) return null;
    return typeof a === 'number' && typeof b === 'number' ? Math.trunc(a / b) + 0 : toLong(BigInt(a) / BigInt(b));
  },
  '%': (a, b) => {
    if (b === 0) return null;
    return typeof a === 'number' && typeof b === 'number' ? (a % b) + 0 : toLong(BigInt(a) % BigInt(b));
  },
};

function smallWhole(type: keyof typeof INTEGER_RANGES): Operations<number> {
  const [least, greatest] = INTEGER_RANGES[type];
  const overflow = (value: number): never => {
    throw new ValueError(`${value} does not fit ${type === 'int' ? 'an' : 'a'} ${type}`);
  };
  const fit = (value: number): number => (value >= least && value <= greatest ? value | 0 : overflow(value));
  return {
    '+': (a, b) => fit(a + b),
    '-': (a, b) => fit(a - b),
    '*': (a, b) => fit(a * b),
    '/': (a, b) => (b === 0 ? null : fit(Math.trunc(a / b))),
    '%': (a, b) => (b === 0 ? null : (a % b) | 0),
  };
}

const OPERATIONS = {
  byte: smallWhole('byte'),
  short: smallWhole('short'),
  int: smallWhole('int'),
  long: LONG,
  decimal: DECIMAL,
  float: FLOAT,
  double: DOUBLE,
};

/** An operator on two values of `type`, neither null. A zero divisor gives null, and an overflow throws. */
export function arithmetic(type: NumericType, operator: ArithmeticOperator): (a: unknown, b: unknown) => unknown {
  return OPERATIONS[type][operator] as (a: unknown, b: unknown) => unknown;
}

const toEpochMilliseconds = (value: unknown): number => (value as Date).getTime();
const toDecimal = (value: unknown): Decimal =>
  typeof value === 'number' ? decimalOfNumber(value) : new Decimal(String(value));
const toFloat = (value: unknown): number => Math.fround(Number(value));

/** What turns a value, not null, into the wider type. Absent where the value needs no change. */
export function widener(from: Type, to: Type): ((value: unknown) => unknown) | undefined {
  if (from === to) return undefined;
  if (to === 'long' && (from === 'date' || from === 'timestamp')) return toEpochMilliseconds;
  if (to === 'decimal') return toDecimal;
  if (to === 'float') return toFloat;
  return to === 'double' && (from === 'long' || from === 'decimal') ? Number : undefined;
}

export function widen(value: unknown, from: Type, to: Type): unknown {
  const change = widener(from, to);
  return value === null || change === undefined ? value : change(value);
}
