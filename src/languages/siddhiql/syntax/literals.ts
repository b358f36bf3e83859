import type { Span } from '../../../plan/diagnostic.js';
import { Refusal, refuse } from '../../../plan/problems.js';
import { Decimal, INTEGER_RANGES, type Type, toLong } from '../../../sdk/index.js';
import { Cursor } from '../../shared/cursor.js';
import { tokenize } from './lexer.js';
import { UNITS_HINT } from './mistakes.js';
import type { Expression, Name } from './tree.js';

const DAY = 86_400_000;
const UNITS = new Map(
  Object.entries({
    'year years': 365 * DAY,
    'month months': 30 * DAY,
    'week weeks': 7 * DAY,
    'day days': DAY,
    'hour hours': 3_600_000,
    'min minute minutes': 60_000,
    'sec second seconds': 1000,
    'millisec millisecond milliseconds': 1,
  }).flatMap(([spellings, length]) => spellings.split(' ').map((spelling) => [spelling, length] as const)),
);

export function atDuration(cursor: Cursor): boolean {
  return cursor.peek().kind === 'number' && UNITS.has(cursor.key(1) ?? '');
}

/** A time literal such as `1 hour 30 min`, in milliseconds. */
export function parseDuration(cursor: Cursor): number {
  const first = cursor.index;
  let total = new Decimal(0);
  let previous = Number.POSITIVE_INFINITY;
  do {
    if (cursor.peek().kind !== 'number') cursor.fail('a length of time, such as 5 sec');
    const amount = withoutSuffix(cursor.next().text);
    const unit = UNITS.get(cursor.accept(...UNITS.keys()) ?? '') ?? cursor.fail('a unit of time', UNITS_HINT);
    if (unit >= previous) {
      const hint = 'Write each unit once, the largest first, as in: 1 hour 30 min.';
      refuse('invalid-time', 'These units of time are out of order', cursor.spanFrom(first), hint);
    }
    total = total.plus(new Decimal(amount).times(unit));
    previous = unit;
  } while (atDuration(cursor));

  const span = cursor.spanFrom(first);
  if (total.greaterThan(Number.MAX_SAFE_INTEGER)) refuse('invalid-time', 'This length of time is too great', span);
  if (!total.isInteger()) refuse('invalid-time', 'A length of time must be a whole number of milliseconds', span);
  return total.toNumber();
}

/** A length of time that something waits for or repeats at, which cannot be zero. */
export function parsePeriod(cursor: Cursor): number {
  const first = cursor.index;
  const period = parseDuration(cursor);
  return period > 0
    ? period
    : refuse('invalid-time', 'This length of time must be more than 0', cursor.spanFrom(first));
}

/** The period that a string holds, as in `interval='10 sec'`. */
export function periodIn({ text, span }: Name): number {
  try {
    const cursor = new Cursor(tokenize(text));
    const period = parsePeriod(cursor);
    if (cursor.done) return period;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  refuse('invalid-time', `Expected a length of time above 0, such as '10 sec', but found '${text}'`, span, UNITS_HINT);
}

export function parseWholeNumber(cursor: Cursor, what: string): number {
  const { kind, text } = cursor.peek();
  if (kind !== 'number' || !/^\d{1,15}l?$/i.test(text)) cursor.fail(what);
  return Number(withoutSuffix(cursor.next().text));
}

/** A number or a time literal. The sign is part of it, or the least int and the least long could not be written. */
export function parseNumber(cursor: Cursor): Expression {
  const first = cursor.index;
  const sign = cursor.accept('-', '+') ?? '+';
  if (atDuration(cursor)) {
    const length = parseDuration(cursor);
    return { kind: 'literal', type: 'long', value: sign === '-' ? 0 - length : length, span: cursor.spanFrom(first) };
  }
  const text = sign + cursor.next().text.toLowerCase();
  const span = cursor.spanFrom(first);
  return { kind: 'literal', ...(/^.\d+l?$/.test(text) ? integer(text, span) : fraction(text, span)), span };
}

function integer(text: string, span: Span): { type: Type; value: unknown } {
  const value = BigInt(withoutSuffix(text));
  if (BigInt.asIntN(64, value) !== value) {
    refuse('invalid-number', 'This number does not fit a long', span, 'End it with "d" to make it a double.');
  }
  const [least, greatest] = INTEGER_RANGES.int;
  return { type: text.endsWith('l') || value < least || value > greatest ? 'long' : 'int', value: toLong(value) };
}

function fraction(text: string, span: Span): { type: Type; value: unknown } {
  if (text.endsWith('l')) refuse('invalid-number', 'A long is written with digits only', span, 'Leave out the "L".');
  const type = text.endsWith('f') ? 'float' : 'double';
  const number = Number(withoutSuffix(text));
  const value = type === 'float' ? Math.fround(number) : number;
  return Number.isFinite(value)
    ? { type, value }
    : refuse('invalid-number', `This number does not fit a ${type}`, span);
}

function withoutSuffix(number: string): string {
  return number.replace(/[lfd]$/i, '');
}
