import type { Cursor } from '../../shared/cursor.js';
import type { Habits, Name } from '../../shared/token.js';

/** Words that are never a name unless they are quoted. */
const RESERVED = new Set(
  `all and as case cast create distinct else end except from group having in intersect into is join limit not null on or
  order select then union using when where with`.split(/\s+/),
);

/** Words that can name a column, but would be misread as an alias with no AS before it. */
const NO_ALIAS = new Set(
  `anti between cluster cross distribute div fetch full ilike inner lateral left like minus natural offset outer over
  qualify regexp right rlike semi sort window`.split(/\s+/),
);

/** Habits from other dialects and from programming languages. */
export const HABITS: Habits = [
  [/^,‹(?:from|where|group|order|[)\]])›/, 'Leave out the last comma.'],
  [/^\\'‹/, `A backslash escapes nothing in '…'. Write a quote twice, or use E'…'.`],
  [/^&‹&›/, 'Write AND.'],
  [/‹!›/, 'Write NOT.'],
  [/‹=>›/, 'Write ">=".'],
  [/^=‹<›/, 'Write "<=".'],
  [/^top‹\d/, 'Write LIMIT at the end of the query.'],
  [/‹\/\/›/, 'A comment starts with "--", or stands between "/*" and "*/".'],
  [/‹(?:update|delete|merge|truncate)›/, 'Tables change only as a whole or by partition: use INSERT OVERWRITE.'],
  [/‹having›|‹where›/, 'The order is FROM, WHERE, GROUP BY, HAVING, ORDER BY, LIMIT.'],
];

export function atIdentifier(cursor: Cursor, ahead = 0): boolean {
  return cursor.atName(ahead) && !RESERVED.has(cursor.key(ahead) ?? '');
}

export function parseIdentifier(cursor: Cursor, what: string): Name {
  if (atIdentifier(cursor) || !cursor.atName()) return cursor.name(what);
  return cursor.fail(what, `To use a keyword as a name, write "${cursor.peek().text}" in double quotes.`);
}

/** `(a, b)`, after its opening bracket. */
export function parseNames(cursor: Cursor): Name[] {
  return cursor.listUntil(')', () => parseIdentifier(cursor, 'the name of a column'));
}

/** A name with no AS before it. */
export function acceptBareAlias(cursor: Cursor): Name | undefined {
  return atIdentifier(cursor) && !NO_ALIAS.has(cursor.key() ?? '') ? cursor.name('a name') : undefined;
}

/** Reads the first word if it is there, and then demands the others. */
export function acceptPhrase(cursor: Cursor, first: string, ...rest: readonly string[]): boolean {
  if (!cursor.accept(first)) return false;
  for (const word of rest) cursor.expect(word);
  return true;
}

/** Names joined by a symbol, such as `shop.orders`, as one name. */
export function parseJoinedName(cursor: Cursor, what: string, ...separators: readonly string[]): Name {
  const first = cursor.index;
  let { text } = parseIdentifier(cursor, what);
  for (let joint = cursor.accept(...separators); joint; joint = cursor.accept(...separators)) {
    text += joint + cursor.name(what).text;
  }
  return { text, span: cursor.spanFrom(first) };
}
