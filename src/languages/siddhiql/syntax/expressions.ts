import { spanning } from '../../../plan/diagnostic.js';
import type { Cursor } from '../../shared/cursor.js';
import { parseNumber, parseWholeNumber } from './literals.js';
import type { Call, Expression, Name, Reference } from './tree.js';

/** Loosest first. All associate to the left. */
const BINARY_LEVELS = [
  { kind: 'compare', operators: ['==', '!='] },
  { kind: 'compare', operators: ['<', '<=', '>', '>='] },
  { kind: 'arithmetic', operators: ['+', '-'] },
  { kind: 'arithmetic', operators: ['*', '/', '%'] },
] as const;

export function parseExpression(cursor: Cursor): Expression {
  return cursor.nested(() => parseChain(cursor, 'or', () => parseChain(cursor, 'and', () => parseIn(cursor))));
}

function parseChain(cursor: Cursor, kind: 'and' | 'or', operand: () => Expression): Expression {
  const first = cursor.index;
  const operands = cursor.list(operand, kind);
  return operands.length === 1 ? operands[0] : { kind, operands, span: cursor.spanFrom(first) };
}

function parseIn(cursor: Cursor): Expression {
  const first = cursor.index;
  const condition = parseBinary(cursor, 0);
  if (!cursor.accept('in')) return condition;
  if (cursor.at('(')) cursor.fail('the name of a table', 'For a list of values, write: x == 1 or x == 2.');
  return { kind: 'in', condition, table: cursor.name('the name of a table'), span: cursor.spanFrom(first) };
}

function parseBinary(cursor: Cursor, tightness: number): Expression {
  const level = BINARY_LEVELS[tightness];
  if (!level) return parseUnary(cursor);
  const first = cursor.index;
  let left = parseBinary(cursor, tightness + 1);
  for (let operator = cursor.accept(...level.operators); operator; operator = cursor.accept(...level.operators)) {
    const right = parseBinary(cursor, tightness + 1);
    // The table pairs each kind with its operators, which the type checker cannot follow.
    left = { kind: level.kind, operator, left, right, span: cursor.spanFrom(first) } as Expression;
  }
  return left;
}

function parseUnary(cursor: Cursor): Expression {
  const first = cursor.index;
  const operand = (): Expression => cursor.nested(() => parseUnary(cursor));
  if (atNotOperator(cursor) && cursor.accept('not'))
    return { kind: 'not', value: operand(), span: cursor.spanFrom(first) };

  const operator = cursor.peek(1).kind === 'number' ? undefined : cursor.accept('-', '+');
  if (operator) {
    const zero: Expression = { kind: 'literal', type: 'int', value: 0, span: cursor.spanFrom(first) };
    return { kind: 'arithmetic', operator, left: zero, right: operand(), span: cursor.spanFrom(first) };
  }

  const value = parsePrimary(cursor);
  if (!cursor.accept('is')) return value;
  const negated = cursor.accept('not');
  cursor.expect('null');
  const test: Expression = { kind: 'isNull', value, span: cursor.spanFrom(first) };
  return negated ? { kind: 'not', value: test, span: test.span } : test;
}

/** `not` may also be an attribute's name. It is one where no operand follows. */
function atNotOperator(cursor: Cursor): boolean {
  if (!cursor.at('not')) return false;
  if (cursor.peek(1).kind === 'symbol') return ['(', '-', '+', '#'].includes(cursor.key(1) ?? '');
  return !atClause(cursor, 1) && !cursor.at('not', 'is', 'null') && !(cursor.at('not', 'as') && cursor.atName(2));
}

/** Pairs of words that can only start a clause, although each word alone could be a name. */
export function atClause(cursor: Cursor, ahead = 0): boolean {
  const words = `${cursor.key(ahead)} ${cursor.key(ahead + 1)}`;
  return /^(?:insert (?:into|all|current|expired)|(?:group|order) by)$/.test(words);
}

function parsePrimary(cursor: Cursor): Expression {
  const first = cursor.index;
  const { kind, span } = cursor.peek();
  const signed = (cursor.at('-') || cursor.at('+')) && cursor.peek(1).kind === 'number';
  if (kind === 'number' || signed) return parseNumber(cursor);
  if (kind === 'string') return { kind: 'literal', type: 'string', value: cursor.next().text, span };
  if (cursor.accept('(')) {
    const inner = parseExpression(cursor);
    cursor.expect(')');
    return { ...inner, span: cursor.spanFrom(first) };
  }
  if (cursor.at('#') && cursor.key(2) === '.') return parseReference(cursor);
  if (!cursor.atName() || atClause(cursor)) cursor.fail('a value');
  if (cursor.key(1) === '(' || cursor.key(1) === ':') return parseCall(cursor);

  const constant = cursor.accept('true', 'false', 'null');
  if (constant === 'null') return { kind: 'literal', type: 'any', value: null, span };
  if (constant) return { kind: 'literal', type: 'bool', value: constant === 'true', span };
  return cursor.key(1) === '[' ? parseIndexed(cursor) : parseReference(cursor);
}

/** A stream's name, with the `!` of a fault stream or the `#` of an inner stream. */
export function parseStreamName(cursor: Cursor, what = 'the name of a stream'): Name {
  const first = cursor.index;
  const sign = cursor.accept('!', '#') ?? '';
  return { text: sign + cursor.name(what).text, span: cursor.spanFrom(first) };
}

export function parseReference(cursor: Cursor): Reference {
  const head = parseStreamName(cursor, 'the name of an attribute');
  const qualifier = cursor.accept('.') ? head : undefined;
  const name = qualifier ? cursor.name('the name of an attribute') : head;
  return { kind: 'reference', qualifier, position: undefined, name, span: spanning(head.span, name.span) };
}

function parseIndexed(cursor: Cursor): Expression {
  const first = cursor.index;
  const qualifier = cursor.name('the name of a step');
  cursor.expect('[');
  const position = cursor.accept('last')
    ? -1 - (cursor.accept('-') ? parseWholeNumber(cursor, 'a whole number') : 0)
    : parseWholeNumber(cursor, 'a position such as 0, last or last-1');
  cursor.expect(']');
  if (!cursor.accept('.')) return { kind: 'event', name: qualifier, position, span: cursor.spanFrom(first) };
  const name = cursor.name('the name of an attribute');
  return { kind: 'reference', qualifier, position, name, span: cursor.spanFrom(first) };
}

export function parseCall(cursor: Cursor, what = 'the name of a function'): Call {
  const first = cursor.index;
  const head = cursor.name(what).text;
  const text = cursor.accept(':') ? `${head}:${cursor.name(what).text}` : head;
  const name = { text, span: cursor.spanFrom(first) };
  cursor.expect('(');
  return { kind: 'call', name, args: parseArguments(cursor), span: cursor.spanFrom(first) };
}

function parseArguments(cursor: Cursor): Call['args'] {
  if (cursor.accept(')')) return [];
  if (!cursor.accept('*')) return cursor.listUntil(')', () => parseExpression(cursor));
  cursor.expect(')');
  return '*';
}
