import {
  DEEPEST_VALUE,
  Decimal,
  describeValue,
  INTEGER_RANGES,
  type Long,
  toLong,
  toText,
  ValueError,
} from '../../sdk/index.js';
import { parseJavaDouble, parseJavaLong } from '../shared/numbers.js';
import { datePattern } from '../shared/time/index.js';
import { hostZone } from './host-zone.js';
import { bare, entriesOf, isMap, plainValue, ScaledDecimal, typeOf, type Value } from './record/index.js';

// Each coercion tries the usual case in a function small enough to inline, and leaves the rest to another.

/** `wanted` is a noun with its article. */
export function cannotRead(value: Value, wanted: string): never {
  throw new ValueError(`cannot read the ${typeOf(value)} ${describeValue(plainValue(value))} as ${wanted}`);
}

export function asString(value: Value): string {
  if (typeof value === 'string') return value;
  return Number.isSafeInteger(value) ? `${value}` : textOf(value, '');
}

export function textOf(field: Value, ifNull: string, depth = 0): string {
  const value = bare(field) ?? ifNull;
  if (typeof value === 'number') {
    const type = typeOf(field);
    return toText(value, type === 'FLOAT' ? 'float' : type === 'DOUBLE' ? 'double' : 'long');
  }
  if (field instanceof ScaledDecimal) return field.toString();
  if (value instanceof Date) return datePattern('EEE MMM dd HH:mm:ss zzz yyyy').format(value.getTime(), hostZone());
  if (depth >= DEEPEST_VALUE) throw new ValueError(`a value nests more than ${DEEPEST_VALUE} deep, or holds itself`);
  if (Array.isArray(value)) return `[${value.map((member) => textOf(member, 'null', depth + 1)).join(', ')}]`;
  if (!isMap(value)) return toText(value);
  return `{${entriesOf(value)
    .map(([name, member]) => `${name}=${textOf(member, 'null', depth + 1)}`)
    .join(', ')}}`;
}

export function asBool(value: Value): boolean {
  return typeof value === 'boolean' ? value : boolOf(value);
}

function boolOf(field: Value): boolean {
  const value = bare(field) ?? false;
  if (typeof value === 'string') return value.toLowerCase() === 'true';
  return typeof value === 'boolean' ? value : cannotRead(field, 'a boolean');
}

export function asLong(value: Value): Long {
  return Number.isSafeInteger(value) ? (value as number) : longOf(value);
}

function longOf(field: Value): Long {
  const value = bare(field) ?? 0;
  if (typeof value === 'string')
    return value === '' ? 0 : (parseJavaLong(value) ?? cannotRead(field, 'a whole number'));
  if (typeof value === 'bigint') return toLong(value);
  if (value instanceof Decimal) return toLong(BigInt(value.trunc().toFixed()));
  if (typeof value !== 'number' || !Number.isFinite(value)) return cannotRead(field, 'a whole number');
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? Math.trunc(value) + 0 : toLong(BigInt(value));
}

export function asSmallWhole(type: keyof typeof INTEGER_RANGES): (value: Value) => number {
  const [least, greatest] = INTEGER_RANGES[type];
  return (value) => {
    const whole = asLong(value);
    if (whole >= least && whole <= greatest) return whole as number;
    throw new ValueError(`${whole} does not fit ${type === 'int' ? 'an' : 'a'} ${type}`);
  };
}

export const asInt = asSmallWhole('int');

export function asDouble(value: Value): number {
  return typeof value === 'number' ? value : doubleOf(value);
}

function doubleOf(field: Value): number {
  const value = bare(field) ?? 0;
  if (typeof value === 'string') return value === '' ? 0 : (parseJavaDouble(value) ?? cannotRead(field, 'a number'));
  const isNumber = typeof value === 'number' || typeof value === 'bigint' || value instanceof Decimal;
  return isNumber ? Number(value) : cannotRead(field, 'a number');
}

const DECIMAL_TEXT = /^[+-]?(?=\.?\d)\d*(?:\.(\d*))?(?:e([+-]?\d{1,4}))?$/i;

/** A decimal with its scale: the number of digits after the point, trailing zeros included. */
export function asScaled(field: Value): { readonly value: Decimal; readonly scale: number } {
  if (field instanceof ScaledDecimal) return field;
  const value = bare(field) ?? 0;
  if (value instanceof Decimal) return { value, scale: value.decimalPlaces() };
  const isNumeral = typeof value === 'string' || typeof value === 'number' || typeof value === 'bigint';
  const match = isNumeral && DECIMAL_TEXT.exec(textOf(field, '') || '0');
  if (!match) return cannotRead(field, 'a decimal');
  const [text, fraction = '', exponent = 0] = match;
  return { value: new Decimal(text), scale: Math.max(0, fraction.length - Number(exponent)) };
}

/** For the types that nothing converts to. Null and the empty text are null. */
export function asItself<T>(is: (value: unknown) => value is T, noun: string): (value: Value) => T | null {
  return (field) => {
    const value = bare(field);
    if (is(value)) return value;
    return value === null || value === '' ? null : cannotRead(field, noun);
  };
}
