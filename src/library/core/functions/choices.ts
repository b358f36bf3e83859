import {
  type Argument,
  ArgumentError,
  type CallSite,
  compareValues,
  isNumeric,
  type ScalarExample,
  scalar,
} from '../../../sdk/index.js';
import { commonType, isNullLiteral } from '../arguments.js';
import { betterOf } from '../order.js';
import { numberConverter } from './converters.js';

type Choice = (...values: unknown[]) => unknown;

/** Makes a function that picks one of these arguments give it in their common type. */
function widened<Args extends unknown[]>(args: readonly Argument[], pick: (...args: Args) => unknown) {
  const common = commonType(args);
  if (!isNumeric(common)) return pick;
  // Most numbers are spelt the same in a wider type.
  const changes = ({ type }: Argument) =>
    type !== common && (common === 'float' || common === 'decimal' || type === 'long' || type === 'decimal');
  if (!args.some(changes)) return pick;
  const widen = numberConverter(common);
  return (...values: Args) => {
    const picked = pick(...values);
    return picked === null ? null : widen(picked as never);
  };
}

/** Spreads a choice between two values over any number, with no array for up to three. */
function overAll(site: CallSite, choose: (a: unknown, b: unknown) => unknown): Choice {
  if (site.args.length === 2) return choose;
  if (site.args.length === 3) return (a, b, c) => choose(choose(a, b), c);
  return (...values) => values.reduce(choose);
}

const firstPresent = (a: unknown, b: unknown): unknown => a ?? b;

const coalesce = scalar({
  name: 'coalesce',
  description: 'The first value that is not null.',
  params: { value: 'any?', '...more': 'any?' },
  returns: (site) => commonType(site.args),
  examples: [
    { args: [null, 'b', 'c'], result: 'b' },
    { args: [null, null], result: null },
  ],
  setup: (site) => widened(site.args, overAll(site, firstPresent)),
});

const withDefault = scalar({
  name: 'default',
  description: 'The value, or the constant `fallback` if it is null.',
  params: { value: 'any?', fallback: 'const any?' },
  returns: (site) => commonType(site.args),
  examples: [
    { args: [null, 0], result: 0 },
    { args: [5, 0], result: 5 },
  ],
  setup: (site) => widened(site.args, firstPresent),
});

const branch = (condition: boolean | null, ifTrue: () => unknown, ifFalse: () => unknown): unknown =>
  condition === true ? ifTrue() : ifFalse();

const ifThenElse = scalar({
  name: 'ifThenElse',
  description: 'One of two values, by a condition in which null is false. The other is not evaluated.',
  params: { condition: 'bool?', ifTrue: 'lazy any?', ifFalse: 'lazy any?' },
  returns: (site) => commonType(site.args.slice(1)),
  examples: [
    { args: [true, 'yes', 'no'], result: 'yes' },
    { args: [null, 'yes', 'no'], result: 'no' },
  ],
  setup: (site) => widened(site.args.slice(1), branch),
});

function commonNumberType(site: CallSite) {
  const odd = site.args.find((argument) => !isNumeric(argument.type) && !isNullLiteral(argument));
  if (odd) throw new ArgumentError(odd.name, `must be a number, not ${odd.type}`);
  return commonType(site.args);
}

/** Orders numbers that may be of different types. */
function compareNumbers(a: unknown, b: unknown): number {
  if (typeof a === typeof b || (typeof a !== 'object' && typeof b !== 'object')) return compareValues(a, b);
  if (typeof a !== 'object') return -compareNumbers(b, a);
  return Number.isNaN(b) ? -1 : compareValues(a, String(b));
}

/** `sign` is 1 for the greatest and -1 for the least. */
function extremeFunction(name: string, adjective: string, sign: number, example: ScalarExample) {
  const better = betterOf(sign, compareNumbers);
  return scalar({
    name,
    description: `The ${adjective} of the numbers that are not null. NaN ranks above every number.`,
    params: { value: 'any?', '...more': 'any?' },
    returns: commonNumberType,
    examples: [example],
    setup: (site) => widened(site.args, overAll(site, better)),
  });
}

export const choices = [
  coalesce,
  withDefault,
  ifThenElse,
  extremeFunction('maximum', 'greatest', 1, { args: [-4, null, -1], result: -1 }),
  extremeFunction('minimum', 'least', -1, { args: [4, null, 1.5], result: 1.5 }),
];
