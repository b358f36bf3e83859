import {
  ArgumentError,
  Decimal,
  describeValue,
  isDynamic,
  isIntegral,
  isNumeric,
  isPlainObject,
  parseType,
  scalar,
  structureOf,
  type Type,
  type TypeStructure,
  ValueError,
} from '../../sdk/index.js';
import { converterFor, numberConverter } from '../core/functions/converters.js';
import { roundHalfToEven } from '../shared/numbers.js';
import { firstType } from './family.js';
import { textOf } from './text-of.js';

/** Takes a value that is not null. Gives null where it has no counterpart in the other type. */
type Caster = (value: never) => unknown;

const TRUTHS = new Map([
  ...['true', 't', 'yes', 'y', '1'].map((word) => [word, true] as const),
  ...['false', 'f', 'no', 'n', '0'].map((word) => [word, false] as const),
]);
/** Beyond this exponent, exact sums of decimals would need too many digits. */
const MAX_EXPONENT = 400;
const SHORT_WHOLE = /^[+-]?\d{1,15}$/;

/** How CAST turns one type into another, if it can. */
export function casterFor(from: Type, to: Type): Caster | undefined {
  if (from === to || isDynamic(to)) return (value) => value;
  if (to === 'string') return (value) => textOf(value, from);
  if (isDynamic(from)) return dynamicCaster(to);
  if (to.includes('<')) return collectionCaster(structureOf(from), structureOf(to));
  if (to === 'bool' && from === 'string') return (text: string) => TRUTHS.get(text.trim().toLowerCase()) ?? null;
  if (to === 'bool' && isNumeric(from)) return (value) => Number(value) !== 0;
  if (to === 'decimal' && from === 'string') return readDecimal;
  if (!isIntegral(to)) return converterFor(from, to);

  const fit = numberConverter(to);
  const fitDecimal = (value: Decimal | null) => value && fit(value.round());
  if (from === 'string')
    return (text: string) => (SHORT_WHOLE.test(text) ? fit(Number(text)) : fitDecimal(readDecimal(text)));
  if (from === 'double' || from === 'float') return (value: number) => fit(roundHalfToEven(value));
  return from === 'decimal' ? fitDecimal : converterFor(from, to);
}

/** As `casterFor` to a whole number, but it cuts a fraction off. */
function cuttingCasterFor(from: Type, to: Type): Caster | undefined {
  const exact = casterFor(from, 'decimal');
  if (!isIntegral(to) || !exact) return undefined;
  const fit = numberConverter(to);
  if (isNumeric(from)) return fit;
  return (value) => {
    const number = typeof value === 'string' && SHORT_WHOLE.test(value) ? Number(value) : exact(value);
    return number === null ? null : fit(number as number | Decimal);
  };
}

const parseDecimal = converterFor('string', 'decimal') as (text: string) => Decimal | null;

function readDecimal(text: string): Decimal | null {
  const value = parseDecimal(text);
  return value && Math.abs(value.e) <= MAX_EXPONENT ? value : null;
}

function typeOfValue(value: unknown, wanted: TypeStructure): Type | undefined {
  if (typeof value === 'number') return Number.isSafeInteger(value) ? 'long' : 'double';
  if (typeof value !== 'object')
    return typeof value === 'bigint' ? 'long' : typeof value === 'boolean' ? 'bool' : 'string';
  if (value instanceof Date) return 'timestamp';
  if (value instanceof Uint8Array) return 'bytes';
  if (Decimal.isDecimal(value)) return 'decimal';
  if (Array.isArray(value)) return 'array<any>';
  if (wanted.kind !== 'struct') return value instanceof Map || isPlainObject(value) ? 'map<any,any>' : undefined;
  return isPlainObject(value) ? `struct<${wanted.fields.map(({ name }) => `${name}:any`).join()}>` : undefined;
}

function dynamicCaster(to: Type): Caster {
  const wanted = structureOf(to);
  const casters = new Map<Type, Caster | undefined>();
  return (value) => {
    const from = typeOfValue(value, wanted);
    if (from && !casters.has(from)) casters.set(from, casterFor(from, to));
    return (from && casters.get(from)?.(value)) ?? null;
  };
}

/** For a member of a collection: null stays null, and `undefined` says that it has no counterpart. */
function memberCaster(from: Type, to: Type): ((value: unknown) => unknown) | undefined {
  const cast = casterFor(from, to);
  return cast && ((value) => (value === null || value === undefined ? null : (cast(value as never) ?? undefined)));
}

