import type { Value } from '../../../library/el/record/index.js';
import { calculate, isUntypedNull } from '../../../plan/coercion.js';
import type { ArithmeticOperator, ComparisonOperator, Expr } from '../../../plan/expression.js';
import { isIntegral } from '../../../sdk/index.js';
import { COMPARISONS } from '../operators/comparisons.js';
import { ARITHMETIC, DOUBLE_OPERATIONS } from '../operators/numbers.js';
import { boxed, coerce, isPlainNumber } from './coerce.js';
import { constant, fold, type Place } from './nodes.js';

/** An operator whose rule has to look at the values. On literals it gives a literal of the type that they make. */
export function dynamic(rule: (...values: Value[]) => Value, operands: readonly Expr[], place: Place): Expr {
  const result = fold(
    rule,
    operands.map((operand) => boxed(operand, place)),
    'any',
    place,
  );
  return result.kind === 'literal' ? constant(result.value as Value) : result;
}

export function planArithmetic(operator: ArithmeticOperator, left: Expr, right: Expr, place: Place): Expr {
  const isWhole = isIntegral(left.type) && isIntegral(right.type) && operator !== '/';
  // The plan's own node knows neither where it overflowed, nor that a zero divisor gives Infinity.
  if (isWhole || !isPlainNumber(left) || !isPlainNumber(right)) {
    const result = dynamic(
      ARITHMETIC[operator],
      isWhole ? [left, right].map((side) => coerce(side, 'long', place)) : [left, right],
      place,
    );
    return isWhole ? { ...result, type: 'long' } : result;
  }
  return onDoubles(operator, coerce(left, 'double', place), coerce(right, 'double', place), place);
}

export function onDoubles(operator: ArithmeticOperator, a: Expr, b: Expr, place: Place): Expr {
  return operator === '/' || operator === '%'
    ? fold(DOUBLE_OPERATIONS[operator], [a, b], 'double', place)
    : calculate(operator, a, b, 'double');
}

export function planComparison(operator: ComparisonOperator, left: Expr, right: Expr, place: Place): Expr {
  // Two nulls are equal, which the plan's node cannot say. Beside a literal there can be only one.
  const hasValue = [left, right].some((side) => side.kind === 'literal' && side.value !== null);
  const isAlike =
    (isIntegral(left.type) && isIntegral(right.type)) ||
    (left.type === right.type && ['string', 'bool', 'double'].includes(left.type));
  if (hasValue && isAlike) return { kind: 'compare', type: 'bool', operator, left, right, ifNull: operator === '!=' };
  return fold(COMPARISONS[operator], [boxed(left, place), boxed(right, place)], 'bool', place);
}

/** The value of the first branch whose condition holds. Branches of different types give `any`. */
export function planChoice(
  branches: readonly { readonly condition: Expr; readonly value: Expr }[],
  otherwise: Expr,
  place: Place,
): Expr {
  const values = [...branches.map(({ value }) => value), otherwise].filter((value) => !isUntypedNull(value));
  const [type = 'any', ...others] = new Set(values.map((value) => value.type));
  const unify = (value: Expr): Expr => (others.length > 0 ? boxed(value, place) : value);
  return {
    kind: 'case',
    type: others.length > 0 ? 'any' : type,
    branches: branches.map(({ condition, value }) => ({ condition, value: unify(value) })),
    otherwise: unify(otherwise),
  };
}
