import type { AppPlan, PartitionPlan } from '../../plan/app.js';
import { type Expr, isVolatile } from '../../plan/expression.js';
import type { JoinInput, QueryPlan, Step, StreamInput } from '../../plan/query.js';
import { isSameValue } from '../../plan/same-value.js';
import { offsetOf, searchSide } from '../../plan/search.js';
import type { Part } from './parts.js';
import { type Origin, originInRow, originInStream } from './trace.js';

/** One way to share out rows: for each stream, the value that picks the shard, or `'all'` for every shard. */
export type Sharding = ReadonlyMap<string, Expr | 'all'>;

/** Which events a part must see together, for its rows to be those of a local run. */
export type Need =
  | { readonly kind: 'stateless' }
  /** Any one of the shardings will do, and so will several at once. */
  | { readonly kind: 'keyed'; readonly shardings: readonly Sharding[] }
  | { readonly kind: 'single'; readonly reason: string };

export const single = (reason: string): Need => ({ kind: 'single', reason });

export function needOf({ label, plan, reads, shares }: Part, app: AppPlan): Need {
  if (shares.length > 0 || !('kind' in plan)) return single(`all keys share ${shares[0]}`);
  const need = plan.kind === 'query' ? ofQuery(plan, app) : ofPartition(plan, reads);
  return need.kind === 'single' ? single(`${label} ${need.reason}`) : need;
}

function ofPartition({ keys }: PartitionPlan, reads: readonly string[]): Need {
  const sharding = new Map<string, Expr | 'all'>(reads.map((source) => [source, 'all']));
  for (const key of keys) {
    if (key.kind === 'ranges') return single('is by ranges, and an event may fall in several');
    if (isVolatile(key.value)) return single('has a key that depends on more than the event');
    sharding.set(key.source, key.value);
  }
  return { kind: 'keyed', shardings: [sharding] };
}

function ofQuery(query: QueryPlan, app: AppPlan): Need {
  const { input, selection, rate } = query;
  if (input.kind === 'pattern') return single('is a pattern outside a partition');
  if (selection.limit !== undefined || selection.offset > 0) return single('has a limit over the rows of all keys');
  if (rate && rate.kind !== 'first' && rate.kind !== 'snapshot' && rate.unit === 'events')
    return single('has a rate limit that counts the rows of all keys');

  const streams = input.kind === 'stream' ? [input] : streamSides(input);
  const stateful = streams.flatMap(({ before, after }) => [...before, ...after]).find(keepsState);
  if (stateful?.kind === 'process') return single(`calls ${stateful.call.site.name}, which may keep state`);
  if (rate?.kind === 'snapshot' && streams.some(({ window }) => window?.shape && window.shape.kind !== 'slide'))
    return single("has a snapshot of batches, in which any key's batch replaces the last of all keys");

  const demands = [
    ...streams.map((stream) => ofWindow(stream, input.kind === 'join', app)),
    input.kind === 'join' && streams.length === 2 ? ofJoin(input, app) : undefined,
    ofSelection(query, app),
  ].filter((demand) => demand !== undefined);
  const refusal = demands.find((demand) => typeof demand === 'string');
  if (refusal !== undefined) return single(refusal);
  const [first, ...others] = (demands as Origin[][][]).toSorted((a, b) => (b[0]?.length ?? 0) - (a[0]?.length ?? 0));
  if (!first) return streams.some(({ window }) => window) ? single('has a window but no key') : { kind: 'stateless' };

  const holds = (key: readonly Origin[], wanted: Origin): boolean =>
    key.some(({ source, value }) => source === wanted.source && isSameValue(value, wanted.value));
  const keys = first.filter((key) => others.every((demand) => demand.flat().some((wanted) => holds(key, wanted))));
  if (keys.length === 0) return single('has no key in common between its windows, its join and its groups');
  return { kind: 'keyed', shardings: keys.map((key) => new Map(key.map(({ source, value }) => [source, value]))) };
}

/** The keys of which a clause needs one, each with a value for one or both streams; or why none will do. */
type Demand = Origin[][] | string | undefined;

function ofWindow(input: StreamInput, isJoined: boolean, app: AppPlan): Demand {
  if (!input.window) return undefined;
  const { call, shape } = input.window;
  const refusal = (why: string): string => `has the window ${call.site.name}, ${why}`;
  if (!shape) {
    const { keyedBy } = call.entry.definition;
    const keys = call.args
      .filter(({ parameter }) => keyedBy.includes(parameter.name))
      .flatMap(({ value }) => originInStream(input, value, 0, app) ?? []);
    return keys.length > 0 ? keys.map((key) => [key]) : refusal('in which one key may affect another');
  }
  if ('count' in shape && shape.count !== undefined) return refusal('which counts the events of all keys');
  if (shape.kind === 'slide')
    return shape.time === undefined ? undefined : refusal('whose time is moved by the events of all keys');
  if (!('start' in shape) || shape.start === undefined)
    return refusal('whose periods run from the first event of any key, as it has no start time');
  return isJoined ? refusal('whose flush resets the pairs of all keys') : undefined;
}

function ofJoin(join: JoinInput, app: AppPlan): Demand {
  const [left, right] = streamSides(join) as [StreamInput, StreamInput];
  const keys = searchSide(app, join, join.right).keys.flatMap(({ probe, stored }) => {
    const one = originInStream(left, probe, 0, app);
    const other = originInStream(right, stored, offsetOf(join, join.right), app);
    const fits = one && other && (one.source !== other.source || isSameValue(one.value, other.value));
    return fits ? [[one, other]] : [];
  });
  return keys.length > 0 ? keys : 'is a join with no equality between the attributes of its streams';
}

function ofSelection({ input, selection, rate }: QueryPlan, app: AppPlan): Demand {
  const { groupBy, aggregates, orderBy } = selection;
  if (groupBy.length === 0) {
    if (aggregates.length > 0) return 'aggregates all events, with no group by';
    if (rate) return 'has a rate limit but no group by';
    return orderBy.length > 0 ? 'orders the rows of all keys' : undefined;
  }
  // Each event of a side without a window empties all groups, those that the other side has filled too.
  const sides = input.kind === 'join' ? streamSides(input) : [];
  if (sides.length === 2 && sides.some(({ window }) => !window))
    return 'aggregates a join in which each event of one side resets all groups';
  const keys = groupBy.flatMap((key) => originInRow(input, key, app) ?? []);
  return keys.length > 0
    ? keys.map((key) => [key])
    : 'groups by a value that its events do not carry; work that out in a query before it';
}

function streamSides({ left, right }: JoinInput): StreamInput[] {
  return [left.input, right.input].filter((side) => side.kind === 'stream');
}

/** What a user's `setup` returns is not known until it has run. */
export function keepsState(step: Step): boolean {
  if (step.kind !== 'process') return false;
  const { definition, origin } = step.call.entry;
  if (definition.kind === 'streamProcessor') return true;
  const { init, close } = definition.callbacks;
  return Boolean(init ?? close ?? (origin.kind !== 'built-in' && definition.setup));
}
