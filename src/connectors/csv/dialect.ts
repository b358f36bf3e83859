import { ArgumentError, describeValue } from '../../sdk/index.js';
import { DECIMAL_MARKS } from '../values/numbers.js';

/** A bare cell that holds this is null. */
export const NULL_CELL = '\\N';

/** Those that a file may have when the user names none. */
export const DELIMITERS = [',', ';', '\t', '|'];

/** A text that a spreadsheet would run as a formula, after any apostrophes that keep it from doing so. */
export const FORMULA = /^'*[=+\-@\t\r]/;

/** The options that reading and writing share. */
export const DIALECT_OPTIONS = {
  'delimiter?': 'string',
  'header?': 'bool',
  'spreadsheet?': 'bool',
  'decimal?': DECIMAL_MARKS,
} as const;

export function delimiterOf(option: string): string {
  const delimiter = /^(tab|\\t)$/i.test(option) ? '\t' : option;
  if (/^[^"\r\n]$/.test(delimiter)) return delimiter;
  throw new ArgumentError('delimiter', `must be one character or "tab", not ${describeValue(option)}`);
}
