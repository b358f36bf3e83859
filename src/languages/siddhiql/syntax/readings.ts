import { refuse } from '../../../plan/problems.js';
import type { Cursor } from '../../shared/cursor.js';
import { atClause, parseCall, parseExpression, parseStreamName } from './expressions.js';
import type { Handler, Join, Range, Reading } from './tree.js';

const JOIN_WORDS = ['join', 'inner', 'left', 'right', 'full', 'outer', 'unidirectional'];

export function parseReading(cursor: Cursor): Reading {
  if (atClause(cursor)) cursor.fail('the name of a stream');
  const source = parseStreamName(cursor);
  const handlers = parseHandlers(cursor);
  const alias = cursor.accept('as') && cursor.name('an alias');
  if (alias && (cursor.at('#') || cursor.at('['))) {
    cursor.fail(
      'the next clause',
      `Filters and windows come before the alias: ${source.text}[…]#window.… as ${alias.text}.`,
    );
  }
  return { kind: 'reading', source, handlers, alias };
}

export function parseHandlers(cursor: Cursor): Handler[] {
  const handlers: Handler[] = [];
  while (cursor.accept('#') || cursor.at('[')) {
    if (cursor.accept('[')) {
      handlers.push({ kind: 'filter', condition: parseExpression(cursor) });
      cursor.expect(']');
    } else if (cursor.at('window', '.')) {
      cursor.expect('window');
      cursor.expect('.');
      handlers.push({ kind: 'window', call: parseCall(cursor, 'the name of a window') });
    } else if (cursor.key(1) === '.' || cursor.at('window', ':')) {
      cursor.fail('"window." or a stream function', 'A window is written as: #window.length(10).');
    } else {
      handlers.push({ kind: 'function', call: parseCall(cursor) });
    }
  }
  return handlers;
}

export function atJoin(cursor: Cursor): boolean {
  return JOIN_WORDS.includes(cursor.key() ?? '');
}

/** The rest of a join whose left side has been read. */
export function parseJoin(cursor: Cursor, leftReading: Reading): Join {
  const unidirectional = () => cursor.accept('unidirectional') && cursor.peek(-1).span;
  const leftUnidirectional = unidirectional();
  if (cursor.at('outer')) cursor.fail('"left", "right" or "full"', 'Say which side is kept, as in: left outer join.');
  const type = cursor.accept('inner', 'left', 'right', 'full') ?? 'inner';
  if (type !== 'inner') cursor.accept('outer');
  cursor.expect('join');
  const left = { reading: leftReading, unidirectional: leftUnidirectional, outer: type === 'left' || type === 'full' };
  const right = {
    reading: parseReading(cursor),
    unidirectional: unidirectional(),
    outer: type === 'right' || type === 'full',
  };
  const on = cursor.accept('on') && parseExpression(cursor);
  if (atJoin(cursor)) {
    const hint = 'Insert this join into a stream, and join that stream with the third in another query.';
    refuse('syntax', 'A join has only two sides', cursor.peek().span, hint);
  }
  return { kind: 'join', left, right, on, range: parseRange(cursor) };
}

export function parseRange(cursor: Cursor): Range | undefined {
  const first = cursor.index;
  if (!cursor.accept('within')) return undefined;
  const within = [parseExpression(cursor)];
  if (cursor.accept(',')) within.push(parseExpression(cursor));
  if (!cursor.accept('per')) {
    cursor.fail(
      '"per"',
      `An aggregation is read with: within START, END per 'hours'. To bound a join of streams, give each a window.`,
    );
  }
  return { within, per: parseExpression(cursor), span: cursor.spanFrom(first) };
}
