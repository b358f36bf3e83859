import {
  Decimal,
  INTEGER_RANGES,
  isDynamic,
  isIntegral,
  isNumeric,
  isTemporal,
  type Long,
  type NumericType,
  type Type,
  toLong,
  toText,
} from '../../../sdk/index.js';
import { decimalOfNumber } from '../../../sdk/small-decimals.js';

/** Takes a value that is not null. Gives null where it has no counterpart in the other type. */
export type Converter = (value: never) => unknown;

type AnyNumber = Long | Decimal;

const DAY = 86_400_000;
const WHOLE_TEXT = /^[+-]?\d+$/;
const FRACTIONAL_TEXT = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const NOT_FINITE_TEXT = /^[+-]?(?:NaN|Infinity)$/;
const TIME_TEXT = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/;

function truncatedLong(value: AnyNumber): Long | null {
  // Adding zero turns -0 into 0.
  if (typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return Math.trunc(value) + 0;
  if (!(Math.abs(Number(value)) <= 2 ** 63)) return null;
  const whole = BigInt(typeof value === 'object' ? value.toFixed(0, Decimal.ROUND_DOWN) : value);
  return BigInt.asIntN(64, whole) === whole ? toLong(whole) : null;
}

/** Converts a number of any type. A fraction is cut off towards zero, and what does not fit becomes null. */
export function numberConverter(to: NumericType): (value: AnyNumber) => AnyNumber | null {
  switch (to) {
    case 'double':
      return (value) => Number(value);
    case 'float':
      return (value) => Math.fround(Number(value));
    case 'decimal':
      return (value) => {
        if (typeof value !== 'number') return new Decimal(String(value));
        return Number.isFinite(value) ? decimalOfNumber(value) : null;
      };
    case 'long':
      return truncatedLong;
    default: {
      const [least, greatest] = INTEGER_RANGES[to];
      return (value) => {
        const whole = truncatedLong(value);
        return whole !== null && whole >= least && whole <= greatest ? whole : null;
      };
    }
  }
}

function parseFractional(text: string): number | null {
  const trimmed = text.trim();
  if (NOT_FINITE_TEXT.test(trimmed)) return Number(trimmed);
  const digits = trimmed.replace(/[fd]$/i, '');
  return FRACTIONAL_TEXT.test(digits) ? Number(digits) : null;
}

function parseDecimal(text: string): Decimal | null {
  const decimal = FRACTIONAL_TEXT.test(text.trim()) ? new Decimal(text.trim()) : null;
  return decimal?.isFinite() ? decimal : null;
}

/** Reads ISO 8601 as epoch milliseconds. A time with no offset is in UTC. */
function parseTime(text: string): number | null {
  const [, day, time = '00:00', offset = 'Z'] = TIME_TEXT.exec(text.trim()) ?? [];
  // Date would read 30 February as a day in March.
  if (day === undefined || !new Date(day).toJSON()?.startsWith(day)) return null;
  return Date.parse(`${day}T${time}${offset}`);
}

function timeConverter(to: 'date' | 'timestamp'): (millis: Long) => Date | null {
  const unit = to === 'date' ? DAY : 1;
  return (millis) => {
    const time = new Date(Math.floor(Number(millis) / unit) * unit);
    return Number.isNaN(time.getTime()) ? null : time;
  };
}

function chain<A, B>(first: (value: A) => B | null, second: (value: B) => unknown): (value: A) => unknown {
  return (value) => {
    const between = first(value);
    return between === null ? null : second(between);
  };
}

function textConverter(to: Type): Converter | undefined {
  if (to === 'bool') return (text: string) => text.toLowerCase() === 'true';
  if (to === 'decimal') return parseDecimal;
  if (to === 'bytes') return (text: string) => new TextEncoder().encode(text);
  if (isTemporal(to)) return chain(parseTime, timeConverter(to));
  if (isIntegral(to))
    return chain((text: string) => (WHOLE_TEXT.test(text) ? BigInt(text) : null), numberConverter(to));
  return isNumeric(to) ? chain(parseFractional, numberConverter(to)) : undefined;
}

/** How `convert` turns one type into another, if it can. */
export function converterFor(from: Type, to: Type): Converter | undefined {
  if (from === to || isDynamic(to)) return (value) => value;
  if (to === 'string') return (value) => toText(value, from);
  if (from === 'string') return textConverter(to);
  if (from === 'bool') return isNumeric(to) ? chain(Number, numberConverter(to)) : undefined;
  if (isTemporal(from)) {
    if (isTemporal(to)) return chain(Number, timeConverter(to));
    return isNumeric(to) ? chain(Number, numberConverter(to)) : undefined;
  }
  if (!isNumeric(from)) return undefined;
  if (to === 'bool') return (value: AnyNumber) => (typeof value === 'object' ? value.equals(1) : value === 1);
  if (isTemporal(to)) return isIntegral(from) ? timeConverter(to) : undefined;
  // A float becomes the decimal that it is written as: 0.1, and not 0.10000000149011612.
  if (from === 'float' && to === 'decimal') return (value) => parseDecimal(toText(value, from));
  return isNumeric(to) ? numberConverter(to) : undefined;
}
