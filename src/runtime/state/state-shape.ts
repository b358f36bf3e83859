import type { Call } from '../../plan/expression.js';
import type { Definition } from '../../sdk/index.js';
import type { Aggregators } from '../aggregation/aggregators.js';
import type { Table } from '../table.js';

/** Which code made a user's state. */
export interface CodeShape {
  readonly name: string;
  readonly code: string;
  readonly version: number;
}

export interface AggregateShape extends CodeShape {
  /** The call with its arguments, and the arguments alone as a row's receipt holds them. */
  readonly call: string;
  readonly args: string;
  /** How rows leave it, if it has no `remove`. */
  readonly retraction: string | undefined;
}

/** What a state means, as texts to compare. It is stored in snapshots, beside the state. */
export interface StateShape {
  /** All that decides which rows are held, by what a user would call it. No state outlives a change here. */
  readonly basis: Readonly<Record<string, string>>;
  /** The windows and steps that keep a state of their own, by role. */
  readonly extensions: Readonly<Record<string, CodeShape>>;
  readonly aggregates: readonly AggregateShape[];
  readonly groupBy: string;
  /** The code of the scalar functions between the window and the aggregates, by name. */
  readonly scalars: Readonly<Record<string, string>>;
  /** The values that are worked out before the window, and stored after the row's own columns. */
  readonly hoisted: readonly string[];
  /** What the rows that wait in an output rate depend on. */
  readonly output: string;
  /** True if a batch's rows are aggregated as they arrive, and not stored. */
  readonly atOnce: boolean;
}

/** Evaluates a query's expressions for a row that is in its window already. */
export interface RowReader {
  /** For each hoisted value, the columns that it reads, and how to get it unless it depends on the clock. */
  readonly hoisted: readonly {
    readonly reads: readonly number[];
    readonly of: ((time: unknown, values: readonly unknown[]) => unknown) | undefined;
  }[];
  /** The columns that the other two read. */
  readonly reads: readonly number[];
  /** The row's group key, or `undefined` if a filter turns it away. */
  keyOf(time: unknown, values: readonly unknown[]): unknown;
  /** For each aggregate, its arguments, or null if it skips the row. */
  argsOf(time: unknown, values: readonly unknown[]): (readonly unknown[] | null)[];
}

/** What the code generator notes of an owner's states, so that those of another version can be fitted to them. */
export class StateLayout {
  shape: (() => StateShape) | undefined;
  /** The rows of the named window that the query reads, if its aggregates cover just those. */
  namedRows: Table | undefined;
  /** Present where the aggregates cover just those, or the rows of the query's own window. */
  reader: (() => RowReader) | undefined;
  aggregators: Aggregators | undefined;
  /** By role, the columns that each held row must have. -1 is its time. */
  readonly needs = new Map<string, Iterable<number>>();
  /** By role, the calls that keep a state of their own, with the callbacks that they use. */
  readonly extensions = new Map<string, { readonly call: Call; readonly callbacks: Migrating }>();
  /** The columns that a pattern reads of the events that it has bound. */
  bound: readonly { readonly slot: number; readonly column: number }[] = [];
  /** The ids of the named windows whose rows it counts until they expire. */
  follows: readonly string[] = [];
  /** How many columns a row has before the hoisted ones. */
  width = 0;
  atOnce = false;
  /** True if a row's arguments are worked out again as it leaves, by functions that must still give the same. */
  callsOnLeaving = false;
}

export interface Migrating {
  migrate?(saved: never, fromVersion: number): unknown;
}

/** For aggregates passed as objects, which one a shape describes. Another may have captured other values. */
export const definitionsOf = new WeakMap<AggregateShape, Definition>();
