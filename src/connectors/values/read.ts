import {
  checkerFor,
  Decimal,
  describeValue,
  type Field,
  FormatError,
  isPlainObject,
  messageOf,
  type OptionsOf,
  parseJson,
  structureOf,
  type Type,
  ValueError,
} from '../../sdk/index.js';
import { DATE_NUMBERS, DATE_ORDERS, DateReader } from './dates.js';
import { matchNames } from './names.js';
import { DECIMAL_MARKS, type DecimalMark, NumberReader } from './numbers.js';

/** The options of every format that spells values as text. */
export const VALUE_OPTIONS = {
  'decimal?': DECIMAL_MARKS,
  'date-order?': DATE_ORDERS,
  'date-numbers?': DATE_NUMBERS,
} as const;

/** Reads the value that a part of a text spells, or throws. */
export type TextParser = (text: string, start: number, end: number) => unknown;
/** Turns a parsed JSON value into one of a declared type, or throws. */
export type JsonConverter = (value: unknown) => unknown;

const BOOLEANS = new Map([
  ...['true', 't', 'yes', 'y', '1'].map((word) => [word, true] as const),
  ...['false', 'f', 'no', 'n', '0'].map((word) => [word, false] as const),
]);

/** From this length on, V8 makes a slice a view that keeps the whole piece of the file alive. */
const SHARED_SLICE = 13;

/** Turns the text and JSON of one file into typed values. It remembers how the file spells numbers and dates. */
export class ValueReader {
  private readonly numbers: NumberReader;
  private readonly dates: DateReader;

  /** @param isSheet True for a kind of file that spreadsheets save. */
  constructor(options: OptionsOf<typeof VALUE_OPTIONS>, usualMark: DecimalMark = '.', isSheet = false) {
    this.numbers = new NumberReader(options.decimal, usualMark);
    this.dates = new DateReader(options['date-order'], options['date-numbers'] ?? (isSheet ? 'unknown' : undefined));
  }

  text(type: Type): TextParser {
    const { numbers, dates } = this;
    const { kind } = structureOf(type);
    switch (kind) {
      case 'string':
      case 'object':
      case 'any':
        return copyOf;
      case 'byte':
      case 'short':
      case 'int':
        return numbers.integer(kind);
      case 'long':
        return (text, start, end) => numbers.long(text, start, end);
      case 'float':
        return (text, start, end) => Math.fround(numbers.double(text, start, end));
      case 'double':
        return (text, start, end) => numbers.double(text, start, end);
      case 'decimal':
        return ofCell((cell) => numbers.decimal(cell));
      case 'bool':
        return ofCell((cell) => BOOLEANS.get(cell.toLowerCase()) ?? refuse('true or false', cell));
      case 'bytes':
        return ofCell(fromBase64);
      case 'date':
      case 'timestamp':
        return ofCell((cell) => new Date(dates[kind](cell)));
      case 'array':
      case 'map':
      case 'struct': {
        // Made on first use: `json` asks for this at each level of a type, which would double the work with each.
        let convert: JsonConverter | undefined;
        return ofCell((cell) => {
          convert ??= this.native(type);
          return convert(parseJson(cell, type.includes('decimal')));
        });
      }
    }
  }

  /** A JSON string stands for a value of any type, as a cell would. */
  json(type: Type): JsonConverter {
    const native = this.native(type);
    if (isText(type)) return native;
    const parse = this.text(type);
    return (value) => {
      if (typeof value !== 'string') return native(value);
      const cell = value.trim();
      return cell === '' ? null : parse(cell, 0, cell.length);
    };
  }

  /** The values of the members of an object that match the fields' names, in order. A missing one is null. */
  members(fields: readonly Field[]): (object: Record<string, unknown>) => unknown[] {
    const names = fields.map(({ name }) => name);
    const converters = fields.map(({ type }) => this.json(type));
    const keysOf = keyFinder(names);
    return (object) => {
      const keys = keysOf(object);
      return converters.map((convert, index) => {
        const key = keys[index];
        try {
          return key === undefined ? null : convert(object[key]);
        } catch (error) {
          throw blame(`${names[index]}`, error);
        }
      });
    };
  }

