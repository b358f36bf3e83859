import { parseJavaDouble, parseJavaLong } from '../../library/shared/numbers.js';
import { describeValue, type Scalar, toText } from '../../sdk/index.js';
import { compare, extremes, method } from './method.js';

type Whole = number | bigint;

export function integerMethods(): Scalar[] {
  return [...wholeMethods('int', 32, 'parseInt'), method('sum', 'int,int->int', (a: number, b: number) => a + b)];
}

export function longMethods(): Scalar[] {
  const sum = method('sum', 'bigint,bigint->bigint', (a: bigint, b: bigint) => a + b);
  return [...wholeMethods('bigint', 64, 'parseLong'), sum];
}

/** What `Integer` and `Long` have in common. */
function wholeMethods(type: 'int' | 'bigint', bits: number, parseName: string): Scalar[] {
  const unsigned = (radix: number) => (value: Whole) => BigInt.asUintN(bits, BigInt(value)).toString(radix);
  return [
    ...[parseName, 'valueOf'].flatMap((name) => [
      method(name, `string->${type}`, (text: string) => parseWhole(text, 10)),
      method(name, `string,int->${type}`, parseWhole),
    ]),
    method('valueOf', `${type}->${type}`, (value: Whole) => value),
    method('toString', `${type}->string`, String),
    method('toString', `${type},int->string`, (value: Whole, radix: number) =>
      value.toString(isRadix(radix) ? radix : 10),
    ),
    method('toBinaryString', `${type}->string`, unsigned(2)),
    method('toOctalString', `${type}->string`, unsigned(8)),
    method('toHexString', `${type}->string`, unsigned(16)),
    method('bitCount', `${type}->int`, (value: Whole) => unsigned(2)(value).replaceAll('0', '').length),
    method('signum', `${type}->int`, (value: Whole) => compare<Whole>(value, 0)),
    method('compare', `${type},${type}->int`, compare),
    ...extremes(type),
  ];
}

export function doubleMethods(): Scalar[] {
  return [
    method('parseDouble', 'string->double', parseDouble),
    method('valueOf', 'string->double', parseDouble),
    method('valueOf', 'double->double', (value: number) => value),
    method('toString', 'double->string', (value: number) => toText(value, 'double')),
    method('isNaN', 'double->bool', Number.isNaN),
    method('isFinite', 'double->bool', Number.isFinite),
    method('isInfinite', 'double->bool', (value: number) => Math.abs(value) === Number.POSITIVE_INFINITY),
    method('compare', 'double,double->int', compareDoubles),
    method('sum', 'double,double->double', (a: number, b: number) => a + b),
    ...extremes('double'),
  ];
}

function isRadix(radix: number): boolean {
  return radix >= 2 && radix <= 36;
}

function parseWhole(text: string, radix: number): Whole {
  if (!isRadix(radix)) throw new RangeError(`the radix must be from 2 to 36, not ${radix}`);
  return parseJavaLong(text, radix) ?? refuse(text, 'a whole number of at most 64 bits');
}

function parseDouble(text: string): number {
  return parseJavaDouble(text) ?? refuse(text, 'a number');
}

function refuse(text: string, expected: string): never {
  throw new Error(`${describeValue(text)} is not ${expected}`);
}

/** Java's total order: -0.0 comes before 0.0, and NaN after all else. */
function compareDoubles(a: number, b: number): number {
  if (Number.isNaN(a) || Number.isNaN(b)) return compare(Number.isNaN(a), Number.isNaN(b));
  return a === 0 && b === 0 ? compare(1 / a, 1 / b) : compare(a, b);
}
