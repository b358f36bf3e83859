import { javaRegex } from '../shared/regex/index.js';
import { median, normalDensity, normalShare, sum } from './curves.js';
import type { DataType, Value } from './values.js';

export interface BuiltIn {
  readonly least: number;
  readonly most: number;
  /** `widest` is the widest type among the arguments. */
  readonly type: DataType | 'widest';
  /** Otherwise a missing argument makes the result missing. NaN is an invalid result. */
  readonly takesMissing?: boolean;
  readonly call: (...args: never[]) => Value;
}

function fixed(type: BuiltIn['type'], call: BuiltIn['call'], count = call.length): BuiltIn {
  return { least: count, most: count, type, call };
}

const real = (call: (...args: number[]) => number, count?: number): BuiltIn => fixed('double', call, count);
const arithmetic = (call: (a: number, b: number) => number): BuiltIn => fixed('widest', call);
const test = (call: (a: number, b: number) => boolean): BuiltIn => fixed('boolean', call);
const manyTest = (call: (...args: Value[]) => boolean): BuiltIn => ({
  least: 1,
  most: Infinity,
  type: 'boolean',
  call,
});

function statistic(type: BuiltIn['type'], of: (numbers: number[]) => number): BuiltIn {
  const call = (...args: (number | null)[]): Value => {
    const present = args.filter((arg) => arg !== null);
    return present.length > 0 ? of(present) : null;
  };
  return { least: 1, most: Infinity, type, takesMissing: true, call };
}

const presence = (present: boolean): BuiltIn => ({
  ...fixed('boolean', (value: Value) => (value !== null) === present),
  takesMissing: true,
});

/** Halves go to the even neighbour. */
const rint = (x: number): number => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

const OF_MATH = [
  'exp',
  'expm1',
  'log10',
  'sqrt',
  'sin',
  'cos',
  'tan',
  'asin',
  'acos',
  'atan',
  'sinh',
  'cosh',
  'tanh',
] as const;

/** PMML's built-in functions, but for `if`, which leaves a branch unevaluated. */
export const BUILT_INS: ReadonlyMap<string, BuiltIn> = new Map(
  Object.entries({
    ...Object.fromEntries(OF_MATH.map((name) => [name, real(Math[name])])),
    '+': arithmetic((a, b) => a + b),
    '-': arithmetic((a, b) => a - b),
    '*': arithmetic((a, b) => a * b),
    '/': arithmetic((a, b) => (b === 0 ? Number.NaN : a / b)),
    modulo: arithmetic((a, b) => a - b * Math.floor(a / b)),
    abs: fixed('widest', Math.abs),
    ln: real(Math.log),
    ln1p: real(Math.log1p),
    pow: real(Math.pow),
    hypot: real(Math.hypot),
    atan2: real(Math.atan2),
    floor: real(Math.floor),
    ceil: real(Math.ceil),
    round: real(Math.round),
    rint: real(rint),
    threshold: real((x, limit) => Number(x > limit)),
    stdNormalCDF: real(normalShare),
    stdNormalPDF: real(normalDensity, 1),
    normalCDF: real((x, mean, deviation) => normalShare((x - mean) / deviation)),
    normalPDF: real(normalDensity, 3),
    erf: real((x) => 2 * normalShare(x * Math.SQRT2) - 1),
    min: statistic('widest', (numbers) => Math.min(...numbers)),
    max: statistic('widest', (numbers) => Math.max(...numbers)),
    sum: statistic('widest', sum),
    product: statistic('widest', (numbers) => numbers.reduce((a, b) => a * b)),
    avg: statistic('double', (numbers) => sum(numbers) / numbers.length),
    median: statistic('double', median),
    isMissing: presence(false),
    isNotMissing: presence(true),
    equal: test((a, b) => a === b),
    notEqual: test((a, b) => a !== b),
    lessThan: test((a, b) => a < b),
    lessOrEqual: test((a, b) => a <= b),
    greaterThan: test((a, b) => a > b),
    greaterOrEqual: test((a, b) => a >= b),
    and: manyTest((...args) => args.every(Boolean)),
    or: manyTest((...args) => args.some(Boolean)),
    not: fixed('boolean', (value: Value) => !value),
    isIn: manyTest((value, ...members) => members.includes(value)),
    isNotIn: manyTest((value, ...members) => !members.includes(value)),
    uppercase: fixed('string', (text: Value) => String(text).toUpperCase()),
    lowercase: fixed('string', (text: Value) => String(text).toLowerCase()),
    trimBlanks: fixed('string', (text: Value) => String(text).trim()),
    stringLength: fixed('integer', (text: Value) => String(text).length),
    substring: fixed('string', (text: Value, from: number, length: number) =>
      String(text).slice(from - 1, from - 1 + length),
    ),
    concat: {
      least: 2,
      most: Infinity,
      type: 'string',
      takesMissing: true,
      call: (...parts: Value[]) => parts.join(''),
    },
    matches: fixed('boolean', (text: Value, pattern: Value) => javaRegex(String(pattern)).test(String(text))),
    replace: fixed('string', (text: Value, pattern: Value, replacement: Value) =>
      javaRegex(String(pattern)).replaceAll(String(text), String(replacement)),
    ),
  } satisfies Record<string, BuiltIn>),
);
