import {
  isDynamic,
  isNumeric,
  isTemporal,
  type NumericType,
  structureOf,
  type Type,
  ValueError,
  widerOf,
} from '../sdk/index.js';
import { arithmetic, widen } from './arithmetic.js';
import { type ArithmeticOperator, type Expr, literal } from './expression.js';

/** A bare `null`, which fits anywhere. */
export function isUntypedNull(expr: Expr): boolean {
  return expr.kind === 'literal' && expr.type === 'any' && expr.value === null;
}

/** True if every value of type `from` is, as it stands, a value of type `to`. */
export function isSubtype(from: Type, to: Type): boolean {
  if (from === to || isDynamic(to) || (from === 'date' && to === 'timestamp')) return true;
  const [given, wanted] = [structureOf(from), structureOf(to)];
  if (given.kind === 'array' && wanted.kind === 'array') return isSubtype(given.element, wanted.element);
  if (given.kind !== 'map' || wanted.kind !== 'map') return false;
  return isSubtype(given.key, wanted.key) && isSubtype(given.value, wanted.value);
}

export function canWiden(from: Type, to: Type): boolean {
  if (isTemporal(from)) return to === 'long';
  return isNumeric(from) && isNumeric(to) && widerOf(from, to) === to;
}

/** The expression in a type that it can widen to. A literal stays a literal. */
export function widenTo(expr: Expr, type: Type): Expr {
  if (expr.type === type) return expr;
  if (expr.kind !== 'literal') return { kind: 'widen', type, value: expr };
  return literal(expr.value === null ? null : widen(expr.value, expr.type, type), type);
}

/** The expression as a value for a place of this type, or `undefined` if it cannot be one. */
export function coerce(expr: Expr, type: Type): Expr | undefined {
  if (isUntypedNull(expr) || canWiden(expr.type, type)) return widenTo(expr, type);
  return isSubtype(expr.type, type) ? expr : undefined;
}

/** Widens both sides to `type`, and folds literals. An overflow is left for the row that meets it. */
export function calculate(operator: ArithmeticOperator, a: Expr, b: Expr, type: NumericType): Expr {
  const [left, right] = [widenTo(a, type), widenTo(b, type)];
  if (left.kind === 'literal' && right.kind === 'literal') {
    if (left.value === null || right.value === null) return literal(null, type);
    try {
      return literal(arithmetic(type, operator)(left.value, right.value), type);
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
    }
  }
  return { kind: 'arithmetic', type, operator, left, right };
}
