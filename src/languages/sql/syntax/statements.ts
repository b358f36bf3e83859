import { closest } from '../../../sdk/spelling.js';
import type { Cursor } from '../../shared/cursor.js';
import { parseCreate, parseFunctionName, parseTableIdentifier, parseText } from './definitions.js';
import { parseOperand } from './expressions.js';
import { parseTableName } from './from.js';
import { atQuery, parseQuery, parseWith } from './queries.js';
import type { AddResource, Insert, Statement } from './statement-tree.js';
import type { Query } from './tree.js';
import { acceptPhrase, parseIdentifier, parseNames } from './words.js';

/** Reads all of the cursor's tokens, which are one statement with no semicolon. */
export function parseStatement(cursor: Cursor, text: string): Statement {
  const statement = parseBody(cursor, text);
  return cursor.done ? statement : cursor.fail('the end of the statement', slipBefore(cursor));
}

/** A misspelt keyword is taken for an alias, and only the word after it is unexpected. */
function slipBefore(cursor: Cursor): string | undefined {
  const { kind, text } = cursor.peek(-1);
  const guess =
    kind === 'word'
      ? closest(text, ['from', 'where', 'group', 'having', 'order', 'limit', 'join', 'union'])
      : undefined;
  return guess && guess !== text.toLowerCase() ? `Did you mean "${guess}" for "${text}"?` : undefined;
}

function parseBody(cursor: Cursor, text: string): Statement {
  switch (cursor.accept('explain', 'create', 'drop', 'show', 'list', 'describe', 'desc', 'add')) {
    case 'explain':
      return { kind: 'explain', statement: parseQueryOrInsert(cursor), span: cursor.spanFrom(0) };
    case 'create':
      return parseCreate(cursor);
    case 'drop':
      return parseDrop(cursor, text);
    case 'show':
    case 'list':
      return parseShow(cursor);
    case 'describe':
    case 'desc':
      return parseDescribe(cursor);
    case 'add':
      return parseAdd(cursor, text);
    default:
      return parseQueryOrInsert(cursor);
  }
}

function parseQueryOrInsert(cursor: Cursor): Query | Insert {
  const first = cursor.index;
  if (!cursor.accept('select', 'with', 'values', 'insert', '(')) cursor.fail('a statement, such as SELECT');
  cursor.index = first;
  const tables = parseWith(cursor);
  const withTables = (query: Query): Query => ({ ...query, with: [...tables, ...query.with] });
  if (!cursor.accept('insert')) return { ...withTables(parseQuery(cursor)), span: cursor.spanFrom(first) };

  const overwrite = cursor.expect('into', 'overwrite') === 'overwrite';
  cursor.accept('table');
  const table = parseTableName(cursor);
  const parseColumns = () =>
    !atQuery(cursor) && cursor.key(1) !== 'select' && cursor.accept('(') ? parseNames(cursor) : undefined;
  const before = parseColumns();
  const partition = parsePartition(cursor, () => cursor.accept('=') && parseOperand(cursor));
  const columns = before ?? parseColumns();
  return {
    kind: 'insert',
    table,
    overwrite,
    partition,
    columns,
    query: withTables(parseQuery(cursor)),
    span: cursor.spanFrom(first),
  };
}

function parsePartition<Value>(cursor: Cursor, value: () => Value) {
  if (!acceptPhrase(cursor, 'partition', '(')) return [];
  return cursor.listUntil(')', () => ({
    name: parseIdentifier(cursor, 'the name of a partition column'),
    value: value(),
  }));
}

function parseDrop(cursor: Cursor, text: string): Statement {
  cursor.accept('temporary');
  const what = cursor.expect('table', 'function', 'resource');
  const ifExists = acceptPhrase(cursor, 'if', 'exists');
  if (what === 'resource')
    return { kind: 'dropResource', name: parsePath(cursor, text), ifExists, span: cursor.spanFrom(0) };
  const name = what === 'table' ? parseTableIdentifier(cursor) : parseFunctionName(cursor);
  return { kind: what === 'table' ? 'dropTable' : 'dropFunction', name, ifExists, span: cursor.spanFrom(0) };
}

function parseShow(cursor: Cursor): Statement {
  const what = cursor.expect('tables', 'functions', 'function', 'partitions', 'resources');
  if (what === 'partitions') return { kind: 'showPartitions', table: parseTableName(cursor), span: cursor.spanFrom(0) };
  if (what === 'function' && !cursor.done && !cursor.at('like')) {
    return { kind: 'describeFunction', name: parseFunctionName(cursor), span: cursor.spanFrom(0) };
  }
  const pattern = cursor.accept('like') || !cursor.done ? parseText(cursor, 'a pattern').text : undefined;
  const kind = what === 'tables' ? 'showTables' : what === 'resources' ? 'showResources' : 'showFunctions';
  return { kind, pattern, span: cursor.spanFrom(0) };
}

function parseDescribe(cursor: Cursor): Statement {
  const what = cursor.peek(1).kind !== 'end' && cursor.accept('function', 'table');
  if (what === 'function')
    return { kind: 'describeFunction', name: parseFunctionName(cursor), span: cursor.spanFrom(0) };
  return {
    kind: 'describe',
    subject: atQuery(cursor) ? parseQuery(cursor) : parseTableName(cursor),
    span: cursor.spanFrom(0),
  };
}

function parseAdd(cursor: Cursor, text: string): AddResource {
  const word = cursor.expect('jar', 'bundle', 'file', 'archive', 'table');
  return {
    kind: 'add',
    resource: word === 'jar' ? 'bundle' : word,
    name: word === 'table' ? parseTableIdentifier(cursor) : parsePath(cursor, text),
    partition: parsePartition(cursor, () => cursor.expect('=') && parsePath(cursor, text, [',', ')']).text),
    alias: cursor.accept('as') && parsePath(cursor, text),
    comment: cursor.accept('comment') && parseText(cursor, 'a comment').text,
    force: acceptPhrase(cursor, '-', 'f'),
    span: cursor.spanFrom(0),
  };
}

/** In quotes, or as MaxCompute allows, bare: all up to the next white space. */
function parsePath(cursor: Cursor, text: string, enders: readonly string[] = []) {
  const { kind } = cursor.peek();
  if (kind === 'string' || kind === 'name' || kind === 'end') return parseText(cursor, 'a path');
  const first = cursor.index;
  const goesOn = () => !cursor.done && cursor.peek().span.start === cursor.peek(-1).span.end;
  do cursor.next();
  while (goesOn() && !enders.includes(cursor.key() ?? ''));
  const span = cursor.spanFrom(first);
  return { text: text.slice(span.start, span.end), span };
}
