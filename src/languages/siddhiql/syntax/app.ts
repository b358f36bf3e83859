import { type Problems, refuse } from '../../../plan/problems.js';
import { type Cursor, keyOf } from '../../shared/cursor.js';
import type { Token } from '../../shared/token.js';
import { requireFewStatements } from '../../shared/token.js';
import { parseAnnotations } from './annotations.js';
import { DEFINITION_KINDS, parseDefinition } from './definitions.js';
import { parseExpression, parseStreamName } from './expressions.js';
import { parseQuery } from './queries.js';
import type { Annotation, App, Partition, PartitionKey, Statement, Unparsed } from './tree.js';

/** Reads a whole app. A statement with a syntax error is reported and skipped, and the rest is still read. */
export function parseApp(cursor: Cursor, problems: Problems): App {
  if (cursor.done) {
    const hint = 'Start with a stream, as in: define stream Trades (symbol string, price double);';
    refuse('empty-app', 'The app is empty', cursor.peek().span, hint);
  }
  requireFewStatements(cursor.tokens.filter(({ kind, text }) => kind === 'symbol' && text === ';').length);
  const annotations: Annotation[] = [];
  const statements = parseBlock(cursor, problems, {
    atEnd: () => cursor.done,
    parse() {
      const own: Annotation[] = [];
      for (const annotation of parseAnnotations(cursor)) {
        (/^(?:app|plan):/i.test(annotation.name) ? annotations : own).push(annotation);
      }
      return own.length === 0 && (cursor.done || cursor.at(';')) ? [] : [parseStatement(cursor, problems, own)];
    },
  });
  return { annotations, statements };
}

function parseStatement(cursor: Cursor, problems: Problems, annotations: readonly Annotation[]): Statement {
  const word =
    cursor.accept('define', 'from', 'partition') ??
    cursor.fail(
      '"define", "from" or "partition"',
      cursor.at('select')
        ? 'A query starts with its input, as in: from Trades select symbol insert into Out.'
        : undefined,
    );
  cursor.index--;
  if (word === 'partition') return parsePartition(cursor, problems, annotations);
  return word === 'define' ? parseDefinition(cursor, annotations) : parseQuery(cursor, annotations);
}

interface Block<T> {
  atEnd(): boolean;
  parse(): T[];
}

/** Statements that are separated by semicolons. */
function parseBlock<T>(cursor: Cursor, problems: Problems, block: Block<T>): (T | Unparsed)[] {
  const statements: (T | Unparsed)[] = [];
  while (!block.atEnd()) {
    if (cursor.accept(';')) continue;
    const first = cursor.index;
    const parsed = problems.attempt(() => {
      const found = block.parse();
      if (!block.atEnd()) expectSemicolon(cursor, problems);
      return found;
    });
    statements.push(...(parsed ?? [skipStatement(cursor, problems, first, () => cursor.at(';') || block.atEnd())]));
  }
  return statements;
}

function expectSemicolon(cursor: Cursor, problems: Problems): void {
  if (cursor.accept(';')) return;
  if (!['define', 'from', 'partition', '@'].some((key) => cursor.at(key))) {
    cursor.fail('";"', cursor.at('output') ? '"output" comes before "insert".' : undefined);
  }
  const { end } = cursor.peek(-1).span;
  const hint = 'Every definition and query ends with one.';
  problems.report({ code: 'syntax', message: 'A ";" is missing here', span: { start: end, end }, hint });
}

/** Moves past the rest of a faulty statement that began at `first`. */
function skipStatement(cursor: Cursor, problems: Problems, first: number, atEnd: () => boolean): Unparsed {
  if (cursor.index === first) cursor.next();
  while (!cursor.done && !atEnd()) cursor.next();
  const tokens = cursor.tokens.slice(first, cursor.index);
  for (const { kind, problems: unset = [] } of tokens) {
    if (kind === 'unset') for (const problem of unset) problems.report(problem);
  }
  return { kind: 'unparsed', defines: namesDefinedBy(tokens) };
}

/** A guess that errs towards too many, since its only use is to hold back further errors. */
function namesDefinedBy(tokens: readonly Token[]): string[] {
  const leads: readonly (string | undefined)[] = [...DEFINITION_KINDS, 'define', 'into', 'insert'];
  const keys = tokens.map(keyOf);
  return tokens.flatMap(({ text }, index) => {
    if (keys[index - 1] === '#' && keys[index - 2] === 'into') return [`#${text}`];
    const follows = leads.includes(keys[index - 1]) || keys[index - 2] === 'define' || keys[index - 2] === 'insert';
    return follows || index === tokens.length - 1 ? [text] : [];
  });
}

function parsePartition(cursor: Cursor, problems: Problems, annotations: readonly Annotation[]): Partition {
  const first = cursor.index;
  const keys = problems.attempt(() => {
    for (const word of ['partition', 'with', '(']) cursor.expect(word);
    const listed = cursor.listUntil(')', () => parsePartitionKey(cursor));
    if (!cursor.at('begin')) cursor.fail('"begin"', 'The queries of a partition stand between "begin" and "end".');
    return listed;
  });
  const text = cursor.textFrom(first + 1);
  // After a faulty header the body is still read as one, or its `end` would be blamed too.
  if (!keys) skipStatement(cursor, problems, first, () => ['begin', 'from', '@'].some((key) => cursor.at(key)));
  cursor.accept('begin');

  const queries = parseBlock(cursor, problems, {
    atEnd: () => cursor.done || cursor.at('partition', 'with') || (cursor.at('end') && !continuesQuery(cursor)),
    parse: () => [parseQuery(cursor, parseAnnotations(cursor))],
  });
  problems.attempt(() => {
    if (keys && queries.length === 0) cursor.fail('a query');
  });
  problems.attempt(() => cursor.accept('end') ?? (keys && cursor.fail('"end"', 'Close the partition with "end;".')));
  return { kind: 'partition', annotations, keys: keys ?? [], queries, text };
}

/** Whether the `end` at the cursor is only an attribute of that name. */
function continuesQuery(cursor: Cursor): boolean {
  return cursor.key(-1) !== ';' && cursor.peek(1).kind !== 'end' && cursor.key(1) !== ';';
}

function parsePartitionKey(cursor: Cursor): PartitionKey {
  const source = () => {
    if (!cursor.accept('of')) cursor.fail('"of"', 'Say whose key it is, as in: partition with (symbol of Trades).');
    return parseStreamName(cursor);
  };
  const first = cursor.index;
  const value = parseExpression(cursor);
  if (!cursor.at('as')) return { kind: 'value', value, source: source() };
  cursor.index = first;
  const ranges = cursor.list(() => {
    const condition = parseExpression(cursor);
    cursor.expect('as');
    return { condition, label: cursor.string('a label').text };
  }, 'or');
  return { kind: 'ranges', ranges, source: source() };
}
