import type { AggregateCall } from '../../plan/expression.js';
import type { Accumulator, AggregateContext } from '../../sdk/index.js';
import { blame, onBehalfOf } from '../errors/failure.js';
import type { Host } from '../host.js';
import { initState, loadState, type Prepared, releaseState, saveState } from '../prepared.js';
import { copyState } from '../state/packing.js';
import type { Stateful } from '../state/state.js';
import { retractionOf, withRemove } from './retraction.js';

/** One aggregate of a query, ready to run. */
export interface Aggregator extends Prepared<Accumulator, AggregateContext> {
  readonly call: AggregateCall;
  /** The field of a group that holds its state. */
  readonly field: `a${number}`;
  readonly forever: boolean;
  /** True if its callbacks take a row's ticket before its arguments. */
  readonly ticketed: boolean;
  readonly builtIn: boolean;
}

/** What a row gives to each aggregate: its arguments, or null where it is skipped. */
export interface Contribution {
  readonly ticket: number;
  readonly args: readonly (readonly unknown[] | null)[];
}

export interface SavedGroup {
  readonly key: unknown;
  readonly rows: number;
  /** In the order of the query's aggregates. */
  readonly states: readonly unknown[];
  /** The row that stands for the group in a batch that is still open. */
  readonly candidate: Readonly<Record<string, unknown>> | null;
}

/** Where an aggregate's state comes from as another version's is loaded. `index` is among that version's aggregates. */
export type StateOrigin =
  | { readonly kind: 'kept' | 'receipts'; readonly index: number }
  | { readonly kind: 'migrated'; readonly index: number; readonly version: number }
  | { readonly kind: 'window' };

/** A query's aggregates. Generated code adds and removes rows; this class does what is rare. */
export class Aggregators {
  readonly all: readonly Aggregator[];
  /**
   * The order of adding. If one throws where there are no rows to count again, those before it have to be undone.
   * So those that can be come first, and built-ins that cannot, which do not throw, come last.
   */
  readonly inAddingOrder: readonly Aggregator[];
  /** True if no user's callback could change or release a state that two versions share for a moment. */
  readonly canHandOver: boolean;
  /** For loading. Absent if the saved aggregates are these. */
  origins: readonly StateOrigin[] | undefined;

  constructor(
    prepared: readonly Prepared<Accumulator, AggregateContext>[],
    private readonly host: Pick<Host, 'report'>,
  ) {
    this.all = prepared.map(({ call, callbacks, context }, index) => {
      const { entry } = call as AggregateCall;
      const ticketed = retractionOf(callbacks, context) !== undefined;
      return {
        call: call as AggregateCall,
        callbacks: ticketed ? withRemove(callbacks, context) : callbacks,
        context,
        field: `a${index}`,
        forever: entry.definition.forever,
        ticketed,
        builtIn: entry.origin.kind === 'built-in',
      };
    });
    const turn = (each: Aggregator): number => (each.callbacks.remove && !each.forever ? 0 : each.builtIn ? 2 : 1);
    this.inAddingOrder = this.all.toSorted((a, b) => turn(a) - turn(b));
    this.canHandOver = this.all.every(
      ({ ticketed, builtIn, callbacks }) => ticketed || (!callbacks.release && (builtIn || !callbacks.save)),
    );
  }

  /** The state of the aggregate at `index`, from another group's. Nothing, if it is going to be counted again. */
  load(index: number, from: SavedGroup | Group): unknown {
    const each = this.all[index] as Aggregator;
    const origin = this.origins?.[index];
    if (origin?.kind === 'window' || origin?.kind === 'receipts') return undefined;
    const at = origin?.index ?? index;
    let stored: unknown;
    if (from instanceof Group) {
      const earlier = from.aggregators.all[at] as Aggregator;
      const state = from[earlier.field];
      if (
        each.builtIn &&
        !each.ticketed &&
        earlier.context.expiry === each.context.expiry &&
        origin?.kind !== 'migrated'
      )
        return state;
      stored = saveState(earlier, state);
    } else stored = from.states[at];
    if (origin?.kind !== 'migrated' || stored === undefined) return loadState(each, stored);
    const saved = copyState(stored) as never;
    const migrated = onBehalfOf(each.call, () => each.callbacks.migrate?.(saved, origin.version));
    const state = loadState(each, migrated);
    if (typeof state !== 'object' || state === null) throw blame(each.call, new Error('migrate must return the state'));
    return state;
  }

