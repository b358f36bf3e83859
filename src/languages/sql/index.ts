import { forLanguage } from '../../catalog/built-ins.js';
import type { Catalog } from '../../catalog/catalog.js';
import type { Source } from '../../plan/diagnostic.js';
import type { InsertPlan, InsertTarget, PlanOptions, QueryPlan } from './planner/options.js';
import type { Insert } from './syntax/statement-tree.js';
import type { Query } from './syntax/tree.js';

export { matchName } from './names.js';
export type * from './planner/options.js';
export { isComplete, parseScript } from './syntax/script.js';
export type * from './syntax/statement-tree.js';
export { tablesIn } from './syntax/tables.js';
export type { Query, SqlType, TableName } from './syntax/tree.js';

/** Adds SQL's own functions under the user's. A layer for CREATE FUNCTION may go above or below it. */
export function sqlCatalog(catalog: Catalog): Catalog {
  return forLanguage(catalog, []);
}

/** Plans a query of this source, or throws a `CompileError`. */
export function planQuery(_source: Source, _query: Query, _options: PlanOptions): QueryPlan {
  throw new Error('Queries cannot be planned yet');
}

/** Plans the rows that an INSERT writes, or throws a `CompileError`. */
export function planInsert(_source: Source, _insert: Insert, _target: InsertTarget, _options: PlanOptions): InsertPlan {
  throw new Error('Queries cannot be planned yet');
}
