import type { Source } from '../../plan/diagnostic.js';
import { Problems } from '../../plan/problems.js';
import { contextFor } from './planner/context.js';
import { bindInsert } from './planner/insert.js';
import type { InsertPlan, InsertTarget, PlanOptions, QueryPlan } from './planner/options.js';
import { fieldsOf } from './planner/outputs.js';
import { bindQuery } from './planner/queries.js';
import type { Insert } from './syntax/statement-tree.js';
import type { Query } from './syntax/tree.js';

export { sqlCatalog } from './catalog.js';
export { isPartOfLanguage } from './expressions/functions.js';
export { matchName } from './names.js';
export type * from './planner/options.js';
export { isComplete, parseScript } from './syntax/script.js';
export type * from './syntax/statement-tree.js';
export { tablesIn } from './syntax/tables.js';
export type { Query, TableName } from './syntax/tree.js';

/** Plans a query of this source, or throws a `CompileError`. */
export function planQuery(source: Source, query: Query, options: PlanOptions): QueryPlan {
  return new Problems(source).conclude(() => {
    const context = contextFor(source, options);
    const { relation, outputs } = bindQuery(context, query);
    return { relation, columns: fieldsOf(outputs), readsClock: context.env.readsClock };
  });
}

/** Plans the rows that an INSERT writes, or throws a `CompileError`. */
export function planInsert(source: Source, insert: Insert, target: InsertTarget, options: PlanOptions): InsertPlan {
  return new Problems(source).conclude(() => bindInsert(contextFor(source, options), insert, target));
}
