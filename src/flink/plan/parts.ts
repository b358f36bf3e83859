import type { AggregationPlan, AppPlan, NamedWindowPlan, PartitionPlan, TriggerPlan } from '../../plan/app.js';
import { callsOfApp, storesSearchedBy } from '../../plan/contents.js';
import { queriesOf, sourcesOf } from '../../plan/flow.js';
import type { QueryPlan } from '../../plan/query.js';
import type { CallSite } from '../../sdk/index.js';

/** The smallest thing that a stage is made of. */
export interface Part {
  readonly label: string;
  readonly plan: QueryPlan | PartitionPlan | NamedWindowPlan | AggregationPlan | TriggerPlan;
  readonly queries: readonly QueryPlan[];
  /** The streams whose events it receives. */
  readonly reads: readonly string[];
  /** The streams that it sends events to. */
  readonly writes: readonly string[];
  /** The tables that it searches, and that no query changes. */
  readonly lookups: readonly string[];
  /** Changing state that other parts may hold as well, in words such as "the table T". */
  readonly shares: readonly string[];
}

/** In the order in which the app runs them. */
export function partsOf(app: AppPlan, sharingCalls: ReadonlySet<CallSite>): Part[] {
  const all = queriesOf(app);
  const changed = new Set(all.map(({ action }) => action.target));
  const isLookup = (name: string): boolean => app.tables.has(name) && !changed.has(name);
  const describeShared = (name: string): string[] => {
    if (app.tables.has(name)) return isLookup(name) ? [] : [`the table ${name}`];
    if (app.windows.has(name)) return [`the window ${name}`];
    if (app.aggregations.has(name)) return [`the aggregation ${name}`];
    return app.triggers.some((trigger) => trigger.name === name) ? [`the trigger ${name}`] : [];
  };

  const part = (label: string, plan: Part['plan'], queries: readonly QueryPlan[], sources: string[]): Part => {
    const inner = 'innerStreams' in plan ? plan.innerStreams : [];
    const streams = (names: readonly string[]): string[] =>
      [...new Set(names)].filter((name) => app.streams.has(name) && !inner.includes(name));
    const reads = streams([...sources, ...queries.flatMap(sourcesOf)]);
    const targets = [
      ...('kind' in plan ? [] : [plan.name]),
      ...queries.flatMap(({ action, errorStream }) => [action.target, errorStream ?? []].flat()),
      ...reads.flatMap((name) => app.streams.get(name)?.faultStream ?? []),
    ];
    const alone = planOf(app, [plan]);
    const searched = storesSearchedBy(alone);
    return {
      label,
      plan,
      queries,
      reads,
      writes: streams(targets),
      lookups: [...new Set(searched.filter(isLookup))],
      shares: [
        ...new Set([...sources, ...queries.flatMap(sourcesOf), ...searched, ...targets].flatMap(describeShared)),
        ...(callsOfApp(alone).some(({ call }) => sharingCalls.has(call.site)) ? ['a model or other named state'] : []),
      ],
    };
  };

  const labelOf = (query: QueryPlan): string => `query ${query.name ?? all.indexOf(query) + 1}`;
  return [
    ...app.triggers.map((each) => part(`trigger ${each.name}`, each, [], [])),
    ...[...app.windows.values()].map((each) => part(`window ${each.name}`, each, [], [])),
    ...[...app.aggregations.values()].map((each) => part(`aggregation ${each.name}`, each, [], [each.input.source])),
    ...app.body.map((each) =>
      each.kind === 'query'
        ? part(labelOf(each), each, [each], [])
        : part(
            `the partition of ${each.queries.map(labelOf).join(', ')}`,
            each,
            each.queries,
            each.keys.map((key) => key.source),
          ),
    ),
  ];
}

/** The app with nothing running in it but these. */
export function planOf(app: AppPlan, plans: readonly Part['plan'][]): AppPlan {
  const isKept = (plan: Part['plan']): boolean => plans.includes(plan);
  const foreign = app.body.flatMap((each) => (each.kind === 'partition' && !isKept(each) ? each.innerStreams : []));
  return {
    ...app,
    whole: app,
    streams: new Map([...app.streams].filter(([name]) => !foreign.includes(name))),
    windows: new Map([...app.windows].filter(([, window]) => isKept(window))),
    aggregations: new Map([...app.aggregations].filter(([, aggregation]) => isKept(aggregation))),
    triggers: app.triggers.filter(isKept),
    body: app.body.filter(isKept),
    sources: [],
    sinks: [],
  };
}
