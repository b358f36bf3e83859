import { Decimal, INTEGER_RANGES, isNumeric, type SimpleType, structureOf, type Type, widerOf } from '../sdk/index.js';

const WHOLE = [1, 2, 3, 0, -1, 7, -5, 10, 100];
// Sums and products of these are exact, so a result that is off was seldom only rounded.
const FRACTIONAL = [1, 2, 3, 0, -1, 0.5, -2.25, 10, 100];
const TEXTS = ['a', 'b', 'c', '1', '2', '', 'A', 'a b', '-3.5'];
const DAYS = ['2024-01-01', '2024-01-02', '2024-02-29', '1999-12-31'];

const ORDINARY: Readonly<Record<SimpleType, () => unknown[]>> = {
  bool: () => [true, false],
  byte: () => WHOLE,
  short: () => WHOLE,
  int: () => WHOLE,
  long: () => WHOLE,
  float: () => FRACTIONAL,
  double: () => FRACTIONAL,
  decimal: () => FRACTIONAL.map((value) => new Decimal(value)),
  string: () => TEXTS,
  bytes: () => TEXTS.map((text) => new TextEncoder().encode(text)),
  date: () => DAYS.map((day) => new Date(day)),
  timestamp: () => DAYS.map((day) => new Date(`${day}T12:30:00Z`)),
  object: () => ['a', 'b', 1, 2, 0.5, true],
  any: () => ORDINARY.object(),
};

const NOT_FINITE = [Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
const LARGEST_FLOAT = (2 - 2 ** -23) * 2 ** 127;

const EXTREME: Readonly<Record<SimpleType, () => unknown[]>> = {
  bool: () => [true, false],
  byte: () => [0, -1, ...INTEGER_RANGES.byte],
  short: () => [0, -1, ...INTEGER_RANGES.short],
  int: () => [0, -1, ...INTEGER_RANGES.int],
  long: () => [0, -1, Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER, -(2n ** 63n), 2n ** 63n - 1n],
  float: () => [0, -1, 0.5, 2 ** -149, -LARGEST_FLOAT, LARGEST_FLOAT, ...NOT_FINITE],
  double: () => [0, -1, 0.5, Number.MIN_VALUE, -Number.MAX_VALUE, Number.MAX_VALUE, ...NOT_FINITE],
  decimal: () => ['0', '-1', '1e-30', '-1e30', '9'.repeat(38)].map((text) => new Decimal(text)),
  string: () => ['', ' ', '0', 'é🌊', 'a\n"b",\0', 'x'.repeat(10_000)],
  bytes: () => [new Uint8Array(), Uint8Array.of(0), Uint8Array.of(0xff, 0xfe, 0x80)],
  date: () => ['1970-01-01', '0001-01-01', '9999-12-31'].map((day) => new Date(day)),
  timestamp: () => [...EXTREME.date(), new Date(-1)],
  object: () => ['', 0, -0.5, false, [], {}],
  any: () => EXTREME.object(),
};

/** Small, finite values of a type, the simplest first. */
export function ordinaryValues(type: Type): unknown[] {
  return valuesOf(type, ORDINARY);
}

/** The values at the edges of a type: empty, zero, least and greatest. */
export function extremeValues(type: Type): unknown[] {
  return valuesOf(type, EXTREME);
}

function valuesOf(type: Type, simple: typeof ORDINARY): unknown[] {
  const structure = structureOf(type);
  switch (structure.kind) {
    case 'array': {
      const elements = valuesOf(structure.element, simple);
      return [...elements.map((element) => [element]), elements.slice(0, 3), []];
    }
    case 'map': {
      const entries = zip([ordinaryValues(structure.key), valuesOf(structure.value, simple)]) as [unknown, unknown][];
      return [...entries.map((entry) => new Map([entry])), new Map(entries.slice(0, 3)), new Map()];
    }
    case 'struct':
      return zip(structure.fields.map((field) => valuesOf(field.type, simple))).map((members) =>
        Object.fromEntries(structure.fields.map(({ name }, index) => [name, members[index]])),
      );
    default:
      return simple[structure.kind]();
  }
}

/** Rows that hold the first value of each column, then the second, and so on. Short columns start over. */
export function zip(columns: readonly (readonly unknown[])[]): unknown[][] {
  const length = Math.max(1, ...columns.map((column) => column.length));
  return Array.from({ length }, (_, index) => columns.map((column) => column[index % column.length]));
}

/** The type that a column with these values would have. Undefined if they are all null. */
export function typeOfValues(values: readonly unknown[]): Type | undefined {
  const [first, ...others] = values.filter((value) => value !== null && value !== undefined).map(typeOfValue);
  return others.reduce((a, b) => (a === b ? a : a && isNumeric(a) && isNumeric(b) ? widerOf(a, b) : 'object'), first);
}

function typeOfValue(value: unknown): Type {
  if (typeof value === 'number') return (value | 0) === value ? 'int' : Number.isSafeInteger(value) ? 'long' : 'double';
  if (typeof value === 'bigint') return 'long';
  if (typeof value === 'string') return 'string';
  if (typeof value === 'boolean') return 'bool';
  if (Decimal.isDecimal(value)) return 'decimal';
  if (value instanceof Date) return 'timestamp';
  if (Array.isArray(value)) return `array<${typeOfValues(value) ?? 'object'}>`;
  return value instanceof Uint8Array ? 'bytes' : 'object';
}
