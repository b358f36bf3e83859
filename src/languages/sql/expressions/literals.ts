import type { Span } from '../../../plan/diagnostic.js';
import { literal } from '../../../plan/expression.js';
import { refuse } from '../../../plan/problems.js';
import { Decimal, describeValue, INTEGER_RANGES, isPlainObject, type Type, toLong } from '../../../sdk/index.js';
import { callBuiltIn } from './built-ins.js';
import { cast, unify } from './conversions.js';
import type { Environment } from './environment.js';
import type { Typed, Value } from './scope.js';

const SUFFIXES: Readonly<Record<string, Type>> = {
  y: 'byte',
  s: 'short',
  l: 'long',
  bd: 'decimal',
  f: 'float',
  d: 'double',
};
const MAX_DIGITS = 80;

export function bindNumber(written: string, span: Span): Value {
  const [, text = '', suffix = ''] = /^(.*?)(bd|[yslfd])?$/.exec(written.toLowerCase().replaceAll('_', '')) ?? [];
  const number = Number(text);
  if (!Number.isFinite(number) || text.length > MAX_DIGITS)
    refuse('invalid-value', 'This number is too large or too long', span);
  const type = SUFFIXES[suffix];
  const plain = plainNumber(text, number);
  return type ? cast({ ...plain, span }, { type }) : plain;
}

function plainNumber(text: string, number: number): Value {
  if (text.includes('e')) return { value: literal(number, 'double') };
  const scale = text.split('.')[1]?.length;
  if (scale === undefined) return wholeNumber(BigInt(text));
  const exact = new Decimal(text);
  return exact.equals(number)
    ? { value: literal(number + 0, 'double'), scale, loose: true }
    : { value: literal(exact, 'decimal'), scale };
}

function wholeNumber(whole: bigint): Value {
  if (BigInt.asIntN(64, whole) !== whole) return { value: literal(new Decimal(String(whole)), 'decimal'), scale: 0 };
  const [least, greatest] = INTEGER_RANGES.int;
  return { value: literal(toLong(whole), whole >= least && whole <= greatest ? 'int' : 'long') };
}

export function bindParameter({ parameters }: Environment, index: number, span: Span): Value {
  if (index < parameters.length) return constantOf(parameters[index], span);
  refuse('missing-parameter', `There is no value for parameter ${index + 1}`, span, 'Pass one value for each "?".');
}

function constantOf(given: unknown, span: Span): Value {
  const of = (type: Type): Value => ({ value: literal(given ?? null, type) });
  if (given === null || given === undefined) return of('any');
  if (typeof given === 'string' || typeof given === 'boolean') return of(typeof given === 'string' ? 'string' : 'bool');
  if (typeof given === 'bigint' || Number.isSafeInteger(given)) return wholeNumber(BigInt(given as number));
  if (typeof given === 'number') return { ...of('double'), loose: Number.isFinite(given) };
  if (given instanceof Date && !Number.isNaN(given.getTime())) return of('timestamp');
  if (given instanceof Uint8Array) return of('bytes');
  if (Decimal.isDecimal(given) && given.isFinite()) return { value: literal(new Decimal(given), 'decimal') };
  if (given instanceof Map || isPlainObject(given)) return of('object');
  if (!Array.isArray(given)) refuse('invalid-value', `${describeValue(given)} cannot be a parameter`, span);
  const elements = unify(
    given.map((each): Typed => ({ ...constantOf(each, span), span })),
    'An array',
  );
  return {
    value: callBuiltIn(
      'array',
      elements.map(({ value }) => value),
      span,
    ),
  };
}
