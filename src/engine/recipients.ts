// The parts of an app that take a stream's events, one by one, so that an event can be sent again to the one that failed.
import type { DirectRoute } from '../codegen/app.js';
import type { Environment } from '../codegen/build.js';
import type { AppPlan } from '../plan/app.js';
import { callsOfExprs } from '../plan/contents.js';
import { queriesOf } from '../plan/flow.js';
import type { QueryPlan } from '../plan/query.js';
import type { ErrorRecord } from '../runtime/errors/error-record.js';
import { stateName } from '../runtime/state/state-names.js';
import type { StateOwner } from '../runtime/state/units.js';

/** A query, a partition as a whole, an aggregation or a sink, as a reader of one stream. */
export interface Recipient {
  /** The `recipient` of its error records. It changes with the text of a query that has no name. */
  readonly id: string;
  /** What it does with the stream, such as `into Out`. This mostly outlasts an edit that its `id` does not. */
  readonly role: string;
  /** Why the event of this error record of its own must not be sent to it again, if it must not. */
  obstacle(record: Pick<ErrorRecord, 'function' | 'place'>): string | undefined;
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
  // What a named window fails on has reached none of its readers, so it goes in by the window's own input.
  for (const owner of owners.filter(({ id }) => !id.startsWith('window '))) {
    const { host } = owner;
    const { onError } = host;
    const { id } = stateName(owner.id, owner.signature);
    host.onError = (record) => onError({ ...record, recipient: id });
    const query = id.startsWith('query ') ? queries.get(host.label ?? '') : undefined;
    for (const { source, send } of directRoutes.filter((route) => route.host === host)) {
      const recipient: Recipient = {
        id,
        role: query ? `into ${query.action.target}` : (id.split(' ')[0] as string),
        obstacle: (record) => obstacleTo(record, source, query, plan),
        send: (values, time) => turns.take(() => send?.(timeline.arrive(time), values)),
      };
      recipients.set(source, [...(recipients.get(source) ?? []), recipient]);
    }
  }
  return recipients;
}

function obstacleTo(
  record: Parameters<Recipient['obstacle']>[0],
  source: string,
  query: QueryPlan | undefined,
  plan: AppPlan,
): string | undefined {
  if (plan.windows.has(source)) return `the window ${source} has taken its event already`;
  if (!query) return undefined;
  const partition = plan.body.find((part) => part.kind === 'partition' && part.queries.includes(query));
  if (partition?.kind === 'partition' && !partition.keys.some((key) => key.source === source))
    return "its event went to all of a partition's instances, and the others may have counted it";
  return mayHaveCounted(query, record) ? 'its query may have counted the event before it failed' : undefined;
}

/** Whether the failure can have come after the event had changed state that later results depend on. */
function mayHaveCounted(
  { input, selection, events }: QueryPlan,
  { function: culprit, place }: Parameters<Recipient['obstacle']>[0],
): boolean {
  if (input.kind === 'pattern') return false;
  const isJoin = input.kind === 'join';
  const sides = (isJoin ? [input.left.input, input.right.input] : [input]).filter((side) => side.kind === 'stream');
  if (sides.length > 1 && sides[0]?.source === sides[1]?.source) return true;
  const hasWindow = sides.some(({ window }) => window);
  const { columns, having, orderBy, groupBy, aggregates } = selection;
  if (aggregates.length === 0 && !(hasWindow && (isJoin || events !== 'current'))) return false;

  const steps = sides.flatMap(({ after }) => after);
  const processors = steps.flatMap((step) => (step.kind === 'process' ? step.call : []));
  // Keys and arguments that were moved in front of the window are mere columns here.
  const afterWindow = [
    ...steps.flatMap((step) => (step.kind === 'filter' ? step.condition : step.kind === 'compute' ? step.values : [])),
    ...[...processors, ...aggregates].flatMap(({ args }) => args.map(({ value }) => value)),
    ...groupBy,
    isJoin ? input.on : undefined,
  ];
  const late = [...[...columns, ...orderBy].map(({ value }) => value), having, ...(hasWindow ? afterWindow : [])];
  // Only a function's failure has a place of its own.
  if (culprit === undefined) return late.some((expr) => expr && expr.kind !== 'column' && expr.kind !== 'literal');
  const calls = [...callsOfExprs(...late).map(({ call }) => call), ...processors, ...aggregates];
  return calls.some(({ span }) => span.start === place?.span.start);
}
