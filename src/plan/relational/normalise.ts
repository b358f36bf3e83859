import {
  distinct,
  joined,
  type NewColumn,
  numbered,
  ROW_NUMBER,
  renamed,
  sameValues,
  selected,
  unionAll,
} from './compose.js';
import { columnsOf, type Relation, type RelationOf } from './relation.js';
import { mapInputs, memoised } from './traverse.js';

/**
 * Leaves fewer kinds of node for later passes: no right join, and no set operation but UNION ALL. Wherever columns are
 * taken by position it puts a projection, so that those passes are free to reorder columns and to add more.
 */
export function normalise(root: Relation, newColumn: NewColumn): Relation {
  const pinned = memoised<Relation>((relation) => selected(visit(relation), columnsOf(relation)));
  const visit: (relation: Relation) => Relation = memoised((relation) => {
    switch (relation.kind) {
      case 'set':
        return setOperation({ ...relation, left: pinned(relation.left), right: pinned(relation.right) }, newColumn);
      case 'shared':
      case 'recursive':
        return mapInputs(relation, pinned);
      case 'subquery':
        return { ...relation, input: visit(relation.input), subquery: pinned(relation.subquery) };
      case 'join':
        if (relation.type !== 'right') return mapInputs(relation, visit);
        return { ...relation, type: 'left', left: visit(relation.right), right: visit(relation.left) };
      default:
        return mapInputs(relation, visit);
    }
  });
  return pinned(root);
}

function setOperation(set: RelationOf<'set'>, newColumn: NewColumn): Relation {
  const { operator, all, columns } = set;
  const copies = columns.map(newColumn);
  if (operator === 'union') return all ? set : distinct(unionAll(set.left, set.right, copies), copies, columns);

  const type = operator === 'intersect' ? 'semi' : 'anti';
  const right = renamed(set.right, copies);
  if (!all) {
    // Joining first leaves fewer rows to tell apart, and the scan's loop does both.
    const own = columnsOf(set.left);
    return distinct(joined(type, set.left, right, sameValues(own, copies)), own, columns);
  }

  // The nth copy of a row on the left pairs off with the nth on the right.
  const [leftCount, rightCount] = [newColumn(ROW_NUMBER), newColumn(ROW_NUMBER)];
  const left = numbered(renamed(set.left, columns), columns, leftCount);
  const on = sameValues([...columns, leftCount], [...copies, rightCount]);
  return selected(joined(type, left, numbered(right, copies, rightCount), on), columns);
}
