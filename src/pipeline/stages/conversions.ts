import { DateReader, isSerial } from '../../connectors/values/dates.js';
import { type Charset, charsetOf } from '../../library/el/charsets.js';
import { asDouble, asLong, asScaled, asSmallWhole, cannotRead, textOf } from '../../library/el/coercions.js';
import { hostZone } from '../../library/el/host-zone.js';
import { bare, type PipelineRecord, scaled, typed, type Value } from '../../library/el/record/index.js';
import { checkedTime, type DatePattern, toInstant, type Zone } from '../../library/shared/time/index.js';
import type { Clock } from '../../runtime/time/clock.js';
import { type Decimal, ValueError } from '../../sdk/index.js';
import { isContainer } from './fields.js';

export const TARGET_TYPES = [
  'boolean',
  'char',
  'byte',
  'short',
  'integer',
  'long',
  'float',
  'double',
  'decimal',
  'string',
  'date',
  'time',
  'datetime',
  'byte_array',
] as const;
export type TargetType = (typeof TARGET_TYPES)[number];

/** In the order of `Decimal`'s rounding modes. */
export const ROUNDINGS = ['up', 'down', 'ceiling', 'floor', 'half_up', 'half_down', 'half_even'] as const;

interface Details {
  readonly format?: DatePattern;
  readonly zone?: Zone;
  readonly locale?: string;
  readonly scale?: number;
  readonly rounding?: (typeof ROUNDINGS)[number];
  readonly encoding?: Charset;
}

/** The clock decides the century of a two-digit year. A locale overrules `decimalCommas`. */
export type Converter = (value: Value, clock: Clock, decimalCommas?: PipelineRecord['decimalCommas']) => Value;

type Numeral = (value: Value) => Value;

/** Null stays null in the new type, and so does an empty text unless that type is text. */
export function converterTo(target: TargetType, details: Details): Converter {
  const type = target.toUpperCase() as Uppercase<TargetType>;
  const usual = ruleFor(target, details, numeralReader(details.locale));
  const ruleIn = (commas: 'used' | 'possible'): Converter =>
    details.locale === undefined ? ruleFor(target, details, (field) => numeralIn(commas, field)) : usual;
  const rules = { used: ruleIn('used'), possible: ruleIn('possible') };
  const keepsEmpty = target === 'string' || target === 'byte_array';
  return (value, clock, decimalCommas) => {
    if (bare(value) === null || (value === '' && !keepsEmpty)) return typed(type, null);
    if (isContainer(value)) cannotRead(value, `one ${type}`);
    const result = (decimalCommas ? rules[decimalCommas] : usual)(value, clock);
    return type === 'DECIMAL' ? result : typed(type, bare(result) as never);
  };
}

function ruleFor(target: TargetType, details: Details, numeral: Numeral): Converter {
  const { format, scale, rounding, encoding = charsetOf('UTF-8') } = details;
  const wholeOf = (value: Value): Value => {
    const number = numeral(value);
    return typeof number === 'string' && /[.e]/i.test(number) ? asScaled(number).value : number;
  };
  switch (target) {
    case 'boolean':
      return booleanOf;
    case 'char':
      return (value) => textOf(value, '').charAt(0);
    case 'byte':
    case 'short':
    case 'integer': {
      const narrow = asSmallWhole(target === 'integer' ? 'int' : target);
      return (value) => narrow(wholeOf(value));
    }
    case 'long':
      return (value) => asLong(wholeOf(value));
    case 'float':
      return (value) => Math.fround(asDouble(numeral(value)));
    case 'double':
      return (value) => asDouble(numeral(value));
    case 'decimal':
      return (field) => {
        const { value, scale: own } = asScaled(numeral(field));
        if (scale === undefined || value.decimalPlaces() <= scale) return scaled(value, scale ?? own);
        if (!rounding) throw new ValueError(`${value} has more than ${scale} decimals, and no "rounding" is given`);
        return scaled(value.toDecimalPlaces(scale, ROUNDINGS.indexOf(rounding) as typeof Decimal.ROUND_UP), scale);
      };
    case 'string':
      return (field) => {
        const value = bare(field);
        if (value instanceof Uint8Array) return encoding.decode(Buffer.from(value));
        if (!(value instanceof Date)) return textOf(field, '');
        return format?.format(value.getTime(), details.zone ?? hostZone()) ?? value.toISOString();
      };
    case 'byte_array':
      return (value) => (value instanceof Uint8Array ? value : new Uint8Array(encoding.encode(textOf(value, ''))));
    default:
      return dateReader(details);
  }
}

