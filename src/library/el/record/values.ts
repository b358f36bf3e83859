import { DEEPEST_VALUE, Decimal, isPlainObject, setMember, ValueError } from '../../../sdk/index.js';

export const FIELD_TYPES = [
  'BOOLEAN',
  'CHAR',
  'BYTE',
  'SHORT',
  'INTEGER',
  'LONG',
  'FLOAT',
  'DOUBLE',
  'DECIMAL',
  'STRING',
  'DATE',
  'TIME',
  'DATETIME',
  'ZONED_DATETIME',
  'BYTE_ARRAY',
  'FILE_REF',
  'LIST',
  'MAP',
  'LIST_MAP',
] as const;
export type FieldType = (typeof FIELD_TYPES)[number];

export type Scalar = null | boolean | number | bigint | string | Decimal | Date | Uint8Array;

/** A scalar beside a type that it does not show by itself: an INTEGER, a whole DOUBLE, a null LONG. Made by `typed`. */
export class Typed {
  constructor(
    readonly type: FieldType,
    readonly value: Scalar,
  ) {}

  toJSON(): Scalar {
    return this.value;
  }
}

/** A DECIMAL whose last digits after the point are zeros, which a `Decimal` forgets. Made by `scaled`. */
export class ScaledDecimal extends Typed {
  constructor(
    override readonly value: Decimal,
    readonly scale: number,
  ) {
    super('DECIMAL', value);
  }

  override toString(): string {
    return this.value.toFixed(this.scale);
  }
}

/** A DECIMAL with at least this many digits after the point. */
export function scaled(value: Decimal, scale: number): Decimal | ScaledDecimal {
  return scale > value.decimalPlaces() ? new ScaledDecimal(value, scale) : value;
}

/**
 * What a field holds. The output of `JSON.parse` is one as it stands: an array is a LIST, a plain object a MAP, a whole
 * number a LONG and null a STRING. A `Map` is a LIST_MAP. A type moves with its value, so a stage need not track it.
 */
export type Value = Scalar | Typed | Value[] | FieldMap;
export type FieldMap = { [name: string]: Value } | Map<string, Value>;

export function typeOf(value: Value): FieldType {
  if (typeof value === 'string' || value === null) return 'STRING';
  if (typeof value === 'number') return Number.isSafeInteger(value) ? 'LONG' : 'DOUBLE';
  if (typeof value === 'boolean') return 'BOOLEAN';
  if (typeof value === 'bigint') return 'LONG';
  if (value instanceof Typed) return value.type;
  if (Array.isArray(value)) return 'LIST';
  if (value instanceof Map) return 'LIST_MAP';
  if (value instanceof Date) return 'DATETIME';
  if (value instanceof Uint8Array) return 'BYTE_ARRAY';
  return value instanceof Decimal ? 'DECIMAL' : 'MAP';
}

/** The value as a field of this type, which it must already fit. */
export function typed(type: FieldType, value: Scalar): Value {
  return typeOf(value) === type ? value : new Typed(type, value);
}

/** The value without the type beside it. The members of a list or map keep theirs. */
export function bare(value: Value): Exclude<Value, Typed> {
  return value instanceof Typed ? value.value : value;
}

export function isMap(value: unknown): value is FieldMap {
  return (
    isPlainObject(value) ||
    (typeof value === 'object' && typeOf(value as Value).endsWith('MAP') && !(value instanceof Typed))
  );
}

export function entriesOf(map: FieldMap): [string, Value][] {
  return map instanceof Map ? [...map] : Object.entries(map);
}

export function namesOf(map: FieldMap): string[] {
  return map instanceof Map ? [...map.keys()] : Object.keys(map);
}

/** The one safe way to write to a map: a name such as `__proto__` is data. */
export function setEntry(map: FieldMap, name: string, value: Value): void {
  if (map instanceof Map) map.set(name, value);
  else setMember(map, name, value);
}

/** A copy that shares nothing that could be changed. Use it for whatever goes into a second record or field. */
export function copyValue(value: Value): Value {
  return typeof value === 'object' && value !== null ? copyAt(value, true, 0) : value;
}

/** A copy for a user's code, with no `Typed` at any depth. */
export function plainValue(value: Value): unknown {
  return typeof value === 'string' || typeof value !== 'object' ? value : copyAt(value, false, 0);
}

function copyAt(value: Value | undefined, keepsTypes: boolean, depth: number): Value {
  if (typeof value !== 'object' || value === null) return value ?? null;
  if (depth >= DEEPEST_VALUE) throw new ValueError(`a value nests more than ${DEEPEST_VALUE} deep, or holds itself`);
  if (Array.isArray(value)) return value.map((member) => copyAt(member, keepsTypes, depth + 1));
  if (value instanceof Typed) {
    const inner = copyAt(value.value, keepsTypes, depth) as Scalar;
    if (!keepsTypes) return inner;
    return inner === value.value ? value : new Typed(value.type, inner);
  }
  if (value instanceof Map) {
    const map = new Map<string, Value>();
    for (const [name, member] of value) map.set(name, copyAt(member, keepsTypes, depth + 1));
    return map;
  }
  if (value instanceof Date) return new Date(value);
  if (value instanceof Uint8Array) return new Uint8Array(value);
  if (value instanceof Decimal) return value;
  // No field holds a set, but a user's code may hand one over.
  if (value instanceof Set) return copyAt([...value], keepsTypes, depth);
  // After the spread even `__proto__` is an own property, which an assignment treats as data.
  const map = { ...value };
  for (const name in map) if (typeof map[name] === 'object') map[name] = copyAt(map[name], keepsTypes, depth + 1);
  return map;
}
