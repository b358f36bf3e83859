import { withArticle } from '../../../catalog/suggest.js';
import { calculate, isUntypedNull, widenTo } from '../../../plan/coercion.js';
import type { Span } from '../../../plan/diagnostic.js';
import { type ArithmeticOperator, type ComparisonOperator, type Expr, literal } from '../../../plan/expression.js';
import { refuse } from '../../../plan/problems.js';
import { isDynamic, isIntegral, isNumeric, isTemporal, type Type, widerOf } from '../../../sdk/index.js';

/** A planned expression, and where it was written. */
export interface Operand {
  readonly value: Expr;
  readonly span: Span;
}

function castHint(type: Type): string {
  return `Say what the object holds, as in: cast(x, '${type}').`;
}

export function planArithmetic(operator: ArithmeticOperator, left: Operand, right: Operand): Expr {
  const types = [left, right].flatMap(({ value, span }) => {
    const { type } = value;
    if (isUntypedNull(value)) return [];
    if (isNumeric(type)) return [type];
    const message = `"${operator}" needs numbers, not ${withArticle(type)}`;
    return refuse('type-mismatch', message, span, notANumberHint(operator, type));
  });
  if (types.length === 0) return literal(null, 'any');
  return calculate(operator, left.value, right.value, types.reduce(widerOf));
}

function notANumberHint(operator: ArithmeticOperator, type: Type): string {
  if (isDynamic(type)) return castHint('double');
  const conversion = `To get a number from it, write convert(x, '${isTemporal(type) ? 'long' : 'double'}').`;
  return type === 'string' && operator === '+'
    ? `Strings are joined by a function, not by "+". ${conversion}`
    : conversion;
}

export function planComparison(operator: ComparisonOperator, a: Expr, b: Expr, span: Span): Expr {
  const [left, right] = comparable(a, b) ?? refuse('type-mismatch', mismatch(a, b), span, mismatchHint(a, b));
  const unordered = [left, right].find((side) => !isUntypedNull(side) && !hasOrder(side.type));
  if (unordered && operator !== '==' && operator !== '!=') {
    const hint = isDynamic(unordered.type) ? castHint('double') : 'Only "==" and "!=" can.';
    refuse('type-mismatch', `"${operator}" cannot compare values of type ${unordered.type}`, span, hint);
  }
  return { kind: 'compare', type: 'bool', operator, left, right, ifNull: operator === '!=' };
}

function comparable(a: Expr, b: Expr): readonly [Expr, Expr] | undefined {
  const both = (type: Type) => [widenTo(a, type), widenTo(b, type)] as const;
  const sides = [a, b].filter((side) => !isUntypedNull(side));
  const [first, second = first] = sides.map(({ type }) => type);
  if (first === undefined || second === undefined) return both('int');
  if (isDynamic(first) || isDynamic(second)) return [a, b];
  if (isIntegral(a.type) && isIntegral(b.type)) return [a, b];
  if (isNumeric(first) && isNumeric(second)) return both(widerOf(first, second));
  if ([first, second].every((type) => isTemporal(type) || isIntegral(type))) return both('long');
  return first === second ? both(first) : undefined;
}

function hasOrder(type: Type): boolean {
  return isNumeric(type) || isTemporal(type) || type === 'string';
}

function mismatch(a: Expr, b: Expr): string {
  return `Cannot compare ${withArticle(a.type)} with ${withArticle(b.type)}`;
}

function mismatchHint(a: Expr, b: Expr): string {
  if (a.kind === 'compare') return 'Write two comparisons, joined by "and".';
  const constant = [a, b].find(({ kind }) => kind === 'literal');
  if (constant?.type === 'string') return "Leave out the quotes, or change the other side with convert(x, 'string').";
  const text = [a, b].some(({ type }) => type === 'string');
  return constant && text
    ? `Put the value in quotes, or use convert(x, '${constant.type}').`
    : `Change one side, as in: convert(x, '${b.type}').`;
}

/** `place` is what needs the bool, such as `A filter`. */
export function requireBool({ value, span }: Operand, place: string, hint?: string): Expr {
  if (value.type === 'bool' || isUntypedNull(value)) return widenTo(value, 'bool');
  const advice = isDynamic(value.type) ? castHint('bool') : hint;
  const message = `${place} needs a bool, not ${withArticle(value.type)}`;
  refuse('type-mismatch', message, span, advice ?? 'Compare it with something, as in: x > 0.');
}