function booleanOf(field: Value): boolean {
  const value = bare(field);
  if (typeof value === 'boolean') return value;
  if (typeof value === 'string' && /^\s*(true|t|yes|y|1)\s*$/i.test(value)) return true;
  if (typeof value === 'string' && /^\s*(false|f|no|n|0)\s*$/i.test(value)) return false;
  return typeof value === 'string' ? cannotRead(field, 'a boolean') : asDouble(field) !== 0;
}

function numeralReader(locale: string | undefined): Numeral {
  const parts = locale === undefined ? [] : new Intl.NumberFormat(locale).formatToParts(1234567.5);
  const markOf = (type: string): string | undefined => parts.find((part) => part.type === type)?.value;
  return markedReader(markOf('decimal') ?? '.', markOf('group') ?? ',');
}

const [withComma, withPoint] = [markedReader(',', '.'), markedReader('.', ',')];

/** For the text of a file that has, or may have, decimal commas. An earlier stage may still have written a point. */
export function numeralIn(commas: 'used' | 'possible', field: Value): Value {
  if (typeof field !== 'string') return withPoint(field);
  const [, mark] = /^\s*[+-]?[1-9]\d{0,2}([.,])\d{3}\s*$/.exec(field) ?? [];
  if (mark === (commas === 'used' ? '.' : ','))
    throw new ValueError(
      `the "${mark}" in "${field}" may be a decimal mark or separate thousands in this file. Convert it with a "locale", such as de-DE or en-US`,
    );
  return (commas === 'used' && /,[^.]*$|\..*\./.test(field) ? withComma : withPoint)(field);
}

/** Rewrites a number as Java's parsers take it. Marks between digits count only in groups, so `1,5` is never 15. */
function markedReader(point: string, mark: string): Numeral {
  const marks = /\s/.test(mark) ? '\\s' : `[${mark}]`;
  const grouped = new RegExp(`^[+-]?[1-9]\\d{0,2}(?:${marks}\\d{2,3})*${marks}\\d{3}(?:[${point}]\\d*)?$`);
  const everyMark = new RegExp(marks, 'g');
  return (field) => {
    if (typeof field !== 'string') {
      const value = bare(field);
      if (typeof value === 'boolean') return Number(value);
      return value instanceof Date ? value.getTime() : field;
    }
    const text = field.trim();
    const digits = grouped.test(text) ? text.replace(everyMark, '') : text;
    if (digits === '' || (point !== '.' && digits.includes('.'))) cannotRead(field, 'a number');
    return point === '.' ? digits : digits.replace(point, '.');
  };
}

function dateReader({ format, zone }: Details): Converter {
  const common = new DateReader(undefined);
  return (field, clock) => {
    const value = bare(field);
    if (value instanceof Date) return value;
    if (typeof value !== 'string') return new Date(checkedTime(Number(asLong(field))));
    if (format) return new Date(format.parse(value, clock, zone ?? hostZone(), 'later'));
    if (isSerial(value.trim()))
      cannotRead(
        field,
        `a date, as it may be a spreadsheet's. Declare it a date under "columns", or convert it to long first`,
      );
    const time = common.timestamp(value.trim());
    const isInstant = /^-?\d+$|:\d\d(\.\d+)?\s*(Z|UTC|GMT|[+-]\d\d(:?\d\d)?)$/i.test(value.trim());
    return new Date(isInstant ? time : toInstant(time, zone ?? hostZone(), 'later'));
  };
}
