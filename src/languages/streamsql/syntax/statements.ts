import type { Cursor } from '../../shared/cursor.js';
import { acceptPhrase } from '../../sql/syntax/words.js';
import { parseDefinition } from './definitions.js';
import { parseExpression } from './expressions.js';
import { parseReading, parseStreamExpression } from './queries.js';
import type { Assignment, Change, Command, Insert, Statement } from './tree.js';
import { parseFieldNames, parseIdentifier, refuseUnsupported, unsupported } from './words.js';

export function parseStatement(cursor: Cursor): Statement {
  const command = parseCommand(cursor);
  const errorInto = acceptPhrase(cursor, 'error', 'into') ? parseIdentifier(cursor, 'the name of a stream') : undefined;
  refuseUnsupported(cursor);
  if (cursor.at('=>')) unsupported('"=>" after this statement', cursor.peek().span, 'Start a new statement.');
  if (!cursor.done) cursor.fail('";"');
  return { ...command, errorInto };
}

function parseCommand(cursor: Cursor): Command {
  const verb = cursor.accept('create', 'insert', 'replace', 'update', 'delete');
  if (verb === 'create') return parseDefinition(cursor);
  if (verb === 'insert' || verb === 'replace') return parseInsert(cursor, verb);
  if (verb) return parseChange(cursor, verb);
  if (!cursor.accept('select') && !cursor.at('(') && !['union', 'into', '=>'].includes(cursor.key(1) ?? '')) {
    refuseUnsupported(cursor);
    cursor.fail('a statement');
  }
  cursor.index = 0;
  const query = parseStreamExpression(cursor);
  refuseUnsupported(cursor);
  const joint = cursor.accept('into', '=>') ?? cursor.fail('INTO and the name of a stream');
  if (joint === '=>' && cursor.accept('create')) return parseDefinition(cursor, query);
  return { kind: 'into', query, target: parseIdentifier(cursor, 'the name of a stream') };
}

function parseInsert(cursor: Cursor, verb: 'insert' | 'replace'): Insert {
  cursor.expect('into');
  const table = parseIdentifier(cursor, 'the name of a table');
  const columns = cursor.at('(') && cursor.key(1) !== 'select' ? parseFieldNames(cursor) : undefined;
  if (cursor.at('values', '('))
    unsupported('VALUES', cursor.peek().span, 'SELECT the values from a stream, or fill the table with --table.');
  const query = parseStreamExpression(cursor);
  if (verb === 'replace') return { kind: 'insert', table, columns, query, onDuplicate: verb };
  const updates = acceptPhrase(cursor, 'on', 'duplicate', 'key', 'update');
  return { kind: 'insert', table, columns, query, onDuplicate: updates ? parseAssignments(cursor) : undefined };
}

function parseChange(cursor: Cursor, verb: 'update' | 'delete'): Change {
  if (verb === 'delete') cursor.expect('from');
  const table = parseIdentifier(cursor, 'the name of a table');
  cursor.expect('using');
  const using = parseReading(cursor);
  const set = verb === 'update' && cursor.expect('set') ? parseAssignments(cursor) : undefined;
  cursor.expect('where');
  const where = parseExpression(cursor);
  if (cursor.at('order') || cursor.at('limit'))
    unsupported(`ORDER BY or LIMIT in ${verb.toUpperCase()}`, cursor.peek().span);
  return { kind: 'change', table, using, set, where };
}

function parseAssignments(cursor: Cursor): Assignment[] {
  return cursor.list(() => {
    const column = parseIdentifier(cursor, 'the name of a column');
    cursor.expect('=');
    return { column, value: parseExpression(cursor) };
  });
}