  private native(type: Type): JsonConverter {
    const structure = structureOf(type);
    const check = checkerFor(type);
    switch (structure.kind) {
      case 'string':
        // A fraction is left out: its spelling, as in 1.50, is lost by now.
        return (value) =>
          typeof value === 'bigint' || typeof value === 'boolean' || Number.isSafeInteger(value)
            ? String(value)
            : check(value);
      case 'float':
      case 'double':
        return (value) => check(typeof value === 'object' && Decimal.isDecimal(value) ? value.toNumber() : value);
      case 'bool':
        return (value) => (value === 0 || value === 1 ? value === 1 : check(value));
      case 'timestamp':
        return (value) => (typeof value === 'number' ? new Date(this.dates.timestamp(String(value))) : check(value));
      case 'array': {
        const convert = this.json(structure.element);
        return (value) => (Array.isArray(value) ? value.map(convert) : check(value));
      }
      case 'map': {
        const [toKey, toMember] = [this.json(structure.key), this.json(structure.value)];
        return (value) =>
          isPlainObject(value)
            ? new Map(Object.entries(value).map(([key, member]) => [toKey(key), toMember(member)]))
            : check(value);
      }
      case 'struct': {
        const valuesOf = this.members(structure.fields);
        return (value) =>
          isPlainObject(value)
            ? Object.fromEntries(valuesOf(value).map((member, index) => [structure.fields[index]?.name, member]))
            : check(value);
      }
      default:
        return check;
    }
  }
}

/** True for the types whose cells are taken as they are. */
export function isText(type: Type): boolean {
  return type === 'string' || type === 'object' || type === 'any';
}

/** The same error, led by the name of the field at fault. */
export function blame(field: string, error: unknown, line?: number): Error {
  const message = `${field}: ${messageOf(error)}`;
  return error instanceof FormatError ? new FormatError(message, line) : new ValueError(message);
}

/** Finds each name's key in an object. Objects of one file mostly have the same keys, so recent answers are kept. */
function keyFinder(names: readonly string[]): (object: object) => readonly (string | undefined)[] {
  const known = new Map<string, (string | undefined)[]>();
  const exact = new Set(names);
  return (object) => {
    if (names.every((name) => Object.hasOwn(object, name))) return names;
    const keys = Object.keys(object);
    // Writers leave nulls out, and then there is nothing to match.
    if (keys.length > 0 && keys.every((key) => exact.has(key)))
      return names.map((name) => (Object.hasOwn(object, name) ? name : undefined));
    const shape = JSON.stringify(keys);
    let found = known.get(shape);
    if (!found) {
      found = matchKeys(names, keys);
      if (known.size >= 256) known.clear();
      known.set(shape, found);
    }
    return found;
  };
}

function matchKeys(names: readonly string[], keys: readonly string[]): (string | undefined)[] {
  const matches = matchNames(names, keys);
  if (keys.length > 0 && matches.every((found) => found.length === 0)) {
    throw new ValueError(`the object has none of the members ${names.join(', ')}`);
  }
  return matches.map(([first, second], index) => {
    if (first === undefined || second === undefined) return first === undefined ? undefined : keys[first];
    throw new ValueError(`${names[index]} could be ${describeValue(keys[first])} or ${describeValue(keys[second])}`);
  });
}

function ofCell(parse: (cell: string) => unknown): TextParser {
  return (text, start, end) => parse(text.slice(start, end));
}

/** A string that a window or a table can keep without keeping its neighbours in the file. */
export function copyOf(text: string, start: number, end: number): string {
  const cell = text.slice(start, end);
  return end - start < SHARED_SLICE ? cell : ` ${cell}`.slice(1);
}

function fromBase64(cell: string): Uint8Array {
  const bytes = Buffer.from(cell, 'base64');
  const isExact = bytes.toString('base64').replaceAll('=', '') === cell.replace(/={1,2}$/, '');
  return isExact ? new Uint8Array(bytes) : refuse('bytes in base64', cell);
}

function refuse(expected: string, cell: string): never {
  throw new ValueError(`expected ${expected}, got ${describeValue(cell)}`);
}
