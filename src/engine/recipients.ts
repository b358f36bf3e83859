// The parts of an app that take a stream's events, one by one, so that an event can be sent again to the one that failed.
import type { DirectRoute } from '../codegen/app.js';
import type { Environment } from '../codegen/build.js';
import type { AppPlan, PartitionPlan } from '../plan/app.js';
import { callsOfExprs } from '../plan/contents.js';
import type { Expr } from '../plan/expression.js';
import { queriesOf } from '../plan/flow.js';
import type { QueryPlan, Step, StreamInput } from '../plan/query.js';
import type { ErrorRecord } from '../runtime/errors/error-record.js';
import { stateName } from '../runtime/state/state-names.js';
import type { StateOwner } from '../runtime/state/units.js';

type Failure = Pick<ErrorRecord, 'function' | 'place' | 'input' | 'time' | 'stream'>;

/** A query, a partition as a whole, an aggregation or a sink, as a reader of one stream. */
export interface Recipient {
  /** The `recipient` of its error records. It changes with the text of a query that has no name. */
  readonly id: string;
  /** What it does with the stream, such as `into Out`. This mostly outlasts an edit that its `id` does not. */
  readonly role: string;
  /** Why the event of this error record of its own must not be sent to it again, if it must not. */
  obstacle(record: Failure): string | undefined;
  /** Gives it one event, which nothing else that reads the stream sees. The values must have the stream's types. */
  send(values: readonly unknown[], time: number): void;
}

/** Gives the recipients of each stream, and has their error records name them. */
export function recipientsOf(
  { plan, services: { turns, timeline } }: Environment,
  owners: readonly StateOwner[],
  directRoutes: readonly DirectRoute[],
): Map<string, Recipient[]> {
  const queries = new Map(queriesOf(plan).map((query, index) => [query.name ?? String(index + 1), query]));
  const recipients = new Map<string, Recipient[]>();
  /** The query of a partition that is being sent an event. If the key fails now, the others still must not get it. */
  let addressee: { readonly id: string; readonly source: string } | undefined;
  // What a named window fails on has reached none of its readers, so it goes in by the window's own input.
  for (const owner of owners.filter(({ id }) => !id.startsWith('window '))) {
    const { host } = owner;
    const { onError } = host;
    const { id } = stateName(owner.id, owner.signature);
    const kind = id.split(' ')[0] as string;
    host.onError = (record) => {
      const meant = kind === 'partition' && addressee?.source === record.stream ? addressee : undefined;
      onError({ ...record, recipient: meant?.id ?? id });
    };
    const query = kind === 'query' ? queries.get(host.label ?? '') : undefined;
    const partition = partitionsOf(plan).find((each) => query && each.queries.includes(query));
    for (const route of directRoutes.filter((each) => each.host === host)) {
      const { source, send } = route;
      const recipient: Recipient = {
        id,
        role: query ? `into ${query.action.target}` : kind,
        obstacle: (record) => obstacleTo(record, route, { kind, query, partition }, plan),
        send(values, time) {
          addressee = partition && { id, source };
          try {
            turns.take(() => send?.(timeline.arrive(time), values));
          } finally {
            addressee = undefined;
          }
        },
      };
      recipients.set(source, [...(recipients.get(source) ?? []), recipient]);
    }
  }
  return recipients;
}

const partitionsOf = ({ body }: AppPlan): PartitionPlan[] => body.filter((part) => part.kind === 'partition');

