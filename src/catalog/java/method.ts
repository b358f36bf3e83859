import { type Callback, type Scalar, scalar } from '../../sdk/index.js';

/**
 * One overload of a static method. A `bigint` in the signature is Java's long. No method checks for overflow: the
 * engine refuses a result that does not fit its declared type.
 */
export function method(name: string, signature: string, call: (...args: never[]) => unknown): Scalar {
  return scalar({ name, signature, call: call as Callback });
}

export function compare<T>(a: T, b: T): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** `max` and `min`, which `Math` shares with the classes of numbers. */
export function extremes(type: 'int' | 'bigint' | 'float' | 'double'): Scalar[] {
  const signature = `${type},${type}->${type}`;
  return [
    method('max', signature, type === 'bigint' ? (a: bigint, b: bigint) => (a > b ? a : b) : Math.max),
    method('min', signature, type === 'bigint' ? (a: bigint, b: bigint) => (a < b ? a : b) : Math.min),
  ];
}
