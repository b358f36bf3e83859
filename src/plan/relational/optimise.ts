import { columnMaker, renamed } from './compose.js';
import { orderJoins } from './join-order.js';
import { lower } from './lower.js';
import { normalise } from './normalise.js';
import { pruneColumns } from './prune.js';
import { filterPusher } from './pushdown.js';
import type { Relation } from './relation.js';
import { unnestSubqueries } from './subqueries.js';
import { hasEffects, mapInputs, memoised, relationsIn } from './traverse.js';

/** A relation with the same columns and rows that the executor can run. Each non-deterministic call runs as often. */
export function optimise(relation: Relation): Relation {
  const newColumn = columnMaker(relation);
  const flat = unnestSubqueries(inlineSingleUses(normalise(relation, newColumn)), newColumn);
  return pruneColumns(lower(orderJoins(filterPusher()(flat)), newColumn));
}

/** A CTE that is used once need not be kept, and filters can get into it. */
function inlineSingleUses(root: Relation): Relation {
  const uses = new Map<Relation, number>();
  for (const node of relationsIn(root)) {
    if (node.kind === 'shared') uses.set(node.definition, (uses.get(node.definition) ?? 0) + 1);
  }
  return memoised<Relation>((node, again) =>
    // A subquery or a recursion around the use could run it more than once.
    node.kind === 'shared' && uses.get(node.definition) === 1 && !hasEffects(node.definition)
      ? renamed(again(node.definition), node.columns)
      : mapInputs(node, again),
  )(root);
}
