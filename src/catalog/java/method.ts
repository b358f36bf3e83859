import { type Callback, checkerFor, type Scalar, scalar } from '../../sdk/index.js';

/** One overload of a static method. A `bigint` in the signature is Java's long. */
export function method(name: string, signature: string, call: (...args: never[]) => unknown): Scalar {
  const compute = call as Callback;
  const definition = scalar({ name, signature, call: compute });
  if (definition.returns !== 'int' && definition.returns !== 'long') return definition;
  // The engine trusts what built-ins give, so this is where overflow becomes an error.
  const check = checkerFor(definition.returns);
  return { ...definition, call: (...args) => check(compute(...args)) };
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
