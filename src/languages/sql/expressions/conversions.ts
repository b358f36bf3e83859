import { withArticle } from '../../../catalog/suggest.js';
import { casterFor } from '../../../library/sql/casts.js';
import { canWiden, isSubtype, isUntypedNull, widenTo } from '../../../plan/coercion.js';
import { literal } from '../../../plan/expression.js';
import { refuse } from '../../../plan/problems.js';
import {
  describeValue,
  isDynamic,
  isIntegral,
  isNumeric,
  isTemporal,
  structureOf,
  type Type,
  widerOf,
} from '../../../sdk/index.js';
import type { SqlType } from '../syntax/tree.js';
import { callBuiltIn } from './built-ins.js';
import { sizedAs, type Typed, type Value } from './scope.js';

/** The places after the point, where they are fixed. */
export function scaleOf({ value, scale }: Value): number | undefined {
  return isIntegral(value.type) ? 0 : scale;
}

export function widestScale(values: readonly Value[]): number | undefined {
  const scales = values.filter(({ value }) => !isUntypedNull(value)).map(scaleOf);
  return scales.includes(undefined) ? undefined : Math.max(0, ...(scales as number[]));
}

export function isTextLiteral({ value }: Value): boolean {
  return value.kind === 'literal' && value.type === 'string';
}

/** What CAST does. A constant that does not fit is refused now. */
export function cast(given: Typed, to: SqlType, how: 'cast' | 'try_cast' | 'cut' = 'cast'): Typed {
  const { value, span } = given;
  const from = value.type;
  const sizes = to.precision === undefined ? { scale: scaleOf(given) } : to;
  const done = (result: typeof value): Typed => ({ ...sizedAs(sizes, result), span });
  const fitsSize = to.precision === undefined || (given.precision === to.precision && given.scale === to.scale);
  const widens = isSubtype(from, to.type) || (isNumeric(from) && canWiden(from, to.type));
  if (isUntypedNull(value) || (widens && fitsSize)) return done(widenTo(value, to.type));
  if (from === 'decimal' && to.type === 'string' && given.scale !== undefined) {
    return done(callBuiltIn('sql:fixed', [value, literal(given.scale, 'int')], span));
  }
  const name = to.precision === undefined ? to.type : `decimal(${to.precision},${to.scale})`;
  if (!casterFor(from, to.type)) refuse('type-mismatch', `There is no cast from ${from} to ${name}`, span);
  const result = callBuiltIn(`sql:${how}`, [value, literal(name, 'string')], span);
  if (value.kind === 'literal' && result.kind !== 'literal') {
    const hint = isTemporal(to.type) ? "Write a date as '2026-01-31' and a time as '2026-01-31 09:30:00'." : undefined;
    refuse(
      'invalid-value',
      `${from === 'decimal' ? value.value : describeValue(value.value)} is not a valid ${name}`,
      span,
      hint,
    );
  }
  return done(result);
}

/** A type that holds the values of both, if there is one. */
export function commonOf(a: Type, b: Type): Type | undefined {
  if (a === b) return a;
  if (isDynamic(a) || isDynamic(b)) return 'any';
  if (isNumeric(a) && isNumeric(b)) return widerOf(a, b);
  if (isTemporal(a) && isTemporal(b)) return 'timestamp';
  const [x, y] = [structureOf(a), structureOf(b)];
  if (x.kind === 'array' && y.kind === 'array') return composed('array', [commonOf(x.element, y.element)]);
  if (x.kind === 'map' && y.kind === 'map')
    return composed('map', [commonOf(x.key, y.key), commonOf(x.value, y.value)]);
  if (x.kind !== 'struct' || y.kind !== 'struct' || x.fields.length !== y.fields.length) return undefined;
  const members = x.fields.map(({ name, type }) => {
    const namesake = y.fields.find((field) => field.name === name);
    const common = namesake && commonOf(type, namesake.type);
    return common && `${name}:${common}`;
  });
  return composed('struct', members);
}

function composed(kind: 'array' | 'map' | 'struct', members: readonly (string | undefined)[]): Type | undefined {
  return members.includes(undefined) ? undefined : `${kind}<${members.join()}>`;
}

function isEmptyArray({ value }: Value): boolean {
  return (
    value.kind === 'literal' &&
    value.type === 'array<any>' &&
    Array.isArray(value.value) &&
    value.value.every((each) => each === null)
  );
}

/** The one type of values that must agree, such as the branches of a CASE. Literals give way to the others. */
export function commonType(values: readonly Typed[], what: string): Type {
  const present = values.filter(({ value }) => !isUntypedNull(value));
  const firm = present.filter((each) => !isTextLiteral(each) && !isEmptyArray(each));

  const takesLoose = firm.some(({ value }) => value.type === 'decimal' || value.type === 'float');
  const deciding = firm.length === 0 ? present : takesLoose ? firm.filter((each) => !each.loose) : firm;
  const fractions = present.filter((each) => isTextLiteral(each) && /[.e]/i.test(constantText(each)));
  const type = deciding.reduce<Type>((common, { value, span }) => {
    const message = `${what} cannot mix ${withArticle(common)} with ${withArticle(value.type)}`;
    return commonOf(common, value.type) ?? refuse('type-mismatch', message, span, 'Give them one type with CAST.');
  }, deciding[0]?.value.type ?? 'any');
  // A text that stands beside whole numbers or dates must not lose its fraction or its time of day.
  if (isIntegral(type) && fractions.length > 0) return 'double';
  return type === 'date' && present.some((each) => constantText(each).includes(':')) ? 'timestamp' : type;
}

export function constantText({ value }: Value): string {
  return value.kind === 'literal' && typeof value.value === 'string' ? value.value : '';
}

/** The values in their common type, each with their common scale. */
export function unify(values: readonly Typed[], what: string): Typed[] {
  const type = commonType(values, what);
  const scale = widestScale(values);
  const precision = values.every((each) => each.precision === values[0]?.precision && each.scale === scale)
    ? values[0]?.precision
    : undefined;
  return values.map((each) => ({ ...sizedAs({ precision, scale }, cast(each, { type }).value), span: each.span }));
}
