import { spanning } from '../../../plan/diagnostic.js';
import { refuse } from '../../../plan/problems.js';
import type { Cursor } from '../../shared/cursor.js';
import { LIMITS } from '../../shared/limits.js';
import { atCall, parseCall } from './calls.js';
import { parseExpression } from './expressions.js';
import { atQuery, parseQuery, parseValues, queryOf } from './queries.js';
import type { Alias, From, JoinType, TableName } from './tree.js';
import { acceptBareAlias, acceptPhrase, atIdentifier, parseIdentifier, parseJoinedName, parseNames } from './words.js';

export function parseFrom(cursor: Cursor): From {
  const [first, ...rest] = cursor.list(() => parseJoins(cursor));
  if (rest.length > LIMITS.nesting) refuseManyJoins(cursor);
  return rest.reduce(afterComma, first);
}

/**
 * A comma binds more loosely than JOIN. Where that changes no row, the left side goes under the right side's joins
 * instead, so that their conditions and table functions can read its columns.
 */
function afterComma(left: From, right: From): From {
  const span = spanning(left.span, right.span);
  if (right.kind === 'function') return { ...right, input: right.input ? afterComma(left, right.input) : left, span };
  if (right.kind === 'join' && !right.using && right.type !== 'right' && right.type !== 'full') {
    return { ...right, left: afterComma(left, right.left), span };
  }
  return { kind: 'join', type: 'inner', left, right, on: undefined, using: undefined, span };
}

function parseJoins(cursor: Cursor): From {
  const first = cursor.index;
  let from = parseSource(cursor);
  for (let joins = 0; joins < LIMITS.nesting; joins++) {
    const longer = parseLateralView(cursor, from, first) ?? parseJoin(cursor, from, first);
    if (!longer) return from;
    from = longer;
  }
  return refuseManyJoins(cursor);
}

function refuseManyJoins(cursor: Cursor): never {
  refuse('limit', `More than ${LIMITS.nesting} tables are joined here`, cursor.peek(-1).span);
}

export function parseTableName(cursor: Cursor): TableName {
  if (cursor.peek().kind === 'string') return { ...cursor.string('a path'), isPath: true };
  return { ...parseJoinedName(cursor, 'a table, or a file in quotes', '.'), isPath: false };
}

function parseSource(cursor: Cursor): From {
  const first = cursor.index;
  const lateral = [cursor.key(1), cursor.key(2)].includes('(') && cursor.accept('lateral') !== undefined;
  const isBracketed = cursor.accept('(');
  if (isBracketed && !atQuery(cursor)) {
    const inner = cursor.nested(() => parseFrom(cursor));
    cursor.expect(')');
    return inner;
  }
  if (isBracketed || cursor.at('values', '(')) {
    const query = isBracketed ? parseQuery(cursor) : queryOf(parseValues(cursor));
    if (isBracketed) cursor.expect(')');
    return { kind: 'derived', query, lateral, alias: parseAlias(cursor), span: cursor.spanFrom(first) };
  }
  if (!atCall(cursor))
    return { kind: 'table', name: parseTableName(cursor), alias: parseAlias(cursor), span: cursor.spanFrom(first) };
  const call = parseCall(cursor);
  const alias = parseAlias(cursor);
  const names = { alias: alias?.name, columns: alias?.columns ?? [] };
  return { kind: 'function', input: undefined, call, outer: false, ...names, span: cursor.spanFrom(first) };
}

function parseAlias(cursor: Cursor): Alias | undefined {
  const name = cursor.accept('as') ? parseIdentifier(cursor, 'a name for the table') : acceptBareAlias(cursor);
  return name && { name, columns: cursor.accept('(') ? parseNames(cursor) : [] };
}

function parseLateralView(cursor: Cursor, input: From, first: number): From | undefined {
  if (!acceptPhrase(cursor, 'lateral', 'view')) return undefined;
  const outer = cursor.accept('outer') !== undefined;
  const call = parseCall(cursor);
  const alias = acceptBareAlias(cursor);
  const hasNames = cursor.accept('as');
  const name = () => parseIdentifier(cursor, 'a name for the column');
  const columns = !hasNames ? [] : cursor.accept('(') ? parseNames(cursor) : cursor.list(name);
  return { kind: 'function', input, call, outer, alias, columns, span: cursor.spanFrom(first) };
}

function parseJoin(cursor: Cursor, left: From, first: number): From | undefined {
  const isCross = acceptPhrase(cursor, 'cross', 'join');
  const isNatural = !isCross && cursor.accept('natural') !== undefined;
  const type = isCross ? 'inner' : parseJoinType(cursor);
  if (!type) return isNatural ? cursor.fail('"join"') : undefined;
  const right = parseSource(cursor);
  if (isCross && right.kind === 'function' && !right.input) return afterComma(left, right);

  const word = isCross || isNatural ? undefined : (cursor.accept('on', 'using') ?? failWithoutCondition(cursor));
  const on = word === 'on' ? parseExpression(cursor) : undefined;
  const names = word === 'using' && cursor.expect('(') ? parseNames(cursor) : undefined;
  return { kind: 'join', type, left, right, on, using: isNatural ? 'natural' : names, span: cursor.spanFrom(first) };
}

function failWithoutCondition(cursor: Cursor): never {
  return cursor.fail(
    '"on" or "using"',
    atIdentifier(cursor) ? undefined : 'To pair every row with every other, write CROSS JOIN.',
  );
}

function parseJoinType(cursor: Cursor): JoinType | undefined {
  const word = cursor.accept('join', 'inner', 'left', 'right', 'full', 'semi', 'anti');
  if (word === 'join' || word === undefined) return word && 'inner';
  const variant = word === 'left' ? cursor.accept('semi', 'anti') : undefined;
  if (!variant && ['left', 'right', 'full'].includes(word)) cursor.accept('outer');
  cursor.expect('join');
  return variant ?? word;
}
