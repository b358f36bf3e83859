import type { Logger } from './context.js';
import { type Defined, define, type Named, requireCallbacks } from './definition.js';
import type { Awaitable } from './format.js';
import { declareOptions, type Option, type OptionSpecs, type OptionsOf } from './options.js';
import type { Field, Type } from './types.js';

/** What is known of one table with a `@store`. Columns are given by their index in `fields`. */
export interface StoreContext<Options = OptionsOf<OptionSpecs>> {
  readonly table: string;
  readonly fields: readonly Field[];
  readonly primaryKey: readonly number[];
  readonly indexed: readonly number[];
  readonly options: Options;
  readonly log: Logger;
  /**
   * True under a server. There an `UnavailableError` fails no event: the app stops, and goes on from its log once the
   * store opens again. So a store need not wait long for a peer that is away.
   */
  readonly canReplay: boolean;
}

export type FilterOperator = '==' | '<' | '<=' | '>' | '>=';

/**
 * A condition on a row, which is true or false and never unknown: a comparison with a column that holds null or NaN
 * is false. An `and` of nothing is true, and an `or` of nothing is false.
 */
export type Filter =
  | { readonly kind: 'and' | 'or'; readonly operands: readonly Filter[] }
  | { readonly kind: 'not'; readonly operand: Filter }
  | { readonly kind: 'isNull'; readonly column: number }
  /** The column is first widened to `type`, which is the value's. The value is neither null nor NaN. */
  | {
      readonly kind: 'compare';
      readonly column: number;
      readonly operator: FilterOperator;
      readonly type: Type;
      readonly value: unknown;
    };

export interface StoredRow {
  /** Plain data by which a change names this row, as it was when it was found. */
  readonly id: unknown;
  readonly values: readonly unknown[];
}

export type RowChange =
  | { readonly kind: 'insert'; readonly values: readonly unknown[] }
  | {
      readonly kind: 'update';
      readonly id: unknown;
      readonly set: readonly (readonly [column: number, value: unknown])[];
    }
  | { readonly kind: 'delete'; readonly id: unknown };

/** The proof of one write. `writer` and `number` together are never used for another. */
export interface WriteReceipt {
  readonly writer: string;
  readonly number: number;
  readonly note: Uint8Array;
}

/** `stale`: a row has changed since it was found. `refused`: a row breaks a rule, such as the primary key. */
export type WriteOutcome = 'done' | 'stale' | { readonly refused: string };

/** An open table. Queries are synchronous, so these wait through `openBridge`. What they throw is an error record. */
export interface StoreTable {
  /**
   * The rows that meet the filter, oldest first. The engine tests them again, so others may be among them.
   * With `anyOne`, one row that does meet it is enough.
   */
  find(filter: Filter, anyOne: boolean): readonly StoredRow[];
  /** Makes all the changes in order and keeps the receipt, in one atomic step, or else does nothing. */
  write(changes: readonly RowChange[], receipt: WriteReceipt): WriteOutcome;
  /** A writer's receipts with higher numbers. Without this, a replay after a crash repeats the latest writes. */
  receipts?(writer: string, after: number): readonly WriteReceipt[];
  /** Drops a writer's receipts up to and including a number. */
  forget?(writer: string, upTo: number): void;
  close?(): Awaitable<unknown>;
}

export interface StoreCallbacks<Options = OptionsOf<OptionSpecs>> {
  /** Throws if the table cannot be kept so, which is a compile error. It does not connect. */
  check?(ctx: Omit<StoreContext<Options>, 'log' | 'canReplay'>): unknown;
  /** Connects, when the app starts. If it throws, the app does not start. */
  open(ctx: StoreContext<Options>): Awaitable<StoreTable>;
  /**
   * Runs before `open`, and in its place in a dry run. It throws what that would, but creates and changes nothing.
   * If it gives true, `open` would create something, and so waits until the app's sinks and sources have connected.
   */
  probe?(ctx: StoreContext<Options>): Awaitable<unknown>;
}

export interface Store extends Defined<'store'> {
  readonly options: readonly Option[];
  readonly callbacks: StoreCallbacks;
}

/** Where a table's rows are kept: `@store(type='name')`. */
export function store<const O extends OptionSpecs = Record<never, never>>(
  options: Named & { readonly options?: O } & StoreCallbacks<OptionsOf<NoInfer<O>>>,
): Store {
  return define('store', options, () => {
    requireCallbacks(options, ['open']);
    return { options: declareOptions(options.options), callbacks: options as StoreCallbacks };
  });
}
