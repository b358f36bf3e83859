import { blame, requireState, requireSynchronous } from '../errors/failure.js';
import type { Ring, RowVisitor } from '../ring.js';
import type { Fit } from '../state/fit.js';
import type { Instance } from '../state/state.js';
import type { StateOwner } from '../state/units.js';
import type { Aggregator, Contribution, Group } from './aggregators.js';
import type { Receipts } from './groups.js';

/** Gives a function that adds the rows of a loaded instance to those aggregates that came without a state. */
export function recounter({ fields, layout }: StateOwner, { origins, regroups }: Fit): (instance: Instance) => void {
  const all = layout?.aggregators?.all ?? [];
  const [ofWindow, ofReceipts] = (['window', 'receipts'] as const).map((kind) => {
    const wanted = [...all.keys()].filter((index) => origins[index]?.kind === kind);
    if (wanted.length === 0) return undefined;
    return (group: Group, ticket: number, args: Contribution['args']): void => {
      for (const index of wanted) add(all[index] as Aggregator, group, ticket, args[index]);
    };
  });
  const reader = ofWindow && layout?.reader?.();
  const visit: RowVisitor = (time, values, ticket, memo) => {
    if (memo === null || !reader) return;
    ofWindow(memo as Group, ticket, reader.argsOf(time, values));
    if (regroups) (memo as Group).rows++;
  };
  const stateOf = (instance: Instance, role: string): unknown => instance[fields.get(role) as `$${string}`];
  const namedRows = layout?.namedRows;
  if (reader && namedRows) {
    return (instance) => {
      const receipts = stateOf(instance, 'receipts') as Receipts;
      for (const link of namedRows.all.links()) {
        const values = namedRows.valuesAt(link.item);
        const key = reader.keyOf(undefined, values);
        if (key === undefined) continue;
        const [group, ticket, args] = [receipts.groupOf(key), receipts.nextTicket++, reader.argsOf(undefined, values)];
        receipts.ledger.record({ group, ticket, args }, [link.ticket]);
        ofWindow(group, ticket, args);
        group.rows++;
      }
    };
  }
  return (instance) => {
    if (reader) (stateOf(instance, 'window') as Pick<Ring, 'visitRows'>).visitRows(visit, reader.reads);
    if (!ofReceipts) return;
    for (const { group, ticket, args } of (stateOf(instance, 'receipts') as Receipts).ledger.items())
      ofReceipts(group, ticket, args);
  };
}

function add(each: Aggregator, group: Group, ticket: number, args: readonly unknown[] | null | undefined): void {
  const { callbacks, field } = each;
  try {
    group[field] ??= requireState(callbacks.init(each.context));
    const state = group[field];
    if (args) requireSynchronous(each.ticketed ? callbacks.add(state, ticket, ...args) : callbacks.add(state, ...args));
  } catch (error) {
    throw blame(each.call, error);
  }
}
