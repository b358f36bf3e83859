import type { Computed, Context, Setup, StateLifecycle } from './context.js';
import {
  callableOf,
  checkedExamples,
  type DefinedFunction,
  define,
  type FunctionOptions,
  requireCallbacks,
  resultOf,
} from './definition.js';
import type { ArgsOf, Params, ResultOf, ResultSpec } from './params.js';
import type { Type } from './types.js';

/** Which rows can be taken out of a state: none, only the oldest that it holds, or any. */
export type Expiry = 'never' | 'oldest' | 'any';

export interface AggregateContext extends Context {
  readonly expiry: Expiry;
}

/**
 * A shortcut for an aggregate of numbers in which order does not matter. A batch query then keeps `width` doubles for
 * each group, side by side and starting at 0, and makes a state only to read it. The group's own begin at `at`.
 */
export interface Cells<State = unknown, Args extends unknown[] = unknown[]> {
  readonly width: number;
  /** False, with nothing changed, for a row that the cells cannot take. It goes to the aggregate's own `add`. */
  add(cells: Float64Array, at: number, ...args: Args): boolean;
  /** Adds to a state all that the cells have taken, which may be nothing. */
  flush(state: State, cells: Float64Array, at: number): void;
}

/** The callbacks of an aggregate. A state is an object, and changes in place. */
export interface Accumulator<State = unknown, Args extends unknown[] = unknown[], Result = unknown>
  extends StateLifecycle<State, AggregateContext> {
  init(ctx: AggregateContext): State;
  add(state: State, ...args: Args): void;
  /** Undoes an earlier `add` of the same arguments. Without it the engine merges or recounts. */
  remove?(state: State, ...args: Args): void;
  /** Adds the rows of `later`, which came after those of `state`. It neither changes nor keeps `later`. */
  merge?(state: State, later: State): void;
  /** Must not change the state, nor return a part of it that changes later. */
  result(state: State): Result;
  readonly cells?: NoInfer<Cells<State, Args>>;
}

export interface AggregateExample {
  /** The arguments of each row, in order. */
  readonly rows: readonly (readonly unknown[])[];
  readonly result: unknown;
}

export interface AggregateOptions<P extends Params, R extends Computed<ResultSpec>, State>
  extends FunctionOptions<P>,
    Partial<Accumulator<State, ArgsOf<P>, ResultOf<R>>> {
  readonly returns?: R;
  /** True to ignore expiry, and cover every row ever added. */
  readonly forever?: boolean;
  readonly examples?: readonly AggregateExample[];
  readonly setup?: Setup<AggregateContext, Accumulator<unknown, never>>;
}

export interface Aggregate extends DefinedFunction<'aggregate'> {
  readonly returns: Computed<Type>;
  readonly forever: boolean;
  readonly examples: readonly AggregateExample[];
  readonly callbacks: Partial<Accumulator>;
  readonly setup: Setup<AggregateContext, Accumulator> | undefined;
}

export const ACCUMULATOR_CALLBACKS = ['init', 'add', 'result'] as const;

/** A function that gives one value for a group of rows. It works in every window. */
export function aggregate<const P extends Params, const R extends Computed<ResultSpec>, State extends object>(
  options: AggregateOptions<P, R, State>,
): Aggregate {
  return define('aggregate', options, () => {
    requireCallbacks(options, ACCUMULATOR_CALLBACKS);
    return {
      ...callableOf(options),
      returns: resultOf(options),
      forever: options.forever ?? false,
      examples: checkedExamples(options, 'rows'),
      callbacks: options as Partial<Accumulator>,
      setup: options.setup as Aggregate['setup'],
    };
  });
}

/** Infers the state's type for callbacks that an aggregate's `setup` returns. */
export function accumulator<State extends object, Args extends unknown[], Result>(
  callbacks: Accumulator<State, Args, Result>,
): Accumulator<State, Args, Result> {
  return callbacks;
}
