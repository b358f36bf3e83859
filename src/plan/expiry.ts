import type { Expiry } from '../sdk/index.js';
import type { AppPlan } from './app.js';
import { type Expr, nodesOf } from './expression.js';
import type { JoinInput, JoinSide, QueryPlan, StreamInput, WindowPlan } from './query.js';

/** Whether the rows of this input stay for a while, and then leave. */
export function isWindowed(input: QueryPlan['input'] | JoinSide['input'], app: AppPlan): boolean {
  if (input.kind === 'join') return activeSides(input).some((side) => isWindowed(side.input, app));
  return input.kind !== 'pattern' && (windowOf(input, app)?.order ?? 'never') !== 'never';
}

/** Which rows a query's aggregates have to give back. Those of a batch need not, where a reset does it for them. */
export function expiryOf({ input, events }: QueryPlan, app: AppPlan): Expiry {
  if (input.kind === 'pattern' || (input.kind === 'stream' && !isWindowed(input, app))) return 'never';
  const resetSuffices = (side: JoinSide['input']): boolean =>
    events === 'current' && side.kind === 'stream' && (side.window?.order ?? 'batch') === 'batch';
  if (input.kind === 'join') {
    const active = activeSides(input);
    if (active.every((side) => keepsForEver(side.input, app))) return 'never';
    return active.length === 1 && active.every((side) => resetSuffices(side.input)) ? 'never' : 'any';
  }
  if (input.window && resetSuffices(input)) return 'never';
  const reorders = (input.window ? input.after : input.before).some((step) => step.kind === 'process');
  return windowOf(input, app)?.order === 'any' || reorders ? 'any' : 'oldest';
}

/**
 * Whether a batch's rows can go into the aggregates as they arrive, with the same result as at the flush. A user's
 * aggregate rules that out: if its `add` throws halfway, the rows are needed to count the group again.
 */
export function canAggregateAtOnce({ selection, events }: QueryPlan, input: StreamInput): boolean {
  const { aggregates, groupBy } = selection;
  const inputs: Expr[] = [...groupBy, ...aggregates.flatMap((call) => call.args.map(({ value }) => value))];
  return (
    input.window?.shape?.kind === 'batch' &&
    input.after.length === 0 &&
    events === 'current' &&
    aggregates.length + groupBy.length > 0 &&
    aggregates.every((call) => call.entry.origin.kind === 'built-in') &&
    inputs.flatMap(nodesOf).every((node) => node.kind !== 'now' && node.kind !== 'exists')
  );
}

/** The sides whose events can give rows. One that faces a stream without a window can only if it is outer. */
export function activeSides({ left, right }: JoinInput): JoinSide[] {
  const isActive = (side: JoinSide, { input }: JoinSide): boolean =>
    side.triggers && (side.outer || input.kind !== 'stream' || input.window !== undefined);
  return [...(isActive(left, right) ? [left] : []), ...(isActive(right, left) ? [right] : [])];
}

/** Whether this side of a join has a window from which no row is ever seen to leave. */
export function keepsForEver(input: JoinSide['input'], app: AppPlan): boolean {
  return (input.kind !== 'stream' || input.window !== undefined) && !isWindowed(input, app);
}

/** The query's own window, or the named one that it reads, unless that keeps its expired rows to itself. */
function windowOf(input: JoinSide['input'], app: AppPlan): WindowPlan | undefined {
  const named = app.windows.get(input.source);
  if (named) return named.publishes === 'current' ? undefined : named.window;
  return input.kind === 'stream' ? input.window : undefined;
}
