import type { AppPlan, PartitionPlan } from '../../plan/app.js';
import { callsOfQuery } from '../../plan/contents.js';
import type { Expr } from '../../plan/expression.js';
import type { QueryPlan } from '../../plan/query.js';
import { isSameValue } from '../../plan/same-value.js';
import type { Cadences } from './cadence.js';
import { type Need, type Sharding, single } from './needs.js';
import type { Part } from './parts.js';
import { isPartitionKey, originOfOutput } from './trace.js';

/** More would add nothing to the spread of rows, and their number can multiply with each part. */
const MOST_SHARDINGS = 16;

/** A part's need, given the way in which its rows arrive. */
export function needAfter(own: Need, { label, plan, reads }: Part, cadences: Cadences, app: AppPlan): Need {
  if (own.kind !== 'keyed' || !('kind' in plan)) return own;
  const arriving = reads.map((stream) => cadences.of(stream));
  if (plan.kind === 'partition') {
    return arriving.includes('chunk') || arriving.includes('tangled')
      ? single(`${label} gets rows in chunks, which it cuts wherever another key comes between`)
      : own;
  }
  const slides = callsOfQuery(plan, app).some(({ window }) => window?.shape?.kind === 'slide');
  return slides && arriving.includes('tangled')
    ? single(`${label} may get rows out of time order, and one key's late row then holds back another's expiry`)
    : own;
}

/** What some parts need if they run as one stage, in which no row can change its shard. */
export function needOfStage(parts: readonly Part[], needs: ReadonlyMap<Part, Need>, app: AppPlan): Need {
  const own = parts.map((part) => needs.get(part) as Need);
  const refusal = own.find((need) => need.kind === 'single');
  if (refusal) return refusal;
  if (own.every((need) => need.kind === 'stateless')) return { kind: 'stateless' };

  let shardings: Sharding[] = [new Map()];
  const left = new Set(parts);
  while (left.size > 0) {
    // From last to first, since what a part's readers need decides what it must keep together itself.
    const part = [...left].findLast(
      ({ writes }) => ![...left].some(({ reads }) => reads.some((name) => writes.includes(name))),
    );
    if (!part) return single('its queries feed each other in a loop');
    left.delete(part);
    shardings = shardings
      .flatMap((later) => extend(later, part, needs.get(part) as Need, app))
      .slice(0, MOST_SHARDINGS);
    if (shardings.length === 0)
      return single(
        `${part.label} must run beside the queries that follow it, to keep the order of rows, but has another key`,
      );
  }
  const usable = shardings.filter((sharding) => broadcastsOnlyToPartitions(sharding, parts));
  return usable.length > 0
    ? { kind: 'keyed', shardings: usable }
    : single('a stream that goes to every key of a partition is made or read beside it');
}

function extend(later: Sharding, part: Part, need: Need, app: AppPlan): Sharding[] {
  const own = need.kind === 'keyed' ? need.shardings : [new Map()];
  return own.flatMap((choice) => {
    const sharding = new Map(later);
    const require = (source: string, wanted: Expr | 'all'): boolean => {
      const known = sharding.get(source) ?? wanted;
      sharding.set(source, known);
      return known === 'all' || wanted === 'all' ? known === wanted : isSameValue(known, wanted);
    };
    const keepsKeyOf = (source: string): boolean => {
      const value = later.get(source);
      if (value === undefined) return true;
      if (value === 'all') return false;
      const plan = part.plan as QueryPlan | PartitionPlan;
      if (plan.kind === 'partition') return isPartitionKey(plan, { source, value }, app);
      const origin = plan.action.target === source && originOfOutput(plan, value, app);
      return origin ? require(origin.source, origin.value) : false;
    };
    return [...choice].every(([source, wanted]) => require(source, wanted)) && part.writes.every(keepsKeyOf)
      ? [sharding]
      : [];
  });
}

/** Any other reader of a stream that goes to every shard would give its rows once for each. */
function broadcastsOnlyToPartitions(sharding: Sharding, parts: readonly Part[]): boolean {
  return parts.every(({ plan, reads }) => 'keys' in plan || reads.every((name) => sharding.get(name) !== 'all'));
}
