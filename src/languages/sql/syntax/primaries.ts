import { refuse } from '../../../plan/problems.js';
import type { Cursor } from '../../shared/cursor.js';
import type { Name } from '../../shared/token.js';
import { atCall, operatorCall, parseCall } from './calls.js';
import { parseExpression, parseOperand } from './expressions.js';
import { atQuery, parseQuery } from './queries.js';
import type { Expression } from './tree.js';
import { parseSqlType } from './types.js';
import { atIdentifier } from './words.js';

const UNITS = ['year', 'quarter', 'month', 'week', 'day', 'hour', 'minute', 'second', 'millisecond'];
const UNIT_WORDS = UNITS.flatMap((unit) => [unit, `${unit}s`]);

export function parsePrimary(cursor: Cursor): Expression {
  const { kind, text, span } = cursor.peek();
  if (kind === 'number') return { kind, text: cursor.next().text, span };
  if (kind === 'string') return parseString(cursor);
  if (cursor.at('(')) return parseBracketed(cursor);
  if (cursor.at('[') || cursor.at('array', '[')) return parseArray(cursor);
  if (cursor.key()?.startsWith('?')) return { kind: 'parameter', index: Number(cursor.next().text.slice(1)) - 1, span };
  if (cursor.accept('null')) return { kind: 'literal', type: 'any', value: null, span };
  if (cursor.accept('true', 'false')) return { kind: 'literal', type: 'bool', value: /^t/i.test(text), span };
  const special = parseSpecial(cursor);
  if (special) return special;
  if (atCall(cursor)) return parseCall(cursor);
  if (cursor.accept('current_date', 'current_timestamp')) return operatorCall(text.toLowerCase(), [], span);
  return atIdentifier(cursor) ? parseName(cursor) : cursor.fail('a value');
}

function parseString(cursor: Cursor): Expression {
  const { text, span } = cursor.string('a text');
  return { kind: 'literal', type: 'string', value: text, span };
}

function parseName(cursor: Cursor): Expression {
  const first = cursor.index;
  const parts = cursor.list<Name>(() => cursor.name('the name of a column'), '.');
  return { kind: 'name', parts, span: cursor.spanFrom(first) };
}

function parseBracketed(cursor: Cursor): Expression {
  const first = cursor.index;
  cursor.expect('(');
  if (atQuery(cursor)) {
    const query = parseQuery(cursor);
    cursor.expect(')');
    return { kind: 'subquery', query, span: cursor.spanFrom(first) };
  }
  const operands = cursor.listUntil(')', () => parseExpression(cursor));
  const [only, second] = operands;
  const span = cursor.spanFrom(first);
  return only && !second ? { ...only, span } : { kind: 'row', operands, span };
}

function parseArray(cursor: Cursor): Expression {
  const first = cursor.index;
  cursor.accept('array');
  cursor.expect('[');
  const elements = cursor.accept(']') ? [] : cursor.listUntil(']', () => parseExpression(cursor));
  return operatorCall('array', elements, cursor.spanFrom(first));
}

/** The forms that start with a keyword and have a grammar of their own. */
function parseSpecial(cursor: Cursor): Expression | undefined {
  const first = cursor.index;
  const next = cursor.peek(1).kind;
  if (cursor.accept('case')) return parseCase(cursor, first);
  if (next === 'string' && ['date', 'datetime', 'timestamp'].includes(cursor.key() ?? '')) {
    const to = parseSqlType(cursor);
    return { kind: 'cast', value: parseString(cursor), to, orNull: false, span: cursor.spanFrom(first) };
  }
  if (atInterval(cursor)) return parseInterval(cursor);
  const word = cursor.key(1) === '(' && cursor.accept('cast', 'try_cast', 'exists');
  if (!word) return undefined;
  cursor.expect('(');
  if (word === 'exists') {
    const query = parseQuery(cursor);
    cursor.expect(')');
    return { kind: 'exists', query, span: cursor.spanFrom(first) };
  }
  const value = parseExpression(cursor);
  cursor.expect('as');
  const to = parseSqlType(cursor);
  cursor.expect(')');
  return { kind: 'cast', value, to, orNull: word === 'try_cast', span: cursor.spanFrom(first) };
}

function parseCase(cursor: Cursor, first: number): Expression {
  const subject = cursor.at('when') ? undefined : parseExpression(cursor);
  cursor.expect('when');
  const branches = cursor.list(() => {
    const when = parseExpression(cursor);
    cursor.expect('then');
    return { when, value: parseExpression(cursor) };
  }, 'when');
  const otherwise = cursor.accept('else') && parseExpression(cursor);
  cursor.expect('end');
  return { kind: 'case', subject, branches, otherwise, span: cursor.spanFrom(first) };
}

/** `interval` may also be a column's name. */
function atInterval(cursor: Cursor): boolean {
  if (!cursor.at('interval')) return false;
  const isUnit = (ahead: number) => UNIT_WORDS.includes(cursor.key(ahead) ?? '');
  const { kind } = cursor.peek(1);
  return kind === 'string' || kind === 'number' || cursor.key(1) === '(' || isUnit(cursor.key(1) === '-' ? 3 : 2);
}

/** `INTERVAL 3 DAY`, `INTERVAL '3' DAY`, `INTERVAL '3 days'` or `INTERVAL (n) DAY`. */
function parseInterval(cursor: Cursor): Expression {
  const first = cursor.index;
  cursor.expect('interval');
  const done = (amount: Expression, unit: string): Expression => ({
    kind: 'interval',
    amount,
    unit: unit.toLowerCase().replace(/s$/, ''),
    span: cursor.spanFrom(first),
  });
  const unit = () => cursor.accept(...UNIT_WORDS) ?? cursor.fail(`a unit: ${UNITS.join(', ')}`);
  if (cursor.peek().kind !== 'string')
    return done(
      cursor.nested(() => parseOperand(cursor)),
      unit(),
    );

  const { text, span } = cursor.string('an amount');
  const [, amount, word] = /^(-?\d+)(?: *([a-z]+))?$/i.exec(text.trim()) ?? [];
  if (amount === undefined || (word !== undefined && !UNIT_WORDS.includes(word.toLowerCase()))) {
    refuse('syntax', 'An interval is a whole number and one unit', span, "Write, for example, INTERVAL '3' DAY.");
  }
  return done({ kind: 'number', text: amount, span }, word ?? unit());
}
