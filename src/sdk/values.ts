import { inspect } from 'node:util';
import { Decimal } from './decimal.js';
import { ValueError } from './errors.js';
import { shortened } from './shortened.js';
import { type Long, structureOf, type Type, type TypeStructure } from './types.js';

/** The least and the greatest value of the whole-number types that always fit a `number`. */
export const INTEGER_RANGES = {
  byte: [-(2 ** 7), 2 ** 7 - 1],
  short: [-(2 ** 15), 2 ** 15 - 1],
  int: [-(2 ** 31), 2 ** 31 - 1],
} as const;

/** A short, one-line picture of a value, for messages. */
export function describeValue(value: unknown): string {
  if (typeof value === 'bigint') return String(value);
  if (typeof value === 'string') return JSON.stringify(shortened(value, 80));
  return inspect(value, { depth: 2, breakLength: Number.POSITIVE_INFINITY, maxArrayLength: 10, maxStringLength: 80 });
}

/** The one spelling of a long, so that equal longs are `===`. Throws beyond 64 bits. */
export function toLong(value: bigint): Long {
  if (BigInt.asIntN(64, value) !== value) throw new ValueError(`${value} does not fit a long`);
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : value;
}

export function isPromise(value: unknown): value is Promise<unknown> {
  return value instanceof Promise;
}

/** Gives a value in the engine's own form, with `undefined` as null, or throws a `ValueError`. */
export type Checker = (value: unknown) => unknown;

export function checkerFor(type: Type): Checker {
  const accept = acceptorFor(structureOf(type));
  return (value) => {
    if (value === null || value === undefined) return null;
    const accepted = accept(value);
    if (accepted === undefined) throw new ValueError(`expected ${type}, got ${describeValue(value)}`);
    return accepted;
  };
}

function acceptDouble(value: unknown): number | undefined {
  return typeof value === 'number' || typeof value === 'bigint' ? Number(value) : undefined;
}

function acceptLong(value: unknown): Long | undefined {
  if (typeof value === 'bigint') return toLong(value);
  if (typeof value !== 'number' || !Number.isInteger(value)) return undefined;
  if (Number.isSafeInteger(value)) return value + 0;
  throw new ValueError(`${value} is beyond 2^53, where a number has already lost digits: use a bigint`);
}

/** Each acceptor gives `undefined` for a value of another type. */
function acceptorFor(type: TypeStructure): (value: unknown) => unknown {
  switch (type.kind) {
    case 'bool':
      return (value) => (typeof value === 'boolean' ? value : undefined);
    case 'string':
      return (value) => (typeof value === 'string' ? value : undefined);
    case 'byte':
    case 'short':
    case 'int': {
      const [least, greatest] = INTEGER_RANGES[type.kind];
      return (value) => {
        const number = acceptDouble(value) ?? Number.NaN;
        return Number.isInteger(number) && number >= least && number <= greatest ? number + 0 : undefined;
      };
    }
    case 'long':
      return acceptLong;
    case 'float':
      return (value) => (acceptDouble(value) === undefined ? undefined : Math.fround(Number(value)));
    case 'double':
      return acceptDouble;
    case 'decimal':
      return (value) => {
        const decimal =
          Decimal.isDecimal(value) || acceptDouble(value) !== undefined ? new Decimal(String(value)) : null;
        return decimal?.isFinite() ? decimal : undefined;
      };
    case 'bytes':
      return (value) => (value instanceof Uint8Array ? value : undefined);
    case 'date':
    case 'timestamp':
      return (value) => (value instanceof Date && !Number.isNaN(value.getTime()) ? value : undefined);
    case 'object':
    case 'any':
      return (value) => (typeof value === 'bigint' && Number.isSafeInteger(Number(value)) ? Number(value) : value);
    case 'array': {
      const checkElement = checkerFor(type.element);
      return (value) => (Array.isArray(value) ? Array.from(value, checkElement) : undefined);
    }
    case 'map': {
      const checkKey = checkerFor(type.key);
      const checkValue = checkerFor(type.value);
      return (value) => {
        const entries = value instanceof Map ? [...value] : isPlainObject(value) ? Object.entries(value) : undefined;
        return entries && new Map(entries.map(([key, member]) => [checkKey(key), checkValue(member)]));
      };
    }
    case 'struct': {
      const checkers = type.fields.map(({ name, type }) => [name, checkerFor(type)] as const);
      return (value) =>
        isPlainObject(value)
          ? Object.fromEntries(
              checkers.map(([name, check]) => [name, check(Object.hasOwn(value, name) ? value[name] : null)]),
            )
          : undefined;
    }
  }
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

/** As an assignment, but the name `__proto__` is data like any other. */
export function setMember<T>(object: Record<string, T>, name: string, value: T): void {
  if (name !== '__proto__') object[name] = value;
  else Object.defineProperty(object, name, { value, enumerable: true, writable: true, configurable: true });
}

/** How deep lists and maps may lie within each other. */
export const DEEPEST_VALUE = 500;

/** A copy that shares no list, map, set or plain object with the value. */
export function deepCopy<T>(value: T): T {
  return copyAt(value, 0) as T;
}

function copyAt(value: unknown, depth: number): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (depth >= DEEPEST_VALUE) throw new ValueError(`a value nests more than ${DEEPEST_VALUE} deep, or holds itself`);
  if (Array.isArray(value)) return value.map((member) => copyAt(member, depth + 1));
  if (value instanceof Set) return new Set(value);
  if (value instanceof Map) {
    const map = new Map();
    for (const [key, member] of value) map.set(copyAt(key, depth + 1), copyAt(member, depth + 1));
    return map;
  }
  if (!isPlainObject(value)) return value;
  // After the spread even `__proto__` is an own property, which an assignment treats as data.
  const object: Record<string, unknown> = { ...value };
  for (const key in object) if (typeof object[key] === 'object') object[key] = copyAt(object[key], depth + 1);
  return object;
}
