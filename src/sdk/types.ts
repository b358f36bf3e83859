import type { Decimal } from './decimal.js';
import { DefinitionError } from './errors.js';

/** A whole number of 64 bits: a `number` while that is exact, a `bigint` beyond. */
export type Long = number | bigint;

interface SimpleValues {
  bool: boolean;
  byte: number;
  short: number;
  int: number;
  long: Long;
  float: number;
  double: number;
  decimal: Decimal;
  string: string;
  bytes: Uint8Array;
  date: Date;
  timestamp: Date;
  object: unknown;
  any: unknown;
}

export type SimpleType = keyof SimpleValues;

/** A type is its own name, such as `'long'` or `'array<string>'`. Equal types have equal canonical names. */
export type Type = SimpleType | `array<${string}>` | `map<${string}>` | `struct<${string}>`;

/** What a value of type `T` is to TypeScript, null aside. */
export type ValueOf<T extends string> = T extends SimpleType
  ? SimpleValues[T]
  : T extends `array<${infer Element}>`
    ? (ValueOf<Element> | null)[]
    : T extends `map<${infer Key},${infer Value}>`
      ? Map<ValueOf<Key>, ValueOf<Value extends ` ${infer Trimmed}` ? Trimmed : Value> | null>
      : T extends `struct<${string}>`
        ? Record<string, unknown>
        : unknown;

/** A named column of a stream, a table or a struct. */
export interface Field {
  readonly name: string;
  readonly type: Type;
}

export type TypeStructure =
  | { readonly kind: SimpleType }
  | { readonly kind: 'array'; readonly element: Type }
  | { readonly kind: 'map'; readonly key: Type; readonly value: Type }
  | { readonly kind: 'struct'; readonly fields: readonly Field[] };

/** Narrowest first: each widens to those after it. */
export const NUMERIC_TYPES = ['byte', 'short', 'int', 'long', 'decimal', 'float', 'double'] as const;
export type NumericType = (typeof NUMERIC_TYPES)[number];

export const SIMPLE_TYPES: readonly SimpleType[] = [
  'bool',
  ...NUMERIC_TYPES,
  'string',
  'bytes',
  'date',
  'timestamp',
  'object',
  'any',
];

const OTHER_SPELLINGS = new Map<string, SimpleType>([
  ['boolean', 'bool'],
  ['tinyint', 'byte'],
  ['smallint', 'short'],
  ['integer', 'int'],
  ['bigint', 'long'],
  ['varchar', 'string'],
  ['binary', 'bytes'],
  ['datetime', 'timestamp'],
]);

export function isNumeric(type: string): type is NumericType {
  return NUMERIC_TYPES.includes(type as NumericType);
}

export function isIntegral(type: string): type is 'byte' | 'short' | 'int' | 'long' {
  return type === 'byte' || type === 'short' || type === 'int' || type === 'long';
}

/** True for the types whose values are only known when they come. */
export function isDynamic(type: string): type is 'object' | 'any' {
  return type === 'object' || type === 'any';
}

export function isTemporal(type: string): type is 'date' | 'timestamp' {
  return type === 'date' || type === 'timestamp';
}

export function widerOf(a: NumericType, b: NumericType): NumericType {
  return NUMERIC_TYPES.indexOf(a) < NUMERIC_TYPES.indexOf(b) ? b : a;
}

/** Cuts a list of types at the commas that stand outside any brackets. */
export function splitTypeList(text: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of text) {
    if ('<('.includes(character)) depth++;
    if ('>)'.includes(character)) depth--;
    if (character === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim());
}

/** Takes a type apart. It may be in any letter case, and spelt as in SQL. */
export function structureOf(text: string): TypeStructure {
  const [, word = '', inner] = /^\s*(\w+)\s*(?:<(.*)>|\([\d\s,]*\))?\s*$/s.exec(text) ?? [];
  const kind = word.toLowerCase();
  if (inner === undefined) {
    const simple = OTHER_SPELLINGS.get(kind) ?? SIMPLE_TYPES.find((type) => type === kind);
    if (simple) return { kind: simple };
  } else {
    const parts = splitTypeList(inner);
    const [first = '', second = ''] = parts;
    if (kind === 'array' && parts.length === 1) return { kind, element: parseType(first) };
    if (kind === 'map' && parts.length === 2) return { kind, key: parseType(first), value: parseType(second) };
    if (kind === 'struct' && parts.every((part) => /^\w+\s*:/.test(part)))
      return { kind, fields: parts.map(parseField) };
  }
  throw new DefinitionError(
    `"${text}" is not a type. The types are ${SIMPLE_TYPES.join(', ')}, array<T>, map<K,V> and struct<name:T>`,
  );
}

function parseField(text: string): Field {
  const colon = text.indexOf(':');
  return { name: text.slice(0, colon).trim(), type: parseType(text.slice(colon + 1)) };
}

/** The canonical name of a type: `'ARRAY< BigInt >'` is `'array<long>'`. */
export function parseType(text: string): Type {
  const structure = structureOf(text);
  switch (structure.kind) {
    case 'array':
      return `array<${structure.element}>`;
    case 'map':
      return `map<${structure.key},${structure.value}>`;
    case 'struct':
      return `struct<${structure.fields.map(({ name, type }) => `${name}:${type}`).join(',')}>`;
    default:
      return structure.kind;
  }
}
