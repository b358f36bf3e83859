import { ArgumentError, type CallSite, messageOf } from '../../sdk/index.js';
import { given } from './arguments.js';

/**
 * For a function's `setup`: how to turn the argument for `parameter` into a regular expression, date pattern or the
 * like. A constant is prepared here, once, so that a bad one is a compile error that points at it.
 */
export function prepared<T>(
  site: CallSite,
  parameter: string,
  prepare: (text: string) => T,
): (text: string | null) => T {
  const constant = site.constants[parameter];
  if (typeof constant !== 'string') return (text) => prepare(given(text, parameter));
  try {
    const value = prepare(constant);
    return () => value;
  } catch (error) {
    throw new ArgumentError(parameter, `is refused: ${messageOf(error)}`);
  }
}
