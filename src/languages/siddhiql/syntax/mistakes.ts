import type { Habits } from '../../shared/token.js';

export const UNITS_HINT = 'The units of time are millisec, sec, min, hour, day, week, month and year.';
const WINDOW_HINT = 'A window starts with "#", as in: Trades#window.length(10).';
const COMMENT_HINT = 'A comment starts with "--", or stands between "/*" and "*/".';
const CHOICE_HINT = 'To choose between two values, write ifThenElse(condition, a, b).';

/** Habits from SQL and from programming languages. */
export const HABITS: Habits = [
  [/‹=›>/, 'Write ">=".'],
  [/‹=›</, 'Write "<=".'],
  [/‹=›/, 'To compare two values, write "==".'],
  [/‹<>›/, 'Write "!=".'],
  [/‹&&›/, 'Write "and".'],
  [/‹\|\|›/, 'Write "or".'],
  [/‹!›/, 'Write "not".'],
  [/‹\?›|^case‹/, CHOICE_HINT],
  [/^\/‹\/›|‹\/›\/$|^;?‹#›/, COMMENT_HINT],
  [/‹where›/, 'A filter stands in brackets after its stream, as in: from Trades[price > 100].'],
  [/‹between›/, 'Write two comparisons, as in: x >= 1 and x <= 9.'],
  [/‹like›/, 'There is no "like". Compare with "==", or call a function that matches text.'],
  [/‹not›in$/, 'Write: not ((condition) in Table).'],
  [/^distinct‹/, 'There is no "distinct". Use "group by", or count different values with distinctCount(x).'],
  [/‹create›/, 'A definition starts with "define", as in: define stream Trades (symbol string, price double).'],
  [/‹into›/, 'Write "insert into".'],
  [/‹as›(?:int|long|float|double|string|bool)$/, "A type is an argument in quotes, as in: convert(x, 'double')."],
  [/‹\.›window$|‹window›\.$/, WINDOW_HINT],
  [/^[\d.]+‹(?:[smhdw]|ms|millis|secs|mins|hrs?)›/, UNITS_HINT],
  [/^,‹[)\]]›|^,‹insert›/, 'Leave out the last comma.'],
  [/^'‹'›|^\\'‹/, 'Strings have no escapes. Use the other kind of quote, or """…""".'],
];
