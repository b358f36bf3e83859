import { ArgumentError, describeValue } from '../../sdk/index.js';
import { DECIMAL_MARKS } from '../values/numbers.js';

/** A bare cell that holds this is null. */
export const NULL_CELL = '\\N';

/** Those that a file may have when the user names none. */
export const DELIMITERS = [',', ';', '\t', '|'];

/** A text that a spreadsheet would run as a formula, after any apostrophes that keep it from doing so. */
const FORMULA = /^'*[=+\-@\t\r]/;

export function withGuard(text: string): string {
  return FORMULA.test(text) ? `'${text}` : text;
}

export function withoutGuard(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}

/** The options that reading and writing share. */
export const DIALECT_OPTIONS = {
  'delimiter?': 'string',
  'header?': 'bool',
  'spreadsheet?': 'bool',
  'decimal?': DECIMAL_MARKS,
} as const;

/** Those to try on a header, likeliest first. */
export function delimitersFor(option: string | undefined, usual: string): [string, ...string[]] {
  return option === undefined ? [usual, ...DELIMITERS.filter((each) => each !== usual)] : [delimiterOf(option)];
}

export function delimiterOf(option: string): string {
  const delimiter = /^(tab|\\t)$/i.test(option) ? '\t' : option;
  if (/^[^"\r\n]$/.test(delimiter)) return delimiter;
  throw new ArgumentError('delimiter', `must be one character or "tab", not ${describeValue(option)}`);
}
