import type { SchemaElement } from 'hyparquet';
import { Decimal, parseJson, type TableField, toLong, ValueError } from '../../sdk/index.js';
import { LAST_TIME } from '../values/dates.js';

/** The key under which a file lists the text columns that hold decimals with no fixed scale. */
export const DECIMALS_KEY = 'millrace.decimals';

/** Turns a stored value, which is not null, into the engine's. */
export type Convert = (stored: never) => unknown;

/** How to read one node of a file's schema. */
export interface Reading extends Omit<TableField, 'name'> {
  /** Absent where the stored values are right as they are. */
  readonly convert?: Convert | undefined;
}

/** `as` is the annotation that hyparquet is shown. It is left no numbers to convert, since it reads decimals as doubles. */
export interface Leaf extends Reading {
  readonly as?: Pick<SchemaElement, 'converted_type' | 'logical_type'>;
}

const TEXT = { converted_type: 'UTF8' } as const;
/** As many as any database declares. Printing a decimal takes memory for each place of its scale. */
const MOST_DIGITS = 1000;
const DAY = 86_400_000;
const PER_MILLISECOND = { MILLIS: 1, MICROS: 1000, NANOS: 1_000_000 } as const;
type Unit = keyof typeof PER_MILLISECOND;

export function leafOf(element: SchemaElement, isDecimalText: boolean): Leaf {
  const { type, converted_type: converted = '', logical_type: logical } = element;
  const [, word = converted, detail] = /^(TIME|TIMESTAMP|INT|UINT)_(\w+)$/.exec(converted) ?? [];
  const unit = (logical && 'unit' in logical ? logical.unit : detail) as Unit;
  const bits = logical?.type === 'INTEGER' ? logical.bitWidth : Number(detail);
  if (isDecimalText) return { type: 'decimal', as: TEXT, convert: (text: string) => new Decimal(text) };
  switch (logical?.type === 'INTEGER' ? (logical.isSigned ? 'INT' : 'UINT') : (logical?.type ?? word)) {
    case 'UTF8':
    case 'STRING':
    case 'ENUM':
      return { type: 'string', as: TEXT };
    case 'JSON':
      return { type: 'object', as: TEXT, convert: (text: string) => parseJson(text, false) };
    case 'UUID':
      return { type: 'string', as: { logical_type: logical } };
    case 'FLOAT16':
      return { type: 'float', as: { logical_type: logical } };
    case 'DECIMAL':
      return decimalLeaf(logical?.type === 'DECIMAL' ? logical : element);
    case 'DATE':
      return { type: 'date', convert: (days: number) => dateAt(days * DAY) };
    case 'TIMESTAMP':
      return { type: 'timestamp', convert: timestampReader(PER_MILLISECOND[unit]) };
    case 'TIME':
      return { type: 'string', convert: (count: number | bigint) => timeOfDay(Number(count), PER_MILLISECOND[unit]) };
    case 'UINT':
      if (bits < 32) return { type: 'int' };
      if (bits === 32) return { type: 'long', convert: (value: number) => value >>> 0 };
      return {
        ...decimalLeaf({ precision: 20 }),
        convert: (value: number | bigint) => new Decimal(`${BigInt.asUintN(64, BigInt(value))}`),
      };
  }
  if (type === 'INT32') return { type: bits === 8 ? 'byte' : bits === 16 ? 'short' : 'int' };
  if (type === 'INT64') return { type: 'long', convert: longOf };
  if (type === 'INT96') return { type: 'timestamp' };
  return { type: type === 'BOOLEAN' ? 'bool' : type === 'FLOAT' ? 'float' : type === 'DOUBLE' ? 'double' : 'bytes' };
}

/** A page of 64-bit values has been made numbers already if all of them are safe. */
function longOf(value: number | bigint): unknown {
  return typeof value === 'number' ? value : toLong(value);
}

function decimalLeaf({ precision = 38, scale = 0 }: { precision?: number; scale?: number }): Leaf {
  if (!(scale >= 0 && scale <= precision && precision <= MOST_DIGITS))
    throw new Error(`a column has the type decimal(${precision},${scale})`);
  const convert = (stored: number | bigint | Uint8Array): Decimal =>
    new Decimal(`${typeof stored === 'object' ? signed(stored) : stored}e-${scale}`);
  return { type: 'decimal', precision, scale, convert };
}

/** Big-endian two's complement. */
function signed(bytes: Uint8Array): bigint {
  return BigInt.asIntN(8 * bytes.length, BigInt(`0x0${Buffer.from(bytes).toString('hex')}`));
}

function dateAt(time: number): Date {
  if (Math.abs(time) <= LAST_TIME) return new Date(time);
  throw new ValueError('a date is infinite, or too far from 1970');
}

function timestampReader(perMillisecond: number): Convert {
  const divisor = BigInt(perMillisecond);
  return (count: number | bigint) => {
    const rest = typeof count === 'number' ? count % perMillisecond : Number(count % divisor);
    const whole = typeof count === 'number' ? (count - rest) / perMillisecond : Number(count / divisor);
    return dateAt(rest < 0 ? whole - 1 : whole);
  };
}

function timeOfDay(count: number, perMillisecond: number): string {
  const perSecond = 1000 * perMillisecond;
  const clock = new Date(Math.floor(count / perSecond) * 1000).toISOString().slice(11, 19);
  return `${clock}${`.${String(perSecond + (count % perSecond)).slice(1)}`.replace(/\.?0*$/, '')}`;
}
