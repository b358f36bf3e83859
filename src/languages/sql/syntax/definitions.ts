import { refuse } from '../../../plan/problems.js';
import type { Cursor } from '../../shared/cursor.js';
import type { Name } from '../../shared/token.js';
import { readEscapes } from './lexer.js';
import { parseQuery } from './queries.js';
import type { ColumnDefinition, CreateFunction, CreateTable } from './statement-tree.js';
import { parseSqlType } from './types.js';
import { acceptPhrase, parseIdentifier, parseJoinedName } from './words.js';

/** What follows CREATE. */
export function parseCreate(cursor: Cursor): CreateTable | CreateFunction {
  const orReplace = acceptPhrase(cursor, 'or', 'replace');
  const modifier = cursor.accept('external', 'temporary');
  const what = modifier
    ? cursor.expect(modifier === 'external' ? 'table' : 'function')
    : cursor.expect('table', 'function');
  const common = { orReplace, ifNotExists: acceptPhrase(cursor, 'if', 'not', 'exists') };
  if (what === 'table') {
    return {
      kind: 'createTable',
      ...common,
      external: modifier !== undefined,
      ...parseTable(cursor),
      span: cursor.spanFrom(0),
    };
  }
  const name = parseFunctionName(cursor);
  cursor.expect('as');
  const target = parseText(cursor, 'a class or a module');
  const using = cursor.accept('using') ? parseResources(cursor) : [];
  return {
    kind: 'createFunction',
    ...common,
    temporary: modifier !== undefined,
    name,
    target,
    using,
    span: cursor.spanFrom(0),
  };
}

export function parseTableIdentifier(cursor: Cursor): Name {
  return parseJoinedName(cursor, 'the name of a table', '.');
}

export function parseFunctionName(cursor: Cursor): Name {
  return parseJoinedName(cursor, 'the name of a function', ':');
}

/** Where no name can stand, double quotes make a text too, as they do in MaxCompute. */
export function parseText(cursor: Cursor, what: string): Name {
  return cursor.peek().kind === 'name' ? cursor.name(what) : cursor.string(what);
}

type Table = Omit<CreateTable, 'kind' | 'span' | 'external' | 'orReplace' | 'ifNotExists'>;

function parseTable(cursor: Cursor): Table {
  const name = parseTableIdentifier(cursor);
  const columns = cursor.accept('(') ? cursor.listUntil(')', () => parseColumn(cursor, true)) : [];
  const absent = { comment: undefined, storedAs: undefined, storedBy: undefined, location: undefined };
  let table: Table = {
    name,
    columns,
    partitionedBy: [],
    properties: new Map(),
    using: [],
    query: undefined,
    ...absent,
  };
  for (let clause = parseClause(cursor, table); clause; clause = parseClause(cursor, table))
    table = { ...table, ...clause };
  const typed = [...columns, ...table.partitionedBy.filter(({ type }) => type !== 'any')];
  const seen = new Set<string>();
  for (const { text, span } of typed.map((column) => column.name)) {
    if (seen.has(text.toLowerCase())) refuse('duplicate-column', `There are two columns named "${text}"`, span);
    seen.add(text.toLowerCase());
  }
  return { ...table, query: cursor.accept('as') && parseQuery(cursor) };
}

function parseClause(cursor: Cursor, { properties }: Table): Partial<Table> | undefined {
  const word = cursor.accept('comment', 'partitioned', 'stored', 'with', 'tblproperties', 'location', 'using');
  switch (word) {
    case 'comment':
      return { comment: parseText(cursor, 'a comment').text };
    case 'partitioned':
      cursor.expect('by');
      cursor.expect('(');
      return { partitionedBy: cursor.listUntil(')', () => parseColumn(cursor, false)) };
    case 'stored':
      if (cursor.expect('as', 'by') === 'as') return { storedAs: cursor.name('a format, such as PARQUET') };
      return { storedBy: parseText(cursor, 'a storage handler') };
    case 'with':
    case 'tblproperties':
      if (word === 'with') cursor.expect('serdeproperties');
      cursor.expect('(');
      return { properties: new Map([...properties, ...cursor.listUntil(')', () => parseProperty(cursor))]) };
    case 'location':
      return { location: parseText(cursor, 'a path') };
    case 'using':
      return { using: parseResources(cursor) };
    default:
      return undefined;
  }
}

function parseColumn(cursor: Cursor, needsType: boolean): ColumnDefinition {
  const name = parseIdentifier(cursor, 'the name of a column');
  const type = needsType || cursor.atName() ? parseSqlType(cursor) : ({ type: 'any' } as const);
  if (cursor.at('not', 'null') || cursor.at('primary', 'key') || cursor.at('default')) {
    refuse(
      'unsupported',
      'Columns have no constraints or defaults',
      cursor.peek().span,
      'Give only a name, a type and a COMMENT.',
    );
  }
  return { name, ...type, comment: cursor.accept('comment') && parseText(cursor, 'a comment').text };
}

function parseProperty(cursor: Cursor): [string, string] {
  const key = parseText(cursor, 'the name of a property').text;
  cursor.expect('=');
  return [key, readEscapes(parseText(cursor, 'a value').text)];
}

function parseResources(cursor: Cursor): Name[] {
  const lists = cursor.list(() => {
    cursor.accept('jar', 'bundle', 'file', 'archive');
    return parseText(cursor, 'the names of resources');
  });
  return lists.flatMap(({ text, span }) => text.split(',').map((each) => ({ text: each.trim(), span })));
}
