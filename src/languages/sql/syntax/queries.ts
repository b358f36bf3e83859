import { refuse } from '../../../plan/problems.js';
import type { Cursor } from '../../shared/cursor.js';
import { LIMITS } from '../../shared/limits.js';
import { parseDirection, parseOrderItems } from './calls.js';
import { parseExpression, parseExpressions, parseOperand } from './expressions.js';
import { parseSelect } from './select.js';
import type { CommonTable, Query, SetOperation, Values } from './tree.js';
import { acceptPhrase, parseIdentifier, parseNames } from './words.js';

type Body = Query['body'];

const AFTER_QUERY = ['union', 'intersect', 'except', 'minus', 'order', 'limit', ')'];

/** Whether a query starts here. `((SELECT 1) + 2)` holds one, but what follows its first bracket is not one. */
export function atQuery(cursor: Cursor): boolean {
  let open = 0;
  while (open <= LIMITS.nesting && cursor.key(open) === '(') open++;
  const word = cursor.key(open);
  if (word !== 'select' && word !== 'with' && !(word === 'values' && cursor.key(open + 1) === '(')) return false;
  for (let ahead = open, depth = open; open > 0 && cursor.peek(ahead).kind !== 'end'; ahead++) {
    if (cursor.key(ahead) === '(') depth++;
    if (cursor.key(ahead) !== ')' || --depth >= open) continue;
    if (!AFTER_QUERY.includes(cursor.key(ahead + 1) ?? '')) return false;
    open = depth;
  }
  return true;
}

export function parseQuery(cursor: Cursor): Query {
  return cursor.nested(() => {
    const first = cursor.index;
    const tables = parseWith(cursor);
    const body = parseSetOperations(cursor, ['union', 'except', 'minus'], () =>
      parseSetOperations(cursor, ['intersect'], () => parseTerm(cursor)),
    );
    return {
      kind: 'query',
      with: tables,
      body,
      ...parseOrdering(cursor),
      ...parseRange(cursor),
      span: cursor.spanFrom(first),
    };
  });
}

export function parseWith(cursor: Cursor): CommonTable[] {
  if (!cursor.accept('with')) return [];
  const recursive = cursor.key(1) !== 'as' && cursor.accept('recursive') !== undefined;
  return cursor.list(() => {
    const name = parseIdentifier(cursor, 'a name for the query');
    const columns = cursor.accept('(') ? parseNames(cursor) : [];
    cursor.expect('as');
    cursor.expect('(');
    const query = parseQuery(cursor);
    cursor.expect(')');
    return { name, columns, query, recursive };
  });
}

/** A run of one operator is one node, so that a long UNION ALL makes no deep tree. */
function parseSetOperations(
  cursor: Cursor,
  words: readonly (SetOperation['operator'] | 'minus')[],
  operand: () => Body,
): Body {
  const first = cursor.index;
  let left = operand();
  let levels = 0;
  for (let word = cursor.accept(...words); word; word = cursor.accept(...words)) {
    const operator = word === 'minus' ? 'except' : word;
    const all = cursor.accept('all', 'distinct') === 'all';
    const goesOn = operator === 'union' && left.kind === 'set' && left.operator === operator && left.all === all;
    const before = goesOn && left.kind === 'set' ? left.operands : [left];
    if (!goesOn) levels++;
    if (levels > LIMITS.nesting || before.length === LIMITS.list)
      refuse('limit', 'Too many queries are combined here', cursor.peek().span);
    left = { kind: 'set', operator, all, operands: [...before, operand()], span: cursor.spanFrom(first) };
  }
  return left;
}

function parseTerm(cursor: Cursor): Body {
  if (cursor.accept('(')) {
    const query = parseQuery(cursor);
    cursor.expect(')');
    return query;
  }
  return cursor.at('values') ? parseValues(cursor) : parseSelect(cursor);
}

export function parseValues(cursor: Cursor): Values {
  const start = cursor.index;
  cursor.expect('values');
  const rows = cursor.list(() => {
    const first = cursor.index;
    cursor.expect('(');
    return { values: cursor.listUntil(')', () => parseExpression(cursor)), span: cursor.spanFrom(first) };
  });
  return { kind: 'values', rows, span: cursor.spanFrom(start) };
}

/** A query that is nothing but its body. */
export function queryOf(body: Body): Query {
  const clauses = { orderBy: [], distributeBy: [], sortBy: [], limit: undefined, offset: undefined };
  return { kind: 'query', with: [], body, ...clauses, span: body.span };
}

function parseOrdering(cursor: Cursor): Pick<Query, 'orderBy' | 'orderByAll' | 'distributeBy' | 'sortBy'> {
  if (acceptPhrase(cursor, 'order', 'by')) {
    const order = cursor.accept('all')
      ? { orderBy: [], orderByAll: parseDirection(cursor) }
      : { orderBy: parseOrderItems(cursor) };
    return { ...order, distributeBy: [], sortBy: [] };
  }
  if (acceptPhrase(cursor, 'cluster', 'by')) {
    const keys = parseExpressions(cursor);
    return {
      orderBy: [],
      distributeBy: keys,
      sortBy: keys.map((value) => ({ value, descending: false, nullsFirst: false })),
    };
  }
  const distributeBy = acceptPhrase(cursor, 'distribute', 'by') ? parseExpressions(cursor) : [];
  return { orderBy: [], distributeBy, sortBy: acceptPhrase(cursor, 'sort', 'by') ? parseOrderItems(cursor) : [] };
}

/** `LIMIT n [OFFSET m]`, `LIMIT m, n`, or `OFFSET m ROWS FETCH FIRST n ROWS ONLY`. */
function parseRange(cursor: Cursor): Pick<Query, 'limit' | 'offset'> {
  const parseLimit = () => (cursor.accept('limit') && !cursor.accept('all') ? parseOperand(cursor) : undefined);
  const limit = parseLimit();
  if (limit && cursor.accept(',')) return { offset: limit, limit: parseOperand(cursor) };
  const offset = cursor.accept('offset') && parseOperand(cursor);
  if (offset) cursor.accept('row', 'rows');
  if (limit || !cursor.accept('fetch')) return { limit: limit ?? parseLimit(), offset };
  cursor.expect('first', 'next');
  const count = parseOperand(cursor);
  cursor.expect('row', 'rows');
  cursor.expect('only');
  return { limit: count, offset };
}