function collectionCaster(from: TypeStructure, to: TypeStructure): Caster | undefined {
  if (from.kind === 'array' && to.kind === 'array') {
    const element = memberCaster(from.element, to.element);
    return element && ((values: unknown[]) => ifWhole(values.map(element)));
  }
  if (from.kind === 'map' && to.kind === 'map') {
    const [key, value] = [memberCaster(from.key, to.key), memberCaster(from.value, to.value)];
    if (!key || !value) return undefined;
    return (map: object) => {
      const entries = (map instanceof Map ? [...map] : Object.entries(map)).map(
        ([k, v]) => [key(k), value(v)] as const,
      );
      return ifWhole(entries.flat()) && new Map(entries);
    };
  }
  if (from.kind !== 'struct' || to.kind !== 'struct' || from.fields.length !== to.fields.length) return undefined;
  // Fields pair off by name if both structs have the same names, and otherwise by position.
  const namesakes = to.fields.flatMap(({ name }) => from.fields.filter((field) => field.name === name));
  const sources = namesakes.length === to.fields.length ? namesakes : from.fields;
  const members = sources.map(({ name, type }, index) => ({
    name,
    cast: memberCaster(type, to.fields[index]?.type ?? type),
  }));
  if (members.some(({ cast }) => !cast)) return undefined;
  return (struct: Record<string, unknown>) => {
    const values = ifWhole(members.map(({ name, cast }) => cast?.(Object.hasOwn(struct, name) ? struct[name] : null)));
    return values && Object.fromEntries(to.fields.map(({ name }, index) => [name, values[index]]));
  };
}

function ifWhole(members: unknown[]): unknown[] | null {
  return members.includes(undefined) ? null : members;
}

/** Adds the rounding and the limit of a type such as `decimal(10,2)`. */
function sized(cast: Caster, type: string): Caster {
  const [, precision, scale] = /^decimal\((\d+),(\d+)\)$/.exec(type) ?? [];
  if (scale === undefined) return cast;
  const places = Number(scale);
  const wholeDigits = Number(precision) - places;
  return (value) => {
    const exact = cast(value) as Decimal | null;
    if (exact === null) return null;
    const rounded = exact.decimalPlaces() > places ? exact.toDecimalPlaces(places) : exact;
    // `e` is the power of ten of its first digit.
    return rounded.isZero() || rounded.e < wholeDigits ? rounded : null;
  };
}

function refuseValue(value: unknown, type: string): never {
  throw new ValueError(`${Decimal.isDecimal(value) ? value : describeValue(value)} cannot be cast to ${type}`);
}

function castFunction(
  name: string,
  description: string,
  otherwise: (value: unknown, type: string) => null,
  choose = casterFor,
) {
  return scalar({
    name,
    description,
    params: { value: 'any', type: 'const string' },
    returns: (site) => parseType(String(site.constants.type)),
    examples: [{ args: ['12', 'int'], result: 12 }],
    setup(site) {
      const type = String(site.constants.type);
      const plain = choose(firstType(site), parseType(type));
      if (!plain) throw new ArgumentError('value', `cannot be cast from ${firstType(site)} to ${type}`);
      const cast = sized(plain, type);
      return (value) => (cast(value as never) ?? otherwise(value, type)) as never;
    },
  });
}

export const casts = [
  castFunction('sql:cast', 'What CAST calls. A value that does not fit the type is an error.', refuseValue),
  castFunction(
    'sql:cut',
    "What StreamSQL's `int` and `long` call. It cuts a fraction off.",
    refuseValue,
    cuttingCasterFor,
  ),
  castFunction('sql:try_cast', 'What TRY_CAST calls. A value that does not fit the type gives null.', () => null),
  scalar({
    name: 'sql:fixed',
    description: 'What CAST calls to write a decimal with all the places of its scale.',
    params: { value: 'decimal', scale: 'int' },
    returns: 'string',
    examples: [{ args: [new Decimal('1.5'), 2], result: '1.50' }],
    call: (value, scale) => value.toFixed(scale),
  }),
  scalar({
    name: 'typeof',
    description: 'The name of the type of a value.',
    params: { value: 'any?' },
    returns: 'string',
    examples: [{ args: [1.5], result: 'double' }],
    setup: (site) => () => firstType(site),
  }),
];
