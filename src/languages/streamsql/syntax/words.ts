import type { Span } from '../../../plan/diagnostic.js';
import { refuse } from '../../../plan/problems.js';
import type { Cursor } from '../../shared/cursor.js';
import type { Habits, Name } from '../../shared/token.js';

const RESERVED = new Set(
  `and as between create else foreach from group having if in into join limit not null on or order outer returning select
  set then union using where with within`.split(/\s+/),
);

export const HABITS: Habits = [
  [/^,‹(?:from|where|group|order|[)\]])›/, 'Leave out the last comma.'],
  [/‹(?:create|select|insert|update|delete|replace)›/, 'End each statement with ";".'],
  [/‹is›/, 'Write isnull(…) or notnull(…).'],
  [/‹when›|^case‹/, 'Write: if … then … else ….'],
  [/‹(?:join|on)›/, 'Write FROM a, b WHERE …, or FROM stream OUTER JOIN table WHERE ….'],
  [/‹\/\/›/, 'A comment starts with "--", or stands between "/*" and "*/".'],
];

const USE_SQL = 'Select from each stream INTO one stream, or join two windows.';

/** The parts of StreamSQL that are refused, by their first word, with what to do in their place. */
const UNSUPPORTED: ReadonlyMap<string, readonly [what: string, hint: string]> = new Map([
  ['apply', ['APPLY', 'Port a Java operator as a function, and paste a module into the app.']],
  ['bsort', ['BSORT', 'To put a file in order of time, run it with --time and --lateness.']],
  ['constant', ['CREATE CONSTANT', 'Write the value where it is used.']],
  ['declare', ['DECLARE', 'Keep the value in a table, and join with that.']],
  ['disk', ['A DISK table', 'Write MEMORY. Snapshots keep its rows.']],
  ['function', ['CREATE FUNCTION', 'Put the function in the functions/ folder.']],
  ['gather', ['GATHER', USE_SQL]],
  ['heartbeat', ['HEARTBEAT', 'A TIME window or a TIMEOUT closes with no tuple.']],
  ['import', ['IMPORT', 'Paste the definitions into the app.']],
  ['jdbc', ['A JDBC table', 'Use a MEMORY table, and fill it with --table.']],
  ['lock', ['LOCK', 'An app handles one tuple at a time.']],
  ['lockset', ['CREATE LOCKSET', 'An app handles one tuple at a time.']],
  ['materialized', ['CREATE MATERIALIZED WINDOW', 'Use a table, or join two windowed streams.']],
  ['merge', ['MERGE', 'UNION combines streams in order of arrival.']],
  ['metronome', ['METRONOME', 'Send the ticks to an input stream.']],
  ['parameter', ['CREATE PARAMETER', 'Write the value where it is used.']],
  ['returning', ['RETURNING', 'Follow the statement with a SELECT that joins the stream with the table.']],
  ['truncate', ['TRUNCATE', 'Write DELETE FROM table USING stream WHERE true.']],
  ['unlock', ['UNLOCK', 'An app handles one tuple at a time.']],
  ['valid', ['VALID ALWAYS', 'Leave it out: a join looks in a window that is not yet full, too.']],
  ['vjoin', ['VJOIN', 'Join two streams that have windows ON a field.']],
  ['with', ['WITH', 'Leave the clause out.']],
]);

export function unsupported(what: string, span: Span, hint?: string): never {
  refuse('unsupported', `${what} is not supported`, span, hint);
}

/** Refuses the next word if it starts a part of StreamSQL that is left out. */
export function refuseUnsupported(cursor: Cursor): void {
  const found = UNSUPPORTED.get(cursor.key() ?? '');
  if (found) unsupported(found[0], cursor.peek().span, found[1]);
}

export function atIdentifier(cursor: Cursor, ahead = 0): boolean {
  const atErrorInto = cursor.key(ahead) === 'error' && cursor.key(ahead + 1) === 'into' && !mayEndName(cursor, ahead);
  return cursor.atName(ahead) && !RESERVED.has(cursor.key(ahead) ?? '') && !atErrorInto;
}

/** After these a name must follow, so `error` is one even before INTO. */
function mayEndName(cursor: Cursor, ahead: number): boolean {
  return ['from', 'as', 'by', ','].includes(cursor.key(ahead - 1) ?? '');
}

export function parseIdentifier(cursor: Cursor, what: string): Name {
  if (atIdentifier(cursor) || !cursor.atName()) return cursor.name(what);
  return cursor.fail(what, `To use a keyword as a name, write #"${cursor.peek().text}".`);
}

/** `(a, b)`. */
export function parseFieldNames(cursor: Cursor): Name[] {
  cursor.expect('(');
  return cursor.listUntil(')', () => parseIdentifier(cursor, 'the name of a field'));
}

export function acceptAlias(cursor: Cursor): Name | undefined {
  return cursor.accept('as') || atIdentifier(cursor) ? parseIdentifier(cursor, 'a name') : undefined;
}
