import type { Token } from './lexer.js';

export const UNITS_HINT = 'The units of time are millisec, sec, min, hour, day, week, month and year.';
const COMMENT_HINT = 'A comment starts with "--", or stands between "/*" and "*/".';

/** Habits from SQL and from programming languages, by the token that gives them away. */
const HABITS = new Map([
  ['=', 'To compare two values, write "==".'],
  ['<>', 'Write "!=".'],
  ['&&', 'Write "and".'],
  ['||', 'Write "or".'],
  ['!', 'Write "not".'],
  ['where', 'A filter stands in brackets after its stream, as in: from Trades[price > 100].'],
  ['between', 'Write two comparisons, as in: x >= 1 and x <= 9.'],
  ['like', 'There is no "like". Compare with "==", or call a function that matches text.'],
  ['when', 'There is no "case". Write ifThenElse(condition, a, b).'],
  ['?', 'To choose between two values, write ifThenElse(condition, a, b).'],
  ['create', 'A definition starts with "define", as in: define stream Trades (symbol string, price double).'],
]);

/** Advice for a token that the parser did not expect, where it and its neighbours show a well-known mistake. */
export function hintFor(previous: Token, found: Token, following: Token): string | undefined {
  if (found.kind === 'string' && previous.kind === 'string') {
    return 'Strings have no escapes. Use the other kind of quote, or """…""".';
  }
  if (found.kind !== 'word' && found.kind !== 'symbol') return undefined;
  const word = found.text.toLowerCase();
  if (word === '/' && (previous.text === '/' || following.text === '/')) return COMMENT_HINT;
  if (word === 'not' && following.text.toLowerCase() === 'in') return 'Write: not ((condition) in Table).';
  if (previous.kind === 'number' && /^(?:[smhdw]|ms|millis|secs|mins|hrs?)$/.test(word)) return UNITS_HINT;
  if (previous.kind === 'word' && previous.text.toLowerCase() === 'case') return HABITS.get('when');
  if (word === '.' && previous.text.toLowerCase() === 'window')
    return 'A window starts with "#", as in: #window.length(10).';
  return HABITS.get(word);
}
