import type { Aggregator, StateOrigin } from '../aggregation/aggregators.js';
import {
  type AggregateShape,
  type CodeShape,
  definitionsOf,
  type StateLayout,
  type StateShape,
} from './state-shape.js';

/** How the state of one version of a query becomes that of another. */
export interface Fit {
  readonly outcome: 'kept' | 'rebuilt' | 'migrated';
  readonly reason: string;
  /** For each aggregate, where its state comes from. */
  readonly origins: readonly StateOrigin[];
  /** By role, the version that an extension's state is migrated from. */
  readonly migrations: ReadonlyMap<string, number>;
  /** True if the window's rows are put into groups afresh. */
  readonly regroups: boolean;
  /** True for that too, and if no aggregate is left. */
  readonly dropsGroups: boolean;
  /** For each hoisted value, its place among the old ones, or -1 if it has to be worked out. */
  readonly hoisted: readonly number[];
}

/** What is known of the old state besides its shape. */
export interface Holdings {
  /** The roles that hold anything. */
  readonly roles: ReadonlySet<string>;
  /** Whether the window has what it takes to rebuild the aggregates. */
  hasRows(): boolean;
}

const NO_ROWS = 'its window did not keep the attributes to rebuild from, as it does with the option keepRows';
const sameCode = (a: CodeShape, b: CodeShape): boolean => a.code === b.code && a.version === b.version;

/** The first thing that differs among those that decide which rows are held. */
export function changedBasis(old: StateShape, now: StateShape): string | undefined {
  return Object.keys({ ...now.basis, ...old.basis }).find((name) => old.basis[name] !== now.basis[name]);
}

/** For shapes of one basis. Throws the reason if the state cannot be carried over. */
export function fitOf(old: StateShape, now: StateShape, layout: StateLayout, holdings: Holdings): Fit {
  const { roles } = holdings;
  if (roles.has('limiter') && old.output !== now.output)
    throw new Error('its output rate is holding rows or counts of the old selection');
  if (now.atOnce && !old.atOnce && roles.has('window'))
    throw new Error('its open batch is stored as rows, which it stores now only with the option keepRows');
  const dropsGroups = now.aggregates.length === 0 && (old.aggregates.length > 0 || old.groupBy !== now.groupBy);
  if (dropsGroups && old.atOnce && roles.has('groups'))
    throw new Error(`its open batch has been grouped already, and ${NO_ROWS}`);

  const migrations = new Map<string, number>();
  const migrated: string[] = [];
  for (const [role, before] of Object.entries(old.extensions)) {
    if (!roles.has(role) || sameCode(before, now.extensions[role] ?? before)) continue;
    if (!layout.extensions.get(role)?.callbacks.migrate)
      throw new Error(`the code of ${before.name} has changed, and it has no migrate`);
    migrations.set(role, before.version);
    migrated.push(before.name);
  }

  const aggregators = layout.aggregators?.all ?? [];
  const obstacle = (each: Aggregator): string | undefined => {
    if (each.forever) return `${each.call.site.name} covers rows that have left the window`;
    // A named window's rows can only be counted again for all aggregates together.
    if (layout.namedRows && !aggregators.some(({ forever }) => forever)) return undefined;
    if (!layout.reader || layout.namedRows)
      return 'the query has no window of its own that holds the rows to rebuild from';
    return !old.atOnce && holdings.hasRows() ? undefined : NO_ROWS;
  };
  const edited = Object.keys(now.scalars).filter(
    (name) => (old.scalars[name] ?? now.scalars[name]) !== now.scalars[name],
  );
  const newGroups = aggregators.length > 0 && (old.groupBy !== now.groupBy || old.aggregates.length === 0);
  const mustRegroup = newGroups || (edited.length > 0 && layout.callsOnLeaving);
  const blocked = mustRegroup || edited.length > 0 ? aggregators.map(obstacle).find(Boolean) : undefined;
  const regroupCause = !newGroups
    ? `the code of ${edited.join(' and ')} has changed`
    : old.aggregates.length > 0
      ? 'its group by has changed'
      : 'it has aggregates now';
  if (mustRegroup && blocked) throw new Error(`${regroupCause}, and ${blocked}`);
  const regroups = aggregators.length > 0 && (mustRegroup || edited.length > 0) && !blocked;

  const rebuilt = regroups ? [regroupCause] : [];
  const taken = new Set<number>();
  const originOf = (each: Aggregator, shape: AggregateShape): StateOrigin => {
    // Two calls must not come to share one state.
    const index = old.aggregates.findIndex((other, at) => other.call === shape.call && !taken.has(at));
    taken.add(index);
    const before = old.aggregates[index];
    const sameForm = before !== undefined && before.retraction === shape.retraction;
    if (sameForm && sameCode(before, shape)) {
      const mayDiffer = (definitionsOf.get(before) ?? definitionsOf.get(shape)) !== definitionsOf.get(shape);
      if (!mayDiffer || obstacle(each)) return { kind: 'kept', index };
      rebuilt.push(`${shape.name} is a new object`);
      return { kind: 'window' };
    }
    const cause = before ? `the code of ${shape.name} has changed` : `its call of ${shape.name} is new`;
    const receipt = roles.has('receipts') ? old.aggregates.findIndex((other) => other.args === shape.args) : -1;
    const recounted = ((): StateOrigin | undefined => {
      // Without a `remove`, what was saved is the rows' arguments.
      if (sameForm && shape.retraction) return { kind: 'kept', index };
      if (!obstacle(each)) return { kind: 'window' };
      return receipt >= 0 && !each.forever ? { kind: 'receipts', index: receipt } : undefined;
    })();
    if (recounted) {
      rebuilt.push(cause);
      return recounted;
    }
    if (before && !roles.has('groups') && !roles.has('cells')) return { kind: 'kept', index };
    if (!sameForm || !each.callbacks.migrate)
      throw new Error(`${cause}, ${sameForm ? 'it has no migrate, ' : ''}and ${obstacle(each)}`);
    migrated.push(shape.name);
    return { kind: 'migrated', index, version: before.version };
  };
  const origins = aggregators.map((each, index): StateOrigin => {
    return regroups ? { kind: 'window' } : originOf(each, now.aggregates[index] as AggregateShape);
  });
  const afresh = regroups || (layout.namedRows !== undefined && origins.some(({ kind }) => kind === 'window'));

  const reasons = [
    migrated.length > 0 && `the code of ${migrated.join(' and ')} has changed, so its state goes through migrate`,
    rebuilt.length > 0 && `${[...new Set(rebuilt)].join(' and ')}, so the rows that it holds are counted again`,
    edited.length > 0 && !regroups && `the new ${edited.join(' and ')} applies to later events only`,
  ];
  return {
    outcome: migrated.length > 0 ? 'migrated' : rebuilt.length > 0 ? 'rebuilt' : 'kept',
    reason: reasons.filter(Boolean).join('; '),
    origins: afresh ? origins.map(() => ({ kind: 'window' })) : origins,
    migrations,
    regroups: afresh,
    dropsGroups: afresh || dropsGroups,
    hoisted: now.hoisted.map((print) => (regroups && edited.length > 0 ? -1 : old.hoisted.indexOf(print))),
  };
}
