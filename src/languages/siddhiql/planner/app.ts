import type { Catalog, Entry } from '../../../catalog/catalog.js';
import type { AppPlan, PartitionPlan, TriggerPlan } from '../../../plan/app.js';
import type { Source } from '../../../plan/diagnostic.js';
import { type Problems, refuse } from '../../../plan/problems.js';
import type { QueryPlan } from '../../../plan/query.js';
import { periodIn } from '../syntax/literals.js';
import type { Annotation, App, Query, Statement } from '../syntax/tree.js';
import { defineAggregation } from './aggregations.js';
import { allowKeys, findAnnotation, optionOf } from './annotations.js';
import { checkConnections, namesReplaced, planConnectors, planStore, type Replaced } from './connectors.js';
import { defineStream, defineTable, defineTrigger, defineWindow } from './definitions.js';
import { defining, type Environment } from './environment.js';
import { planPartition } from './partitions.js';
import { planQuery, queryName } from './queries.js';
import { defineFunction } from './scripts.js';

export interface AppContext {
  readonly source: Source;
  readonly catalog: Catalog;
  readonly replace: Replaced;
  readonly problems: Problems;
}

/** The plan is whole only if nothing has been reported to `problems`. */
export function planStatements(app: App, { source, catalog, replace, problems }: AppContext): AppPlan {
  const all = app.statements.flatMap((each): Statement[] =>
    each.kind === 'partition' ? [each, ...each.queries] : [each],
  );
  const queries = all.filter((each) => each.kind === 'query');
  const base: Environment = {
    catalog,
    problems,
    declared: new Map(),
    broken: new Set(all.flatMap((each) => (each.kind === 'unparsed' ? each.defines : []))),
    targets: new Set(queries.flatMap(({ action }) => (action.kind === 'insert' ? [action.target.text] : []))),
    partition: undefined,
  };
  const env = { ...base, catalog: catalog.with(defineFunctions(base, source, app.statements)) };

  for (const each of all) if (each.kind !== 'unparsed') problems.attempt(() => checkConnections(each, replace));
  checkQueryNames(queries, problems);
  const triggers = planDefinitions(env, app.statements, replace);
  const body = planBody(env, app.statements);

  const streams = all.filter((each) => each.kind === 'stream');
  const declared = [...env.declared.values()];
  return {
    name: problems.attempt(() => findAnnotation(app.annotations, 'app:name', 'plan:name')?.elements[0]?.value.text),
    playback: problems.attempt(() => playbackOf(app.annotations)),
    catalog: env.catalog,
    streams: byName(declared.filter((each) => each.kind === 'stream')),
    tables: byName(declared.filter((each) => each.kind === 'table')),
    windows: byName(declared.filter((each) => each.kind === 'window')),
    aggregations: byName(declared.filter((each) => each.kind === 'aggregation')),
    triggers,
    body,
    sources: planConnectors(env, 'source', streams, replace.sources),
    sinks: planConnectors(env, 'sink', streams, replace.sinks),
    replaced: namesReplaced(all, replace),
  };
}

function byName<Plan extends { readonly name: string }>(declared: readonly { plan: Plan }[]): Map<string, Plan> {
  return new Map(declared.map(({ plan }) => [plan.name, plan]));
}

function defineFunctions(env: Environment, source: Source, statements: readonly Statement[]): Iterable<Entry> {
  const entries = new Map<string, Entry>();
  for (const statement of statements.filter((each) => each.kind === 'function')) {
    const { text, span } = statement.name;
    defining(env, statement.name, () => {
      if (entries.has(text)) refuse('duplicate-definition', `Function ${text} is already defined`, span);
      entries.set(text, defineFunction(source, statement));
    });
  }
  return entries.values();
}

/** These definitions hold for the whole app, wherever they stand. */
function planDefinitions(env: Environment, statements: readonly Statement[], replace: Replaced): TriggerPlan[] {
  const triggers: TriggerPlan[] = [];
  for (const each of statements) {
    if (each.kind === 'stream') defining(env, each.name, () => defineStream(env, each));
    if (each.kind === 'table')
      defining(env, each.name, () =>
        defineTable(env, each, (table) => env.problems.attempt(() => planStore(env, each, table, replace))),
      );
    if (each.kind === 'window') defining(env, each.name, () => defineWindow(env, each));
    if (each.kind === 'trigger') defining(env, each.name, () => triggers.push(defineTrigger(env, each, triggers)));
  }
  return triggers;
}

/** These read streams, which an earlier query may have brought about, so they are planned in the order written. */
function planBody(env: Environment, statements: readonly Statement[]): (QueryPlan | PartitionPlan)[] {
  let partitions = 0;
  return statements.flatMap((each) => {
    if (each.kind === 'aggregation') defining(env, each.name, () => defineAggregation(env, each));
    if (each.kind === 'partition') return planPartition(env, each, partitions++);
    return (each.kind === 'query' && planQuery(env, each)) || [];
  });
}

function checkQueryNames(queries: readonly Query[], problems: Problems): void {
  const names = new Set<string>();
  for (const query of queries) {
    const name = problems.attempt(() => queryName(query));
    if (!name) continue;
    if (names.has(name.text)) {
      const hint = "A query's state is saved under its name, so each needs its own.";
      problems.report({
        code: 'duplicate-query',
        message: `Two queries are named '${name.text}'`,
        span: name.span,
        hint,
      });
    }
    names.add(name.text);
  }
}

function playbackOf(annotations: readonly Annotation[]): AppPlan['playback'] {
  const playback = findAnnotation(annotations, 'app:playback', 'plan:playback');
  if (!playback) return undefined;
  allowKeys(playback, ['idle.time', 'idletime', 'increment']);
  const idle = optionOf(playback, 'idle.time', 'idletime');
  const increment = optionOf(playback, 'increment');
  if (idle && increment) return { heartbeat: { idle: periodIn(idle), increment: periodIn(increment) } };
  if (!idle && !increment) return { heartbeat: undefined };
  const hint = "Give both or neither, as in: idle.time='1 sec', increment='1 sec'.";
  refuse('invalid-annotation', 'idle.time and increment go together', playback.span, hint);
}
