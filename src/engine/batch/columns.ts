import type { Expr } from '../../plan/expression.js';
import { columnsOf, type Ordering, type Relation } from '../../plan/relational/relation.js';
import { type OrderKey, orderKey } from '../../runtime/batch/compare.js';
import type { Type } from '../../sdk/index.js';

export function typesOf(relation: Relation): Type[] {
  return columnsOf(relation).map(({ type }) => type);
}

/** Where a relation's batches hold a key, which the optimiser has made a plain column. */
export function positionOf(key: Expr, relation: Relation): number {
  return columnsOf(relation).findIndex(({ id }) => key.kind === 'column' && key.index === id);
}

export function orderKeys(keys: readonly Ordering[], relation: Relation): OrderKey[] {
  return keys.map((key) => orderKey(key, positionOf(key.value, relation)));
}
