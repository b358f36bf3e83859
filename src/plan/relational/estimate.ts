import { conjunctsOf } from '../search.js';
import { equalityOf, joinCondition } from './conditions.js';
import type { Relation } from './relation.js';
import { memoised } from './traverse.js';

/** The share of rows that is taken to pass a condition, for want of statistics. */
export const PASSING = { equality: 0.1, other: 0.4 };

/** A guess at how many rows a relation gives. */
export const estimateRows: (relation: Relation) => number = memoised((relation, rowsOf) => {
  switch (relation.kind) {
    case 'scan':
      return relation.source.estimatedRows;
    case 'values':
      return relation.rows.length;
    case 'filter':
      return conjunctsOf(relation.condition).reduce(
        (rows, part) => rows * (equalityOf(part) ? PASSING.equality : PASSING.other),
        rowsOf(relation.input),
      );
    case 'join': {
      const [left, right] = [rowsOf(relation.left), rowsOf(relation.right)];
      if (relation.type === 'semi' || relation.type === 'anti') return left * PASSING.other;
      if (relation.type === 'mark' || relation.type === 'single') return left;
      return joinCondition(relation).keys.length > 0 ? Math.max(left, right) : left * right;
    }
    case 'aggregate':
      return relation.keys.length > 0 ? rowsOf(relation.input) * PASSING.other : 1;
    case 'limit':
      return Math.min(rowsOf(relation.input), relation.count ?? Number.POSITIVE_INFINITY);
    case 'set':
      return rowsOf(relation.left) + rowsOf(relation.right);
    case 'expand':
      return rowsOf(relation.input) * 10;
    case 'shared':
      return rowsOf(relation.definition);
    case 'recursive':
      return rowsOf(relation.anchor) * 100;
    case 'previous':
      return 1;
    default:
      return rowsOf(relation.input);
  }
});
