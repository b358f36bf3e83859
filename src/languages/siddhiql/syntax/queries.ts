import { refuse } from '../../../plan/problems.js';
import type { EventKinds, RateLimit } from '../../../plan/query.js';
import type { Cursor } from '../../shared/cursor.js';
import { parseExpression, parseReference, parseStreamName } from './expressions.js';
import { atDuration, parsePeriod, parseWholeNumber } from './literals.js';
import { atPatternOperator, atPatternStart, parsePattern } from './patterns.js';
import { atJoin, parseJoin, parseRange, parseReading } from './readings.js';
import type { Action, Annotation, Assignment, OnDemand, Query, SelectItem, Selection } from './tree.js';

const CLAUSES = ['select', 'group', 'having', 'order', 'limit', 'offset', 'output'];
const CLAUSE_ORDER =
  'The clauses go in this order: from, select, group by, having, order by, limit, offset, output, insert.';

export function parseQuery(cursor: Cursor, annotations: readonly Annotation[]): Query {
  const first = cursor.index;
  cursor.expect('from');
  const input = parseInput(cursor);
  const selection = parseSelection(cursor);
  const rate = cursor.accept('output') && parseRate(cursor);
  const action = parseAction(cursor);
  const span = cursor.spanFrom(first);
  return { kind: 'query', annotations, input, selection, rate, action, span, text: cursor.textFrom(first) };
}

function parseInput(cursor: Cursor): Query['input'] {
  if (atPatternStart(cursor)) return parsePattern(cursor);
  const first = cursor.index;
  const reading = parseReading(cursor);
  if (atJoin(cursor)) return parseJoin(cursor, reading);
  if (reading.alias || !atPatternOperator(cursor)) return reading;
  cursor.index = first;
  return parsePattern(cursor);
}

export function parseSelection(cursor: Cursor): Selection {
  const expression = () => parseExpression(cursor);
  const listBy = <T>(word: string, item: () => T): T[] =>
    cursor.accept(word) && cursor.expect('by') ? cursor.list(item) : [];
  return {
    items: cursor.accept('select') ? cursor.list(() => parseItem(cursor)) : [{ kind: 'all', span: cursor.peek().span }],
    groupBy: listBy('group', expression),
    having: cursor.accept('having') && expression(),
    orderBy: listBy('order', () => ({ value: expression(), descending: cursor.accept('asc', 'desc') === 'desc' })),
    limit: cursor.accept('limit') && expression(),
    offset: cursor.accept('offset') && expression(),
  };
}

function parseItem(cursor: Cursor): SelectItem {
  if (cursor.accept('*')) return { kind: 'all', span: cursor.peek(-1).span };
  const value = parseExpression(cursor);
  return { kind: 'value', value, alias: cursor.accept('as') && cursor.name('a name for the column') };
}

function parseRate(cursor: Cursor): RateLimit {
  const kind = cursor.accept('all', 'first', 'last', 'snapshot') ?? 'all';
  cursor.expect('every');
  if (kind === 'snapshot') return { kind, every: parsePeriod(cursor) };
  if (atDuration(cursor)) return { kind, every: parsePeriod(cursor), unit: 'milliseconds' };
  const { span } = cursor.peek();
  const every = parseWholeNumber(cursor, 'a length of time or a number of events');
  if (!cursor.accept('events')) cursor.fail('"events" or a unit of time');
  if (every === 0) refuse('invalid-rate', 'The number of events must be 1 or more', span);
  return { kind, every, unit: 'events' };
}

export function parseEventKinds(cursor: Cursor): EventKinds {
  const kinds = cursor.accept('current', 'expired', 'all') ?? 'current';
  cursor.expect('events');
  return kinds;
}

function parseAction(cursor: Cursor): Action {
  const first = cursor.index;
  const kind = parseVerb(cursor);
  if (kind === 'insert') {
    const events = ['current', 'expired', 'all', 'events'].some((word) => cursor.at(word))
      ? parseEventKinds(cursor)
      : undefined;
    cursor.expect('into');
    return { kind, events, target: parseStreamName(cursor), span: cursor.spanFrom(first) };
  }
  if (cursor.at('from') && cursor.key(2) === 'on') cursor.fail('the name of a table', 'Leave out "from".');
  const target = cursor.name('the name of a table');
  const events = cursor.accept('for') && parseEventKinds(cursor);
  const set = kind !== 'delete' && cursor.accept('set') ? cursor.list(() => parseAssignment(cursor)) : undefined;
  if (!cursor.accept('on')) cursor.fail('"on"', `Say which rows are meant, as in: on ${target.text}.id == id.`);
  const common = { target, events, on: parseExpression(cursor), span: cursor.spanFrom(first) };
  return kind === 'delete' ? { kind, ...common } : { kind, set, ...common };
}

function parseVerb(cursor: Cursor): Action['kind'] {
  const verb = cursor.accept('insert', 'delete', 'update') ?? cursor.fail('"insert into"', missingActionHint(cursor));
  // `insert overwrite` is Siddhi 3's spelling of `update or insert into`.
  if (verb === 'insert' && cursor.accept('overwrite')) return 'upsert';
  if (verb !== 'update' || !cursor.at('or', 'insert')) return verb;
  for (const word of ['or', 'insert', 'into']) cursor.expect(word);
  return 'upsert';
}

function missingActionHint(cursor: Cursor): string | undefined {
  if (CLAUSES.includes(cursor.key() ?? '')) return CLAUSE_ORDER;
  if (cursor.at('#') || cursor.at('[')) return 'Filters and windows stand directly after the name of the stream.';
  if (cursor.done || cursor.at(';') || cursor.at('from'))
    return 'A query ends by saying where its rows go, as in: insert into Out.';
  if (cursor.at('within'))
    return '"within" belongs to a pattern. To bound a stream in time, write #window.time(1 min).';
  if (cursor.atName()) return `A "," or an "as" may be missing before "${cursor.peek().text}".`;
  return undefined;
}

function parseAssignment(cursor: Cursor): Assignment {
  const column = parseReference(cursor);
  cursor.expect('=');
  return { column, value: parseExpression(cursor) };
}

export function parseOnDemand(cursor: Cursor): OnDemand {
  const query = cursor.accept('from') ? parseRead(cursor) : parseWrite(cursor);
  cursor.accept(';');
  if (!cursor.done) {
    cursor.fail(
      'the end of the query',
      'An on-demand query reads as: from Table on CONDITION select … group by … order by … limit N.',
    );
  }
  return query;
}

function parseRead(cursor: Cursor): OnDemand {
  const input = parseReading(cursor);
  const on = cursor.accept('on') && parseExpression(cursor);
  return { kind: 'read', input, on, range: parseRange(cursor), selection: parseSelection(cursor) };
}

function parseWrite(cursor: Cursor): OnDemand {
  if (!['select', 'update', 'delete'].some((word) => cursor.at(word)))
    cursor.expect('from', 'select', 'update', 'delete');
  const selection = parseSelection(cursor);
  if (cursor.at('from'))
    cursor.fail('"insert into"', 'A query that reads starts with "from", as in: from Table select a, b.');
  return { kind: 'write', selection, action: parseAction(cursor) };
}
