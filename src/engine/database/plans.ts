import { isDeepStrictEqual } from 'node:util';
import { planQuery, type Query, type QueryPlan, tablesIn } from '../../languages/sql/index.js';
import type { Scope } from './session.js';
import type { Task } from './task.js';
import { named, type StoredFunction } from './warehouse/state.js';

const MOST_PLANS = 64;

interface Kept {
  /** The parameters, created functions and resources that it was planned with. */
  readonly given: unknown;
  readonly plan: QueryPlan;
}

/** By the list of registered tables, which is replaced whenever one of them changes. The last used comes last. */
const keptPlans = new WeakMap<Scope['registered'], Map<string, Kept>>();

/** A query over tables in memory gets the plan of its last run, and with it the code that V8 has optimised. */
export async function planFor(query: Query, task: Task): Promise<QueryPlan> {
  const { source, parameters } = task.request;
  const planAfresh = async () => planQuery(source, query, await task.planOptions(query));
  if (!hasSteadyInputs(query, task)) return planAfresh();

  const { registered } = task.scope;
  const plans = keptPlans.get(registered) ?? new Map<string, Kept>();
  keptPlans.set(registered, plans);
  const key = `${source.name}\0${query.span.start}\0${source.text}`;
  const given = [[...parameters], createdFunctions(task), task.transaction.state.resources];
  const known = plans.get(key);
  const plan = known && isDeepStrictEqual(known.given, given) ? known.plan : await planAfresh();
  plans.delete(key);
  if (!plan.readsClock) plans.set(key, { given, plan });
  if (plans.size > MOST_PLANS) plans.delete(plans.keys().next().value as string);
  return plan;
}

function createdFunctions({ scope, transaction }: Task): StoredFunction[] {
  return [...scope.temporaryFunctions, ...transaction.state.functions];
}

/** A function's resources are read through the statement that planned it, so they rule a plan out. */
function hasSteadyInputs(query: Query, task: Task): boolean {
  const { scope, request } = task;
  const isInMemory = (name: string): boolean => 'table' in (named(scope.registered, name) ?? {});
  return (
    createdFunctions(task).every(({ using }) => using.length === 0) &&
    request.parameters.every((value) => value === null || typeof value !== 'object') &&
    tablesIn(query).every(({ text, isPath }) => !isPath && isInMemory(text))
  );
}
