import type { ComparisonOperator } from '../../../plan/expression.js';
import type { Cursor } from '../../shared/cursor.js';
import { operatorCall } from './calls.js';
import { parsePrimary } from './primaries.js';
import { atQuery, parseQuery } from './queries.js';
import type { Expression, Operator } from './tree.js';
import { parseSqlType } from './types.js';

export const COMPARISONS = {
  '=': '==',
  '==': '==',
  '<>': '!=',
  '!=': '!=',
  '<': '<',
  '<=': '<=',
  '>': '>',
  '>=': '>=',
} as const;
export const COMPARISON_SYMBOLS = Object.keys(COMPARISONS) as (keyof typeof COMPARISONS)[];
const OPPOSITES = { '==': '!=', '!=': '==', '<': '>=', '<=': '>', '>': '<=', '>=': '<' } as const;
const PREDICATES = ['between', 'in', 'like', 'ilike', 'rlike', 'regexp'] as const;

/** How tightly each operator binds, and the operator or function that it stands for. All associate to the left. */
const INFIX: ReadonlyMap<string, { readonly power: number } & ({ operator: Operator } | { name: string })> = new Map([
  ['||', { power: 1, name: 'sql:concat' }],
  ['|', { power: 2, name: 'bitor' }],
  ['^', { power: 3, name: 'bitxor' }],
  ['&', { power: 4, name: 'bitand' }],
  ['+', { power: 5, operator: '+' }],
  ['-', { power: 5, operator: '-' }],
  ['*', { power: 6, operator: '*' }],
  ['/', { power: 6, operator: '/' }],
  ['%', { power: 6, operator: '%' }],
  ['//', { power: 6, operator: 'div' }],
  ['div', { power: 6, operator: 'div' }],
]);

export function parseExpression(cursor: Cursor): Expression {
  return cursor.nested(() => parseChain(cursor, 'or', () => parseChain(cursor, 'and', () => parseNot(cursor))));
}

export function parseExpressions(cursor: Cursor): Expression[] {
  return cursor.list(() => parseExpression(cursor));
}

function parseChain(cursor: Cursor, kind: 'and' | 'or', operand: () => Expression): Expression {
  const first = cursor.index;
  const operands = cursor.list(operand, kind);
  return operands.length === 1 ? operands[0] : { kind, operands, span: cursor.spanFrom(first) };
}

function negated(value: Expression, when = true): Expression {
  return when ? { kind: 'not', value, span: value.span } : value;
}

function parseNot(cursor: Cursor): Expression {
  const first = cursor.index;
  if (cursor.accept('not'))
    return { kind: 'not', value: cursor.nested(() => parseNot(cursor)), span: cursor.spanFrom(first) };
  let value = parseOperand(cursor);
  for (;;) {
    const test =
      parseComparison(cursor, value, first) ?? parseIs(cursor, value, first) ?? parsePredicate(cursor, value, first);
    if (!test) return value;
    value = test;
  }
}

function parseComparison(cursor: Cursor, left: Expression, first: number): Expression | undefined {
  const symbol = cursor.accept(...COMPARISON_SYMBOLS, '<=>');
  if (!symbol) return undefined;
  const operator = symbol === '<=>' ? 'same' : COMPARISONS[symbol];
  const quantifier = operator !== 'same' && cursor.key(1) === '(' && cursor.accept('any', 'some', 'all');
  if (!quantifier)
    return { kind: 'compare', operator, left, right: parseOperand(cursor), span: cursor.spanFrom(first) };
  cursor.expect('(');
  const isAll = quantifier === 'all';
  return negated(parseAny(cursor, isAll ? OPPOSITES[operator] : operator, left, first), isAll);
}

function parseAny(cursor: Cursor, operator: ComparisonOperator, value: Expression, first: number): Expression {
  const query = parseQuery(cursor);
  cursor.expect(')');
  return { kind: 'any', operator, value, query, span: cursor.spanFrom(first) };
}

