import { isDeepStrictEqual } from 'node:util';
import { isNumeric } from '../sdk/index.js';
import { type ComparisonOperator, type Expr, nodesOf } from './expression.js';
import { isPrimitive } from './search.js';

/** A condition that compares with one earlier number, and can be judged for a whole range of those by its two ends. */
export interface Threshold {
  /** The earlier number, which is the only bound value that `fails` reads. */
  readonly value: Expr;
  /** If this holds for the lowest value and for the highest, the condition is false for each value between them. */
  readonly fails: Expr;
}

const OPPOSITE: Partial<Record<ComparisonOperator, ComparisonOperator>> = {
  '<': '>=',
  '<=': '>',
  '>': '<=',
  '>=': '<',
};

const boundIn = (expr: Expr): Expr[] => nodesOf(expr).filter((node) => node.kind === 'bound');

/** Whether it moves only one way as a bound value that it reads once grows. Rounding does not change that. */
function isMonotonic(expr: Expr): boolean {
  if (!isNumeric(expr.type) || !isPrimitive(expr.type)) return false;
  if (expr.kind === 'widen') return isMonotonic(expr.value);
  if (expr.kind !== 'arithmetic') return ['literal', 'column', 'eventTime', 'bound'].includes(expr.kind);
  const { operator, left, right } = expr;
  if (operator === '%' || (operator === '/' && boundIn(right).length > 0)) return false;
  return isMonotonic(left) && isMonotonic(right);
}

/** Unlike its negation, this is false for a null or a NaN, which say nothing of the values next to them. */
function oppositeOf(condition: Expr): Expr | undefined {
  if (condition.kind !== 'compare' || condition.ifNull || boundIn(condition).length > 1) return undefined;
  const operator = OPPOSITE[condition.operator];
  return operator && isMonotonic(condition.left) && isMonotonic(condition.right)
    ? { ...condition, operator }
    : undefined;
}

/** Such as `temp - a.temp >= 5`, or several of those with `or` between. */
export function asThreshold(condition: Expr): Threshold | undefined {
  const [value, ...others] = boundIn(condition);
  if (!value || !others.every((other) => isDeepStrictEqual(other, value))) return undefined;
  const operands = (condition.kind === 'or' ? condition.operands : [condition]).map(oppositeOf);
  if (!operands.every((operand) => operand !== undefined)) return undefined;
  return { value, fails: { kind: 'and', type: 'bool', operands } };
}
