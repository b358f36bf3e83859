import type { Cursor } from '../../shared/cursor.js';
import type { Name } from '../../shared/token.js';
import { operatorCall } from '../../sql/syntax/calls.js';
import { COMPARISON_SYMBOLS, COMPARISONS } from '../../sql/syntax/expressions.js';
import type { Expression } from '../../sql/syntax/tree.js';
import { atIdentifier, parseIdentifier, unsupported } from './words.js';

/** StreamBase's operators have their own spelling and precedence, but make the same tree as SQL's. */
export function parseExpression(cursor: Cursor): Expression {
  const parseAnd = () => parseChain(cursor, 'and', '&&', () => parseNot(cursor));
  return cursor.nested(() => parseChain(cursor, 'or', '||', parseAnd));
}

function parseChain(cursor: Cursor, kind: 'and' | 'or', symbol: string, operand: () => Expression): Expression {
  const first = cursor.index;
  const operands = cursor.list(() => cursor.list(operand, symbol), kind).flat();
  const [only, second] = operands;
  return only && !second ? only : { kind, operands, span: cursor.spanFrom(first) };
}

function parseNot(cursor: Cursor): Expression {
  const first = cursor.index;
  if (cursor.accept('not'))
    return { kind: 'not', value: cursor.nested(() => parseNot(cursor)), span: cursor.spanFrom(first) };
  const value = parseSum(cursor);
  const word = cursor.accept(...COMPARISON_SYMBOLS, 'between', 'in', '=~');
  if (!word) return value;
  if (word === '=~') unsupported('The operator =~', cursor.peek(-1).span, 'Write rlike(text, pattern).');
  const right = parseSum(cursor);
  if (word === 'in') return operatorCall('array_contains', [right, value], cursor.spanFrom(first));
  if (word !== 'between')
    return { kind: 'compare', operator: COMPARISONS[word], left: value, right, span: cursor.spanFrom(first) };
  cursor.expect('and');
  return { kind: 'between', value, low: right, high: parseSum(cursor), span: cursor.spanFrom(first) };
}

function parseSum(cursor: Cursor): Expression {
  return parseArithmetic(cursor, ['+', '-'], () => parseArithmetic(cursor, ['*', '/', '%'], () => parseUnary(cursor)));
}

function parseArithmetic(
  cursor: Cursor,
  operators: readonly ('+' | '-' | '*' | '/' | '%')[],
  operand: () => Expression,
): Expression {
  const first = cursor.index;
  let left = operand();
  for (let operator = cursor.accept(...operators); operator; operator = cursor.accept(...operators)) {
    left = { kind: 'arithmetic', operator, left, right: operand(), span: cursor.spanFrom(first) };
  }
  return left;
}

function parseUnary(cursor: Cursor): Expression {
  const first = cursor.index;
  const sign = cursor.accept('-', '+', '!');
  if (sign) {
    const value = cursor.nested(() => parseUnary(cursor));
    return sign === '+' ? value : { kind: sign === '!' ? 'not' : 'negate', value, span: cursor.spanFrom(first) };
  }
  let value = parsePrimary(cursor);
  for (let symbol = cursor.accept('[', '.'); symbol; symbol = cursor.accept('[', '.')) {
    if (symbol === '.') {
      value = { kind: 'field', value, name: cursor.name('the name of a field'), span: cursor.spanFrom(first) };
    } else {
      const index = parseExpression(cursor);
      cursor.expect(']');
      value = { kind: 'subscript', value, index, span: cursor.spanFrom(first) };
    }
  }
  return value;
}

function parsePrimary(cursor: Cursor): Expression {
  const first = cursor.index;
  const { kind, text, span } = cursor.peek();
  // With an exponent, SQL's binder takes a fraction for a double however many digits it has.
  if (kind === 'number') return { kind, text: cursor.next().text.replace(/^\d*\.\d*$/, '$&e0'), span };
  if (kind === 'string') return textOf(cursor.string('a text'));
  if (cursor.accept('null')) return { kind: 'literal', type: 'any', value: null, span };
  if (cursor.accept('true', 'false')) return { kind: 'literal', type: 'bool', value: /^t/i.test(text), span };
  if (cursor.accept('if')) return parseIf(cursor, first);
  if (cursor.accept('[')) return operatorCall('array', parseUntil(cursor, ']'), cursor.spanFrom(first));
  if (cursor.accept('(')) {
    const inner = parseExpression(cursor);
    cursor.expect(')');
    return inner;
  }
  if (!atIdentifier(cursor)) cursor.fail('a value');
  if (cursor.at('tuple', '(')) return parseTuple(cursor);
  return cursor.key(1) === '(' || cursor.key(1) === ':' ? parseCall(cursor) : parseField(cursor);
}

function textOf({ text, span }: Name): Expression {
  return { kind: 'literal', type: 'string', value: text, span };
}

function parseUntil(cursor: Cursor, close: string): Expression[] {
  return cursor.accept(close) ? [] : cursor.listUntil(close, () => parseExpression(cursor));
}

/** `a`, `stream.a` or `a.part`. */
export function parseField(cursor: Cursor): Expression {
  const first = cursor.index;
  const parts: [Name, ...Name[]] = [parseIdentifier(cursor, 'the name of a field')];
  while (cursor.accept('.')) parts.push(cursor.name('the name of a field'));
  return { kind: 'name', parts, span: cursor.spanFrom(first) };
}

function parseIf(cursor: Cursor, first: number): Expression {
  const when = parseExpression(cursor);
  cursor.expect('then');
  const branches = [{ when, value: parseExpression(cursor) }];
  cursor.expect('else');
  const otherwise = parseExpression(cursor);
  return { kind: 'case', subject: undefined, branches, otherwise, span: cursor.spanFrom(first) };
}

function parseTuple(cursor: Cursor): Expression {
  const first = cursor.index;
  cursor.index += 2;
  const members = cursor.listUntil(')', () => {
    const value = parseExpression(cursor);
    const own = value.kind === 'name' && !cursor.at('as') ? value.parts.at(-1) : undefined;
    if (!own) cursor.expect('as');
    return [textOf(own ?? cursor.name('the name of a field')), value];
  });
  return operatorCall('named_struct', members.flat(), cursor.spanFrom(first));
}

function parseCall(cursor: Cursor): Expression {
  const first = cursor.index;
  const parts = cursor.list(() => cursor.name('the name of a function').text, ':');
  const name = { text: parts.join(':'), span: cursor.spanFrom(first) };
  cursor.expect('(');
  if (cursor.at('*', ')')) {
    if (name.text.toLowerCase() !== 'count')
      unsupported('A wildcard in a call', cursor.peek().span, 'Write the call once for each field.');
    cursor.next();
  }
  return { kind: 'call', name, args: parseUntil(cursor, ')'), span: cursor.spanFrom(first) };
}
