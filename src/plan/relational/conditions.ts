import { isDeepStrictEqual } from 'node:util';
import {
  type ComparisonOperator,
  columnsRead,
  type Expr,
  isVolatile,
  literal,
  mapColumns,
  mapOperands,
  nodesOf,
} from '../expression.js';
import { conjunctsOf } from '../search.js';
import type { Column, RelationOf } from './relation.js';
import { idsOf } from './traverse.js';

export const TRUE = literal(true, 'bool');
export const FALSE = literal(false, 'bool');

/** `and` or `or` as SQL has them, with null for unknown. */
export function logic(kind: 'and' | 'or', operands: readonly Expr[]): Expr {
  const [first = kind === 'and' ? TRUE : FALSE] = operands;
  return operands.length > 1 ? { kind, type: 'bool', operands, threeValued: true } : first;
}

export const allOf = (operands: readonly Expr[]): Expr => logic('and', operands);
export const anyOf = (operands: readonly Expr[]): Expr => logic('or', operands);
export const isNull = (value: Expr): Expr => ({ kind: 'isNull', type: 'bool', value });

export const not = (value: Expr): Expr => ({ kind: 'not', type: 'bool', value, threeValued: true });

/** Both sides must be fit to be compared. */
export function comparison(operator: ComparisonOperator, left: Expr, right: Expr): Expr {
  return { kind: 'compare', type: 'bool', operator, left, right, ifNull: null };
}

/** Equality as grouping sees it, where null equals null and NaN equals NaN. */
export function notDistinct(left: Expr, right: Expr): Expr {
  const both = (test: (side: Expr) => Expr): Expr => allOf([test(left), test(right)]);
  const nans = left.type === 'double' || left.type === 'float' ? [both((side) => comparison('!=', side, side))] : [];
  return anyOf([comparison('==', left, right), both(isNull), ...nans]);
}

/** `value` where the condition holds, and elsewhere null, without being evaluated. */
export function onlyIf(condition: Expr, value: Expr): Expr {
  return { kind: 'case', type: value.type, branches: [{ condition, value }], otherwise: literal(null, value.type) };
}

export function readsAny(expr: Expr, ids: ReadonlySet<number>): boolean {
  return nodesOf(expr).some((node) => node.kind === 'column' && ids.has(node.index));
}

export function substitute(expr: Expr, values: ReadonlyMap<number, Expr>): Expr {
  return mapColumns(expr, (node) => values.get(node.index) ?? node);
}

/** For `substitute`: each of `columns` becomes the value in the same position. */
export function pairing(columns: readonly Column[], values: readonly Expr[]): Map<number, Expr> {
  return new Map(columns.map(({ id }, index) => [id, values[index] as Expr]));
}

/** Whether it costs next to nothing, and cannot fail. */
export function isTrivial(expr: Expr): boolean {
  return expr.kind === 'column' || expr.kind === 'literal' || (expr.kind === 'widen' && isTrivial(expr.value));
}

function isSame(a: Expr, b: Expr): boolean {
  const shapeOf = (expr: Expr): unknown[] =>
    nodesOf(expr).map((node) =>
      node.kind === 'call' ? [node.call.entry, node.call.args.length, node.type] : mapOperands(node, () => TRUE),
    );
  return a.kind === b.kind && isDeepStrictEqual(shapeOf(a), shapeOf(b));
}

/** The parts of a condition that must all hold. What each branch of an OR demands becomes a part of its own. */
export function partsOf(condition: Expr | undefined): Expr[] {
  return conjunctsOf(condition).flatMap((part) => {
    if (part.kind === 'literal' && part.value === true) return [];
    if (part.kind !== 'or' || isVolatile(part)) return [part];
    const branches = part.operands.map((operand) => conjunctsOf(operand));
    const isIn = (list: readonly Expr[], expr: Expr): boolean => list.some((each) => isSame(each, expr));
    const common = (branches[0] ?? []).filter((each) => branches.every((branch) => isIn(branch, each)));
    if (common.length === 0) return [part];
    return [...common, anyOf(branches.map((branch) => allOf(branch.filter((each) => !isIn(common, each)))))];
  });
}

export interface Equality {
  readonly left: Expr;
  readonly right: Expr;
  /** True if null equals null. */
  readonly nullSafe: boolean;
}

export function equalityOf(condition: Expr): Equality | undefined {
  const test = condition.kind === 'or' ? condition.operands[0] : condition;
  if (test?.kind !== 'compare' || test.operator !== '==' || test.ifNull === true || isVolatile(test)) return undefined;
  const { left, right } = test;
  if (test !== condition && !isSame(condition, notDistinct(left, right))) return undefined;
  return { left, right, nullSafe: test !== condition };
}

/** A join's condition, taken apart for hashing. */
export interface JoinCondition {
  /** Each `left` reads only the left side, and each `right` only the right. */
  readonly keys: readonly Equality[];
  /** These read only the left side, so one test does for all of a row's partners. */
  readonly guards: readonly Expr[];
  readonly rest: readonly Expr[];
}

export function joinCondition(join: RelationOf<'join'>): JoinCondition {
  const [leftIds, rightIds] = [idsOf(join.left), idsOf(join.right)];
  const isOf = (expr: Expr, ids: ReadonlySet<number>): boolean => {
    const read = [...columnsRead([expr])];
    return read.length > 0 && read.every((id) => ids.has(id));
  };
  const found = { keys: [] as Equality[], guards: [] as Expr[], rest: [] as Expr[] };
  for (const part of conjunctsOf(join.on)) {
    const key = equalityOf(part);
    if (key && isOf(key.left, leftIds) && isOf(key.right, rightIds)) found.keys.push(key);
    else if (key && isOf(key.right, leftIds) && isOf(key.left, rightIds))
      found.keys.push({ ...key, left: key.right, right: key.left });
    else found[readsAny(part, rightIds) || isVolatile(part) ? 'rest' : 'guards'].push(part);
  }
  return found;
}
