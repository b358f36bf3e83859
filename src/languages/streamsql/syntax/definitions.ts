import { refuse } from '../../../plan/problems.js';
import type { SimpleType } from '../../../sdk/index.js';
import type { Cursor } from '../../shared/cursor.js';
import type { Name } from '../../shared/token.js';
import { acceptPhrase } from '../../sql/syntax/words.js';
import { parseStreamExpression } from './queries.js';
import type { Command, CreateStream, CreateTable, Schema, StreamExpression, TypeSyntax } from './tree.js';
import { parseAmount, parseWindowSpec } from './windows.js';
import { atIdentifier, parseFieldNames, parseIdentifier, refuseUnsupported, unsupported } from './words.js';

export const TYPES: ReadonlyMap<string, SimpleType> = new Map([
  ['bool', 'bool'],
  ['boolean', 'bool'],
  ['int', 'int'],
  ['long', 'long'],
  ['double', 'double'],
  ['string', 'string'],
  ['timestamp', 'timestamp'],
  ['blob', 'bytes'],
]);

/** What follows CREATE. After `=>` that is a stream, which takes the tuples of `piped`. */
export function parseDefinition(cursor: Cursor, piped?: StreamExpression): Command {
  cursor.accept('public');
  const isError = cursor.accept('error') !== undefined;
  const role = cursor.accept('input', 'output');
  refuseUnsupported(cursor);
  const kind =
    piped || isError
      ? cursor.expect('stream')
      : cursor.expect('stream', 'schema', 'window', 'memory', 'table', 'index');
  if (kind === 'stream') return parseStream(cursor, role, isError, piped);
  if (role) unsupported('Sharing with another module', cursor.peek(-2).span, `Leave out ${role.toUpperCase()}.`);
  if (kind === 'memory') cursor.expect('table');
  const name = parseIdentifier(cursor, 'a name');
  if (kind === 'schema') return { kind, name, schema: parseSchema(cursor) };
  if (kind === 'index') return parseIndex(cursor, name);
  if (kind !== 'window') return parseTable(cursor, name);
  cursor.expect('(');
  const spec = parseWindowSpec(cursor);
  cursor.expect(')');
  return { kind, name, spec };
}

function parseStream(
  cursor: Cursor,
  role: CreateStream['role'],
  isError: boolean,
  piped: StreamExpression | undefined,
): CreateStream {
  const name = parseIdentifier(cursor, 'the name of a stream');
  const hasSchema = role === 'input' || cursor.at('(') || atIdentifier(cursor);
  const schema = isError ? 'error' : hasSchema ? parseSchema(cursor) : undefined;
  return { kind: 'stream', name, role, schema, query: piped ?? (cursor.accept('as') && parseStreamExpression(cursor)) };
}

function parseSchema(cursor: Cursor): Schema {
  if (!cursor.accept('(')) return { kind: 'named', name: parseIdentifier(cursor, '"(" or the name of a schema') };
  return { kind: 'fields', fields: cursor.nested(() => cursor.listUntil(')', () => parseField(cursor))) };
}

function parseField(cursor: Cursor): { name: Name; type: TypeSyntax } {
  return { name: parseIdentifier(cursor, 'the name of a field'), type: parseType(cursor) };
}

function parseType(cursor: Cursor): TypeSyntax {
  if (cursor.at('capture') || cursor.at('function'))
    unsupported(`The type ${cursor.key()}`, cursor.peek().span, 'Declare the fields themselves.');
  const type = TYPES.get(cursor.accept(...TYPES.keys()) ?? '');
  if (type) {
    // Early versions of StreamBase demand a greatest length, which later ones do not enforce.
    if ((type === 'string' || type === 'bytes') && cursor.accept('(') && parseAmount(cursor)) cursor.expect(')');
    return { kind: 'simple', type };
  }
  if (acceptPhrase(cursor, 'list', '(')) {
    const element = cursor.nested(() => parseType(cursor));
    cursor.expect(')');
    return { kind: 'list', element };
  }
  cursor.accept('tuple');
  return cursor.atName() || cursor.at('(') ? parseSchema(cursor) : cursor.fail('a type');
}

/** Every index is a hash, which gives the same rows as a tree. */
function skipIndexKind(cursor: Cursor): void {
  if (cursor.accept('using')) cursor.expect('hash', 'btree');
}

function parseTable(cursor: Cursor, name: Name): CreateTable {
  let primaryKey: readonly Name[] = [];
  const acceptKey = (column?: Name): boolean => {
    const { span } = cursor.peek();
    if (!cursor.at('primary', 'key')) return false;
    if (primaryKey.length > 0) refuse('syntax', 'A table has one primary key', span, 'Write PRIMARY KEY (a, b).');
    acceptPhrase(cursor, 'primary', 'key');
    primaryKey = column && !cursor.at('(') ? [column] : parseFieldNames(cursor);
    skipIndexKind(cursor);
    return true;
  };
  const parseColumn = () => {
    if (acceptKey()) return [];
    const field = parseField(cursor);
    acceptKey(field.name);
    return [field];
  };

  const bracketed = cursor.accept('(');
  const wrapsSchema = !bracketed || cursor.at('(') || cursor.key(1) === 'primary' || cursor.key(1) === ')';
  const schema: Schema = wrapsSchema
    ? parseSchema(cursor)
    : { kind: 'fields', fields: cursor.list(parseColumn).flat() };
  acceptKey();
  refuseUnsupported(cursor);
  if (bracketed) cursor.expect(')');
  acceptKey();
  return { kind: 'table', name, schema, primaryKey };
}

function parseIndex(cursor: Cursor, name: Name): Command {
  cursor.expect('on');
  const table = parseIdentifier(cursor, 'the name of a table');
  skipIndexKind(cursor);
  const columns = parseFieldNames(cursor);
  skipIndexKind(cursor);
  return { kind: 'index', name, table, columns };
}
