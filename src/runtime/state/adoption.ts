import { messageOf } from '../../sdk/index.js';
import { recounter } from '../aggregation/recount.js';
import { once } from '../once.js';
import type { Outcome, StateChange } from './changes.js';
import { changedBasis, type Fit, fitOf } from './fit.js';
import type { Loan } from './loan.js';
import { columnChecker, columnsToRebuild, hasColumns, refitter, type States } from './refit.js';
import { stateName } from './state-names.js';
import type { StateLayout, StateShape } from './state-shape.js';
import type { StateOwner, Unit } from './units.js';

/** For each key that has any, its states by role. */
export type Instances = readonly (readonly [key: unknown, states: States])[];

/** What an earlier version left under one id, in a snapshot or in a running app. */
export interface Legacy {
  readonly signature: string;
  readonly shape: StateShape | undefined;
  readonly isEmpty: boolean;
  readonly loan: Loan;
  /** Gives states that are the caller's to change, but for what is on loan, such as windows' rows. */
  read(heir: StateLayout | undefined): Instances;
}

/** Ids whose state is to be left behind, or true for all that no longer fits. */
export type Discard = readonly string[] | boolean;

/**
 * Fills an app's fresh units with an earlier version's state, and says what became of each part. If any is refused,
 * the units are of no further use. Restoring and replacing both come this way.
 */
export function adopt(legacies: ReadonlyMap<string, Legacy>, units: readonly Unit[], discard: Discard): StateChange[] {
  const owners = units.flatMap((unit) => unit.owners);
  const signatures = new Map<string, { readonly signature: string }>([
    ...legacies,
    ...owners.map((owner) => [owner.id, owner] as const),
  ]);
  const nameOf = (id: string) => stateName(id, signatures.get(id)?.signature ?? '');
  const isNamed = (id: string): boolean => Array.isArray(discard) && discard.includes(nameOf(id).id);
  const orphans = new Map([...legacies].filter(([id]) => !owners.some((owner) => owner.id === id)));
  const changes: StateChange[] = [];
  let hasNewcomers = false;

  for (const unit of units) {
    for (const owner of unit.owners) {
      // An edit to a query that has no name looks like one query gone and another new, and so does a new name.
      const id = legacies.has(owner.id)
        ? owner.id
        : [...orphans].find(([id, old]) => !isNamed(id) && precedes(old, owner))?.[0];
      const legacy = id === undefined ? undefined : legacies.get(id);
      if (id === undefined || !legacy) {
        hasNewcomers ||= owner.fields.size > 0;
        changes.push({ id: owner.id, ...NEW });
        continue;
      }
      orphans.delete(id);
      const emptied = changes.find((other) => other.outcome === 'dropped' && owner.layout?.follows.includes(other.id));
      const [outcome, reason] =
        isNamed(id) && !legacy.isEmpty ? DISCARDED : carryOver(legacy, owner, unit, discard === true, emptied?.id);
      const isLost = outcome === 'refused' || outcome === 'dropped';
      const renamed = id !== owner.id && !isLost ? `it takes the place of ${nameOf(id).id}; ` : '';
      changes.push({ id: isLost ? id : owner.id, outcome, reason: renamed + reason });
      if (outcome === 'dropped' && id !== owner.id) changes.push({ id: owner.id, ...NEW });
    }
  }

  for (const [id, { isEmpty }] of orphans) {
    const mayMatter = !isEmpty && !id.startsWith('trigger ') && (hasNewcomers || id.startsWith('table '));
    if (mayMatter && discard !== true && !isNamed(id))
      changes.push({ id, outcome: 'refused', reason: 'it has been changed, renamed or removed' });
    else
      changes.push({
        id,
        outcome: 'dropped',
        reason: `it is no longer in the app${isEmpty ? ', and held no state' : ''}`,
      });
  }
  // These are the engine's own parts, of which a user need hear only if something is lost.
  const told = changes.filter(
    ({ id, outcome }) =>
      outcome === 'refused' ||
      !/^(partition|trigger) /.test(id) ||
      (outcome === 'dropped' && id.startsWith('partition ') && !legacies.get(id)?.isEmpty),
  );
  return told.map((change) => ({ ...change, ...nameOf(change.id) }));
}

