// Builders for the commonest signatures. Each takes one example: its arguments, then its result.
import { type Scalar, scalar } from '../../sdk/index.js';

/** A function of one double. */
export function unary(
  name: string,
  description: string,
  [x, result]: readonly [number, number],
  call: (x: number) => number,
): Scalar {
  return scalar({
    name,
    description,
    params: { x: 'double' },
    returns: 'double',
    examples: [{ args: [x], result }],
    call,
  });
}

/** A function of two doubles. */
export function binary(
  name: string,
  description: string,
  [x, y, result]: readonly [number, number, number],
  call: (x: number, y: number) => number,
): Scalar {
  return scalar({
    name,
    description,
    params: { x: 'double', y: 'double' },
    returns: 'double',
    examples: [{ args: [x, y], result }],
    call,
  });
}

/** A function that makes one text of another. */
export function textToText(
  name: string,
  description: string,
  [text, result]: readonly [string, string],
  call: (text: string) => string | null,
): Scalar {
  const examples = [{ args: [text], result }];
  return scalar({ name, description, params: { text: 'string' }, returns: 'string', examples, call });
}
