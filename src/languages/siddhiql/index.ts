import type { Catalog } from '../../catalog/catalog.js';
import type { AppPlan } from '../../plan/app.js';
import type { Source } from '../../plan/diagnostic.js';
import { Problems } from '../../plan/problems.js';
import type { OnDemandPlan } from '../../plan/query.js';
import { Cursor } from '../shared/cursor.js';
import { planStatements } from './planner/app.js';
import type { Replaced } from './planner/connectors.js';
import { environmentOf } from './planner/environment.js';
import { planOnDemandQuery } from './planner/queries.js';
import { parseApp } from './syntax/app.js';
import { tokenize } from './syntax/lexer.js';
import { HABITS } from './syntax/mistakes.js';
import { parseOnDemand } from './syntax/queries.js';

export interface PlanOptions {
  readonly catalog: Catalog;
  /** Values for `${NAME}` in the text. The environment supplies any others. */
  readonly variables?: Readonly<Record<string, string>>;
  readonly replace?: Replaced;
}

/** Plans a SiddhiQL app, or throws a `CompileError` with everything that is wrong with it. */
export function planApp(source: Source, { catalog, variables = {}, replace = {} }: PlanOptions): AppPlan {
  const valueOfVariable = (name: string) => [variables, process.env].find((each) => Object.hasOwn(each, name))?.[name];
  const problems = new Problems(source);
  return problems.conclude(() => {
    const app = parseApp(new Cursor(tokenize(source.text, valueOfVariable), HABITS), problems);
    return planStatements(app, { source, catalog, replace, problems });
  });
}

/**
 * Plans a query that runs once against an app, or throws a `CompileError`. It has no variables: its text may come
 * from a client, who must not read the environment.
 */
export function planOnDemand(source: Source, app: AppPlan): OnDemandPlan {
  const problems = new Problems(source);
  return problems.conclude(() => {
    const query = parseOnDemand(new Cursor(tokenize(source.text), HABITS));
    return planOnDemandQuery(environmentOf(app, problems), query);
  });
}
