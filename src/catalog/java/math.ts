import { roundHalfToEven } from '../../library/shared/numbers.js';
import { type Scalar, scalar } from '../../sdk/index.js';
import { extremes, method } from './method.js';

/** Methods that JavaScript has under the same name, with the same special cases. */
const SHARED_UNARY = [
  ...(['sqrt', 'cbrt', 'exp', 'expm1', 'log', 'log10', 'log1p', 'floor', 'ceil'] as const),
  ...(['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'sinh', 'cosh', 'tanh'] as const),
];
const SHARED_BINARY = ['pow', 'atan2', 'hypot'] as const;

export function mathMethods(): Scalar[] {
  return [
    ...SHARED_UNARY.map((name) => method(name, 'double->double', Math[name])),
    ...SHARED_BINARY.map((name) => method(name, 'double,double->double', Math[name])),
    ...(['int', 'bigint', 'float', 'double'] as const).flatMap(extremes),
    ...['int', 'float', 'double'].map((type) => method('abs', `${type}->${type}`, Math.abs)),
    method('abs', 'bigint->bigint', (a: bigint) => (a < 0n ? -a : a)),
    ...['float', 'double'].map((type) => method('signum', `${type}->${type}`, Math.sign)),
    method('round', 'float->int', round),
    method('round', 'double->long', round),
    method('rint', 'double->double', roundHalfToEven),
    method('toRadians', 'double->double', (degrees: number) => degrees * (Math.PI / 180)),
    method('toDegrees', 'double->double', (radians: number) => radians * (180 / Math.PI)),
    method('toIntExact', 'bigint->int', (a: bigint) => a),
    ...wholeArithmetic('addExact', (a, b) => a + b),
    ...wholeArithmetic('subtractExact', (a, b) => a - b),
    ...wholeArithmetic('multiplyExact', (a, b) => a * b),
    ...wholeArithmetic('floorDiv', (a, b) => (a - floorMod(a, b)) / b),
    ...wholeArithmetic('floorMod', floorMod),
    scalar({ name: 'random', returns: 'double', deterministic: false, call: Math.random }),
  ];
}

function wholeArithmetic(name: string, operation: (a: bigint, b: bigint) => bigint): Scalar[] {
  return [
    method(name, 'int,int->int', (a: number, b: number) => Number(operation(BigInt(a), BigInt(b)))),
    method(name, 'bigint,bigint->bigint', operation),
  ];
}

function floorMod(a: bigint, b: bigint): bigint {
  return ((a % b) + b) % b;
}

function round(value: number): number | bigint {
  if (Number.isNaN(value)) return 0;
  return Number.isFinite(value) && Math.abs(value) > Number.MAX_SAFE_INTEGER ? BigInt(value) : Math.round(value);
}
