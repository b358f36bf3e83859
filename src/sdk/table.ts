import type { Computed, Context, Setup, StateLifecycle } from './context.js';
import {
  callableOf,
  checkedExamples,
  columnsOf,
  type DefinedFunction,
  define,
  type FunctionOptions,
  requireCallbacks,
} from './definition.js';
import { type ArgsOf, type Columns, type Params, parseSignature, type ValuesOf } from './params.js';
import type { Field } from './types.js';

export interface TableContext<State = unknown, Values extends unknown[] = unknown[]> {
  state: State;
  /** Gives one row. In a stream, its columns are appended to the event that is being processed. */
  emit(...values: Values): void;
}

export interface TableCallbacks<
  State = unknown,
  Args extends unknown[] = unknown[],
  Values extends unknown[] = unknown[],
> extends StateLifecycle<State> {
  init?(ctx: Context): State;
  process(ctx: TableContext<State, Values>, ...args: Args): void;
  /** Runs when a finite input ends. Rows emitted here belong to no event, so their other attributes are null. */
  close?(ctx: TableContext<State, Values>): void;
}

export interface TableExample {
  readonly args: readonly unknown[];
  /** The rows that one call emits, each as its columns' values. */
  readonly result: readonly (readonly unknown[])[];
}

export interface TableOptions<P extends Params, C extends Computed<Columns>, State>
  extends FunctionOptions<P>,
    Partial<TableCallbacks<State, ArgsOf<P>, ValuesOf<C>>> {
  readonly columns?: C;
  readonly examples?: readonly TableExample[];
  readonly setup?: Setup<Context, TableCallbacks<State, ArgsOf<P>, ValuesOf<C>>>;
}

export interface TableFunction extends DefinedFunction<'table'> {
  readonly columns: Computed<readonly Field[]>;
  /** True if its signature ends in `*`, so that SQL may name more columns, which are strings. */
  readonly open: boolean;
  readonly examples: readonly TableExample[];
  readonly callbacks: Partial<TableCallbacks>;
  readonly setup: Setup<Context, TableCallbacks> | undefined;
}

/** A function that gives any number of rows for each row. */
export function table<const P extends Params, const C extends Computed<Columns>, State = undefined>(
  options: TableOptions<P, C, State>,
): TableFunction {
  return define('table', options, () => {
    requireCallbacks(options, ['process']);
    return {
      ...callableOf(options),
      columns: columnsOf(options),
      open: options.signature !== undefined && parseSignature(options.signature).open,
      examples: checkedExamples(options, 'args'),
      callbacks: options as Partial<TableCallbacks>,
      setup: options.setup as TableFunction['setup'],
    };
  });
}
