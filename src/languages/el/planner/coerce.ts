import {
  asBool,
  asDouble,
  asInt,
  asItself,
  asLong,
  asScaled,
  asSmallWhole,
  asString,
} from '../../../library/el/coercions.js';
import {
  copyValue,
  entriesOf,
  isMap,
  plainValue,
  type Scalar,
  setEntry,
  typed,
  type Value,
} from '../../../library/el/record/index.js';
import { canWiden, widenTo } from '../../../plan/coercion.js';
import { type Expr, literal } from '../../../plan/expression.js';
import {
  checkerFor,
  isDynamic,
  isIntegral,
  isNumeric,
  isTemporal,
  type ParamType,
  structureOf,
  type Type,
  toText,
} from '../../../sdk/index.js';
import { apply, FIELD_TYPE_OF, fold, type Place } from './nodes.js';

/** The types whose values show their field type by themselves. */
const SELF_EVIDENT: readonly Type[] = ['bool', 'long', 'decimal', 'string', 'bytes', 'timestamp'];

/** Turns what a function gave into a record's value, with the field types that its declared type implies. */
export function fieldMaker(type: Type): (value: never) => Value {
  const structure = structureOf(type);
  const orNull =
    <T>(make: (value: T) => Value) =>
    (value: T | null) =>
      value === null ? null : make(value);
  if (structure.kind === 'array') {
    const element = fieldMaker(structure.element);
    return orNull((list: never[]) => list.map(element));
  }
  if (structure.kind === 'map') {
    const entry = fieldMaker(structure.value);
    return orNull((map: Map<unknown, never>) => new Map(Array.from(map, ([key, each]) => [toText(key), entry(each)])));
  }
  if (structure.kind === 'struct') {
    const makers = structure.fields.map((field) => [field.name, fieldMaker(field.type)] as const);
    return orNull((struct: Record<string, never>) => {
      const map = {};
      for (const [name, make] of makers) setEntry(map, name, make(struct[name] as never));
      return map;
    });
  }
  const fieldType = FIELD_TYPE_OF[type];
  return fieldType ? orNull((value: Scalar) => typed(fieldType, value)) : copyValue;
}

/** The expression as a record's value, which carries its own type. */
export function boxed(expr: Expr, place: Place): Expr {
  if (expr.type === 'any' || SELF_EVIDENT.includes(expr.type)) return expr;
  return fold(fieldMaker(expr.type), [expr], 'any', place);
}

const asDate = asItself((value) => value instanceof Date, 'a date');
const asList = asItself(Array.isArray, 'a list');
const asMap = asItself(isMap, 'a map');

const RULES: Partial<Record<Type, (value: Value) => unknown>> = {
  bool: asBool,
  byte: asSmallWhole('byte'),
  short: asSmallWhole('short'),
  int: asInt,
  long: asLong,
  float: (value) => Math.fround(asDouble(value)),
  double: asDouble,
  decimal: (value) => asScaled(value).value,
  string: asString,
  bytes: asItself((value) => value instanceof Uint8Array, 'bytes'),
  date: asDate,
  timestamp: asDate,
};

/** EL's coercion to a type that is neither a container nor dynamic. Where the types are known, it is only a null check. */
export function coerce(expr: Expr, type: Type, place: Place): Expr {
  const rule = RULES[type] as (value: Value) => unknown;
  const widens = !isTemporal(expr.type) && canWiden(expr.type, type);
  if (expr.type !== type && !widens) return fold(rule, [boxed(expr, place)], type, place);
  const value = widenTo(expr, type);
  const ifNull = literal(rule(null), type);
  if (value.kind === 'literal') return value.value === null ? ifNull : value;
  return rule(null) === null ? value : { kind: 'coalesce', type, value, fallback: ifNull };
}

/** An argument for a parameter. EL's own functions read the record's values in place; any other gets a plain copy. */
export function coerceArgument(expr: Expr, wanted: ParamType, isOwn: boolean, place: Place): Expr {
  if (wanted === 'bigint' || wanted === 'whole') return coerce(expr, 'long', place);
  if (wanted === 'number') return coerce(expr, isIntegral(expr.type) ? 'long' : 'double', place);
  if (wanted in RULES) return coerce(expr, wanted, place);
  if (isDynamic(wanted)) return isOwn ? boxed(expr, place) : plain(expr, place);
  return apply(isOwn ? ownContainer(wanted) : checkedContainer(wanted), [boxed(expr, place)], wanted, place);
}

/** The value as a user's code should see it. */
export function plain(expr: Expr, place: Place): Expr {
  if (expr.type !== 'any' || (expr.kind === 'literal' && expr.value === null)) return expr;
  return apply(plainValue, [expr], 'any', place);
}

function ownContainer(type: Type): (value: Value) => unknown {
  if (type.startsWith('array')) return asList;
  return (value) => {
    const map = asMap(value);
    return map === null || map instanceof Map ? map : new Map(entriesOf(map));
  };
}

function checkedContainer(type: Type): (value: Value) => unknown {
  const check = checkerFor(type);
  const { kind } = structureOf(type);
  return (value) => {
    const copy = plainValue(kind === 'array' ? asList(value) : asMap(value));
    return check(kind === 'struct' && copy instanceof Map ? Object.fromEntries(copy) : copy);
  };
}

export function isPlainNumber({ type }: Expr): boolean {
  return isNumeric(type) && type !== 'decimal';
}