  /** A saved receipt's arguments, in the order of these aggregates. */
  argsFrom(saved: Contribution['args']): Contribution['args'] {
    return this.origins?.map((origin) => ('index' in origin && saved[origin.index]) || null) ?? saved;
  }

  /** Puts a group right after the `add` at `step` threw. `rows` are those that it should hold, if they are known. */
  recover(group: Group, step: number, failed: Contribution, rows: readonly Contribution[] | undefined): void {
    if (rows) this.recount(group, rows);
    else for (const each of this.inAddingOrder.slice(0, step)) this.apply('remove', each, group, failed);
  }

  /** Takes a row out of its group. `rows` gives those that stay. */
  remove(row: Contribution & { readonly group: Group }, rows: () => readonly Contribution[]): void {
    try {
      for (const each of this.all) this.apply('remove', each, row.group, row);
    } catch (error) {
      this.repair(row.group, error, rows());
    }
  }

  /** Reports a `remove` that threw, and counts the group again. */
  repair(group: Group, error: unknown, rows: readonly Contribution[]): void {
    this.host.report(error);
    try {
      this.recount(group, rows);
    } catch (further) {
      this.host.report(further);
    }
  }

  private recount(group: Group, rows: readonly Contribution[]): void {
    for (const each of this.all.filter(({ forever }) => !forever)) {
      this.release(each, group);
      group[each.field] = initState(each);
      for (const row of rows) this.apply('add', each, group, row);
    }
  }

  /** A `release` that throws is reported, and the others still run. */
  release(each: Aggregator, group: Group): void {
    const state = group[each.field];
    group[each.field] = undefined;
    try {
      releaseState(each, state);
    } catch (error) {
      this.host.report(blame(each.call, error));
    }
  }

  private apply(action: 'add' | 'remove', each: Aggregator, group: Group, row: Contribution): void {
    const args = row.args[this.all.indexOf(each)];
    if (!args || each.forever) return;
    onBehalfOf(each.call, () =>
      each.callbacks[action]?.(group[each.field], ...(each.ticketed ? [row.ticket, ...args] : args)),
    );
  }
}

/** A group owes the present chunk a row: its results are yet to be read, have been read, or could not be. */
export const OWES = { nothing: 0, unsettled: 1, settled: 2, failed: 3 } as const;

/**
 * The aggregates' states for one key. A generated subclass sets every field: `a0` and on for the states, which are
 * `undefined` while there is none, and those of `candidateFields`.
 */
export abstract class Group implements Stateful {
  abstract readonly aggregators: Aggregators;
  abstract readonly candidateFields: readonly string[];
  declare readonly key: unknown;
  declare rows: number;
  declare owes: (typeof OWES)[keyof typeof OWES];
  /** During a replacement, the next version's group for its key. It spares each of its rows a look-up. */
  declare heir: Group | 0 | undefined;
  [state: `a${number}`]: unknown;

  isEmpty(): boolean {
    return this.rows === 0 && !this.owes && this.aggregators.all.every(({ field }) => this[field] === undefined);
  }

  get candidate(): SavedGroup['candidate'] {
    return this.owes
      ? Object.fromEntries(this.candidateFields.map((field) => [field, Reflect.get(this, field)]))
      : null;
  }

  handOver(): SavedGroup | Group {
    return this.aggregators.canHandOver ? this : (copyState(this.save()) as SavedGroup);
  }

  measure(): { groups: number } {
    return { groups: this.rows > 0 ? 1 : 0 };
  }

  save(): SavedGroup {
    const states = this.aggregators.all.map((each) => saveState(each, this[each.field]));
    return { key: this.key, rows: this.rows, states, candidate: this.candidate };
  }

  load(saved: SavedGroup | Group): void {
    const { aggregators } = this;
    this.rows = saved.rows;
    for (let index = 0; index < aggregators.all.length; index++)
      this[(aggregators.all[index] as Aggregator).field] = aggregators.load(index, saved);
    if (saved.candidate) Object.assign(this, saved.candidate, { owes: OWES.unsettled });
  }

  dispose(): void {
    for (const each of this.aggregators.all) if (each.callbacks.release) this.aggregators.release(each, this);
  }
}
