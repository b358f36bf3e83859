import { describeValue } from '../../sdk/index.js';
import { type Element, parseNumber } from './xml.js';

/** Null is a missing value. */
export type Value = number | string | boolean | null;

const DATA_TYPES = ['string', 'integer', 'float', 'double', 'boolean'] as const;
export type DataType = (typeof DATA_TYPES)[number];

export function dataTypeOf(element: Element): DataType | undefined {
  return element.optional('dataType') === undefined ? undefined : element.word('dataType', DATA_TYPES);
}

export const isNumberType = (type: DataType | undefined): boolean =>
  type === 'double' || type === 'float' || type === 'integer';

function toDouble(value: Value): number | undefined {
  return typeof value === 'string' ? parseNumber(value) : Number(value);
}

/** The value in this type, or `undefined` if it has none there. Without a type, it stays as it is. */
export function convert(value: Value, type: DataType | undefined): Value | undefined {
  if (value === null || type === undefined) return value;
  if (type === 'string') return String(value);
  if (type === 'boolean' && typeof value === 'string' && /^(true|false)$/i.test(value)) return /^t/i.test(value);
  const number = toDouble(value);
  if (number === undefined || type === 'double') return number;
  if (type === 'float') return Math.fround(number);
  if (type === 'boolean') return number === 0 || number === 1 ? number === 1 : undefined;
  return Number.isInteger(number) ? number : undefined;
}

export function cast(value: Value, type: DataType | undefined): Value {
  const converted = convert(type === 'integer' && typeof value === 'number' ? Math.trunc(value) : value, type);
  if (converted === undefined) throw new Error(`${describeValue(value)} is not a valid ${type}`);
  return converted;
}

/** A value that the file spells, for comparison with values of this type. Without a type, its look decides. */
export function literal(element: Element, text: string, type: DataType | undefined): Value {
  if (type === undefined) return parseNumber(text) ?? text;
  // A whole number may be compared with a fraction.
  return convert(text, type === 'integer' ? 'double' : type) ?? element.fail(`has "${text}", which is not a ${type}`);
}

export function optionalLiteral(element: Element, attribute: string, type: DataType | undefined): Value {
  const text = element.optional(attribute);
  return text === undefined ? null : literal(element, text, type);
}

export function intervalOf(element: Element, type: DataType | undefined): (value: number) => boolean {
  const closure = element.word('closure', ['openOpen', 'openClosed', 'closedOpen', 'closedClosed']);
  const margin = (name: string, standard: number): number =>
    type === 'float' ? Math.fround(element.number(name, standard)) : element.number(name, standard);
  const [left, right] = [margin('leftMargin', -Infinity), margin('rightMargin', Infinity)];
  const [hasLeft, hasRight] = [closure.startsWith('closed'), closure.endsWith('Closed')];
  return (value) => (hasLeft ? value >= left : value > left) && (hasRight ? value <= right : value < right);
}
