import type { Computed, Context, Setup } from './context.js';
import {
  type Callback,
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

export interface ScalarExample {
  readonly args: readonly unknown[];
  readonly result: unknown;
}

export interface ScalarOptions<P extends Params, R extends Computed<ResultSpec>> extends FunctionOptions<P> {
  readonly returns?: R;
  /**
   * True if the call changes its first argument in place, which also makes it non-deterministic. It gets the row's own
   * copy: later columns of the selection see the change, and windows, tables and other readers do not.
   */
  readonly mutates?: boolean;
  readonly examples?: readonly ScalarExample[];
  readonly call?: NoInfer<(...args: ArgsOf<P>) => ResultOf<R>>;
  readonly setup?: NoInfer<Setup<Context, (...args: ArgsOf<P>) => ResultOf<R>>>;
}

export interface Scalar extends DefinedFunction<'scalar'> {
  readonly returns: Computed<Type>;
  readonly mutates: boolean;
  readonly examples: readonly ScalarExample[];
  readonly call: Callback | undefined;
  readonly setup: Setup<Context, Callback> | undefined;
}

/** A function that gives one value for each row. */
export function scalar<const P extends Params, const R extends Computed<ResultSpec>>(
  options: ScalarOptions<P, R>,
): Scalar {
  return define('scalar', options, () => {
    requireCallbacks(options, ['call']);
    return {
      ...callableOf(options.mutates ? { ...options, deterministic: false } : options),
      mutates: options.mutates ?? false,
      returns: resultOf(options),
      examples: checkedExamples(options, 'args'),
      call: options.call as Callback | undefined,
      setup: options.setup as Scalar['setup'],
    };
  });
}