type Verdict = readonly [Outcome, reason: string];
const NEW = { outcome: 'new', reason: 'it was not there before' } as const;
const DISCARDED: Verdict = ['dropped', 'its state is discarded, as was asked'];

function precedes({ shape, isEmpty }: Legacy, { id, layout, fields }: StateOwner): boolean {
  const now = id.startsWith('query ') && fields.size > 0 && !isEmpty ? layout?.shape?.() : undefined;
  return shape !== undefined && now !== undefined && changedBasis(shape, now) === undefined;
}

/** `emptied` is a named window that the owner follows, and whose rows were discarded. */
function carryOver(legacy: Legacy, owner: StateOwner, unit: Unit, mayDiscard: boolean, emptied?: string): Verdict {
  const isSame = legacy.signature === owner.signature;
  if (owner.fields.size === 0 && legacy.isEmpty) return ['kept', 'it has no state'];
  if (legacy.isEmpty || (owner.id.startsWith('trigger ') && !isSame))
    return isSame ? ['kept', 'it holds nothing at present'] : ['new', 'it has changed, and held no state'];
  let prepared: { instances: Instances; fit: Fit | undefined };
  try {
    if (emptied) throw new Error(`it counts the rows of ${emptied}, which are discarded`);
    prepared = prepare(legacy, owner);
  } catch (error) {
    return [mayDiscard ? 'dropped' : 'refused', messageOf(error)];
  }
  const { instances, fit } = prepared;
  try {
    load(instances, fit, owner, unit);
  } catch (error) {
    return ['refused', `its state cannot be taken over: ${messageOf(error)}`];
  }
  return [fit?.outcome ?? 'kept', fit?.reason || (isSame ? 'it is unchanged' : 'the edit leaves its state valid')];
}

/** Throws the reason if the state does not fit. Nothing has been loaded by then. */
function prepare(legacy: Legacy, { signature, layout }: StateOwner): { instances: Instances; fit: Fit | undefined } {
  const isSame = legacy.signature === signature;
  const difference = `it has changed from "${legacy.signature}" to "${signature}"`;
  const [old, now] = [legacy.shape, layout?.shape?.()];
  if (!old || !now || !layout) {
    if (!isSame) throw new Error(difference);
    return { instances: legacy.read(layout), fit: undefined };
  }
  const changed = isSame ? undefined : changedBasis(old, now);
  if (changed) throw new Error(`${difference}, and no state outlives a change to ${changed}`);

  const instances = legacy.read(layout);
  const roles = new Set<string>();
  for (const [, states] of instances) for (const role in states) roles.add(role);
  const columns = layout.reader && layout.aggregators && once(() => columnsToRebuild(layout, old, now));
  const hasRows = once(() => !!columns && instances.every(([, { window }]) => hasColumns(window, columns())));
  const fit = fitOf(old, now, layout, { roles, hasRows });
  const refit = refitter(fit, layout, legacy.loan);
  const requireColumns = isSame ? undefined : columnChecker(layout);
  for (const [, states] of instances) {
    refit(states);
    requireColumns?.(states);
  }
  return { instances, fit };
}

function load(instances: Instances, fit: Fit | undefined, owner: StateOwner, unit: Unit): void {
  const aggregators = owner.layout?.aggregators;
  const recount = fit && recounter(owner, fit);
  if (aggregators) aggregators.origins = fit?.origins;
  for (const [key, states] of instances) {
    const instance = unit.obtain(key);
    for (const [role, field] of owner.fields)
      if (states[role] !== undefined) instance[field]?.load(states[role] as never);
    recount?.(instance);
  }
}