function parseIs(cursor: Cursor, left: Expression, first: number): Expression | undefined {
  if (!cursor.accept('is')) return undefined;
  const not = cursor.accept('not') !== undefined;
  const word = cursor.expect('null', 'true', 'false', 'unknown', 'distinct');
  const span = cursor.spanFrom(first);
  if (word === 'null' || word === 'unknown') return negated({ kind: 'isNull', value: left, span }, not);
  const isDistinct = word === 'distinct' && cursor.expect('from') === 'from';
  const right: Expression = isDistinct
    ? parseOperand(cursor)
    : { kind: 'literal', type: 'bool', value: word === 'true', span };
  return negated({ kind: 'compare', operator: 'same', left, right, span: cursor.spanFrom(first) }, not !== isDistinct);
}

function parsePredicate(cursor: Cursor, value: Expression, first: number): Expression | undefined {
  const not = cursor.at('not') && cursor.key(1) !== 'null' && cursor.accept('not') !== undefined;
  const word = not ? cursor.expect(...PREDICATES) : cursor.accept(...PREDICATES);
  if (!word) return undefined;
  if (word === 'in') return negated(parseIn(cursor, value, first), not);
  const operand = parseOperand(cursor);
  if (word === 'between') {
    cursor.expect('and');
    return negated(
      { kind: 'between', value, low: operand, high: parseOperand(cursor), span: cursor.spanFrom(first) },
      not,
    );
  }
  const isRegular = word === 'rlike' || word === 'regexp';
  const args = !isRegular && cursor.accept('escape') ? [value, operand, parseOperand(cursor)] : [value, operand];
  return negated(operatorCall(isRegular ? 'rlike' : word, args, cursor.spanFrom(first)), not);
}

function parseIn(cursor: Cursor, value: Expression, first: number): Expression {
  cursor.expect('(');
  if (atQuery(cursor)) return parseAny(cursor, '==', value, first);
  return {
    kind: 'in',
    value,
    list: cursor.listUntil(')', () => parseExpression(cursor)),
    span: cursor.spanFrom(first),
  };
}

/** An expression with no comparison or logic at its top. */
export function parseOperand(cursor: Cursor, above = 0): Expression {
  const first = cursor.index;
  let left = parseUnary(cursor);
  for (let infix = INFIX.get(cursor.key() ?? ''); infix && infix.power > above; infix = INFIX.get(cursor.key() ?? '')) {
    cursor.next();
    const right = parseOperand(cursor, infix.power);
    const span = cursor.spanFrom(first);
    left =
      'name' in infix
        ? operatorCall(infix.name, [left, right], span)
        : { kind: 'arithmetic', operator: infix.operator, left, right, span };
  }
  return left;
}

function parseUnary(cursor: Cursor): Expression {
  const first = cursor.index;
  const sign = cursor.accept('-', '+', '~');
  if (!sign) return parsePostfix(cursor);
  const value = cursor.nested(() => parseUnary(cursor));
  const span = cursor.spanFrom(first);
  if (sign !== '-') return sign === '+' ? value : operatorCall('bitnot', [value], span);
  // The least value of a whole-number type has no positive twin, so the sign is part of the literal.
  return value.kind === 'number' && !value.text.startsWith('-')
    ? { ...value, text: `-${value.text}`, span }
    : { kind: 'negate', value, span };
}

function parsePostfix(cursor: Cursor): Expression {
  const first = cursor.index;
  let value = parsePrimary(cursor);
  for (let symbol = cursor.accept('[', '.', '::'); symbol; symbol = cursor.accept('[', '.', '::')) {
    if (symbol === '[') {
      const index = parseExpression(cursor);
      cursor.expect(']');
      value = { kind: 'subscript', value, index, span: cursor.spanFrom(first) };
    } else if (symbol === '.') {
      value = { kind: 'field', value, name: cursor.name('the name of a field'), span: cursor.spanFrom(first) };
    } else {
      value = { kind: 'cast', value, to: parseSqlType(cursor), orNull: false, span: cursor.spanFrom(first) };
    }
  }
  return value;
}
