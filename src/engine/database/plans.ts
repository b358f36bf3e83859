import { isDeepStrictEqual } from 'node:util';
import { planQuery, type Query, type QueryPlan, type SqlTable, tablesIn } from '../../languages/sql/index.js';
import type { Scope } from './session.js';
import type { Task } from './task.js';
import type { StoredFunction } from './warehouse/state.js';

const MOST_PLANS = 64;

interface Kept {
  /** The parameters, created functions and resources that it was planned with. */
  readonly given: unknown;
  readonly tables: readonly (SqlTable | undefined)[];
  readonly plan: QueryPlan;
}

/** By the list of registered tables, which is replaced whenever one of them changes. The last used comes last. */
const keptPlans = new WeakMap<Scope['registered'], Map<string, Kept>>();

/** A query whose tables are as they were gets the plan of its last run, and with it the code that V8 has optimised. */
export async function planFor(query: Query, task: Task): Promise<QueryPlan> {
  const { source, parameters } = task.request;
  const options = await task.planOptions(query);
  if (!hasSteadyInputs(task)) return planQuery(source, query, options);

  const { registered } = task.scope;
  const plans = keptPlans.get(registered) ?? new Map<string, Kept>();
  keptPlans.set(registered, plans);
  const key = `${source.name}\0${query.span.start}\0${source.text}`;
  const given = [[...parameters], createdFunctions(task), task.transaction.state.resources];
  const tables = tablesIn(query).map(options.table);
  const known = plans.get(key);
  const fits = known?.tables.every((table, at) => table === tables[at]) && isDeepStrictEqual(known.given, given);
  const plan = known && fits ? known.plan : planQuery(source, query, options);
  plans.delete(key);
  if (!plan.readsClock) plans.set(key, { given, tables, plan });
  if (plans.size > MOST_PLANS) plans.delete(plans.keys().next().value as string);
  return plan;
}

function createdFunctions({ scope, transaction }: Task): StoredFunction[] {
  return [...scope.temporaryFunctions, ...transaction.state.functions];
}

/** A function's resources are read through the statement that planned it, so they rule a plan out. */
function hasSteadyInputs(task: Task): boolean {
  return (
    createdFunctions(task).every(({ using }) => using.length === 0) &&
    task.request.parameters.every((value) => value === null || typeof value !== 'object')
  );
}