function obstacleTo(
  record: Failure,
  route: DirectRoute,
  { kind, query, partition }: { kind: string; query: QueryPlan | undefined; partition: PartitionPlan | undefined },
  plan: AppPlan,
): string | undefined {
  const { source, host } = route;
  if (plan.windows.has(source)) return `the window ${source} has taken its event already`;
  if (kind === 'partition' && mayFollowARange(record, source, plan))
    return "an earlier one of its partition's ranges may have counted the event";
  const aggregation = kind === 'aggregation' ? plan.aggregations.get(host.label ?? '') : undefined;
  if (aggregation && mayHaveCounted({ ...aggregation, events: 'current' }, record))
    return 'its aggregation may have counted the event before it failed';
  if (!query) return undefined;
  if (mayOverlap(record, route, plan))
    return "its event lies in several of a partition's ranges, and another may have counted it";
  if (partition && !partition.keys.some((key) => key.source === source))
    return "its event went to all of a partition's instances, and the others may have counted it";
  return mayHaveCounted(query, record) ? 'its query may have counted the event before it failed' : undefined;
}

function mayOverlap({ input, time = 0 }: Failure, { source, overlaps }: DirectRoute, plan: AppPlan): boolean {
  const values = plan.streams.get(source)?.fields.map(({ name }) => Reflect.get(Object(input), name)) ?? [];
  try {
    return overlaps?.(time, ...values) ?? false;
  } catch {
    return true;
  }
}

/** Ranges are tried in order, and each that fits has the event before the next is tried. */
function mayFollowARange(record: Failure, source: string, plan: AppPlan): boolean {
  const keys = partitionsOf(plan).flatMap(({ keys }) => keys.filter((key) => key.source === source));
  const later = keys.flatMap((key) => (key.kind === 'ranges' ? key.ranges.slice(1) : []));
  return mayHaveFailedIn(
    later.map(({ condition }) => condition),
    record,
  );
}

/** Whether the failure can have come after the event had changed state that later results depend on, or given a row. */
function mayHaveCounted(
  { input, selection, events }: Pick<QueryPlan, 'input' | 'selection' | 'events'>,
  record: Failure,
): boolean {
  // Past the first step, an event is offered to one partial match after another.
  if (input.kind === 'pattern')
    return input.steps.flatMap(({ operands }) => operands).some(({ source }, at) => at > 0 && source === record.stream);
  const isJoin = input.kind === 'join';
  const inputs = isJoin ? [input.left.input, input.right.input] : [input];
  const sides = inputs.filter((side) => side.kind === 'stream');
  if (sides.length > 1 && sides[0]?.source === sides[1]?.source) return true;
  const hasWindow = sides.some(({ window }) => window);
  const steps = sides.flatMap(lateSteps);
  const processors = steps.flatMap((step) => (step.kind === 'process' ? step.call : []));
  const makesSeveralRows = isJoin || processors.length > 0;
  const { columns, having, orderBy, groupBy, aggregates } = selection;
  if (aggregates.length === 0 && !makesSeveralRows && !(hasWindow && events !== 'current')) return false;

  // Keys and arguments that were moved in front of the window are mere columns here.
  const forEachRow = [
    ...steps.flatMap((step) => (step.kind === 'filter' ? step.condition : step.kind === 'compute' ? step.values : [])),
    ...[...processors, ...aggregates].flatMap(({ args }) => args.map(({ value }) => value)),
    ...groupBy,
    ...inputs.map((side) => (side.kind === 'stream' ? undefined : side.filter)),
    isJoin ? input.on : undefined,
  ];
  const results = [...[...columns, ...orderBy].map(({ value }) => value), having];
  if (mayHaveFailedIn(hasWindow || makesSeveralRows ? [...results, ...forEachRow] : results, record)) return true;
  return [...processors, ...aggregates].some(({ span }) => record.function && span.start === record.place?.span.start);
}

/** Those from the first processor or the window on. */
function lateSteps({ before, after }: StreamInput): Step[] {
  const first = before.findIndex(({ kind }) => kind === 'process');
  return [...(first < 0 ? [] : before.slice(first)), ...after];
}

function mayHaveFailedIn(exprs: readonly (Expr | undefined)[], { function: culprit, place }: Failure): boolean {
  // Only a function's failure has a place of its own.
  if (culprit === undefined) return exprs.some((expr) => expr && expr.kind !== 'column' && expr.kind !== 'literal');
  return callsOfExprs(...exprs).some(({ call }) => call.span.start === place?.span.start);
}
