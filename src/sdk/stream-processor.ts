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
import type { ArgsOf, Columns, Params, ValuesOf } from './params.js';
import type { Field } from './types.js';

/** An event that the engine stores. A state may hold on to it, and snapshots will save it. */
export interface Row {
  readonly time: number;
  /** True for an event that is leaving a window earlier in the query. */
  readonly expired: boolean;
}

/** The app's time, which in a replay or a test is not the wall clock's. */
export interface Timers {
  now(): number;
  /** Asks for one call of `onTimer` at this time. Asking twice for one time gives one call. */
  schedule(time: number): void;
}

export interface ProcessorContext<State = unknown, Values extends unknown[] = unknown[]> extends Timers {
  state: State;
  /** Passes a row on, now or later and any number of times, with these columns appended. Null makes a blank row. */
  emit(row: Row | null, ...values: Values): void;
}

export interface ProcessorCallbacks<
  State = unknown,
  Args extends unknown[] = unknown[],
  Values extends unknown[] = unknown[],
> extends StateLifecycle<State> {
  init?(ctx: Context): State;
  process(ctx: ProcessorContext<State, Values>, row: Row, ...args: Args): void;
  onTimer?(ctx: ProcessorContext<State, Values>, due: number): void;
  /** Runs after the rows that came together, such as a window's batch, and after each row that came alone. */
  onChunkEnd?(ctx: ProcessorContext<State, Values>): void;
  /** Runs when a finite input ends: the place to emit what is still held back. */
  close?(ctx: ProcessorContext<State, Values>): void;
}

export interface ProcessorExample {
  /** The arguments for each row, constants included. Rows arrive a second apart, and then the input ends. */
  readonly rows: readonly (readonly unknown[])[];
  /** All the rows that are emitted, each as its columns' values. */
  readonly result: readonly (readonly unknown[])[];
}

export interface StreamProcessorOptions<P extends Params, C extends Computed<Columns>, State>
  extends FunctionOptions<P>,
    Partial<ProcessorCallbacks<State, ArgsOf<P>, ValuesOf<C>>> {
  readonly columns?: C;
  readonly examples?: readonly ProcessorExample[];
  readonly setup?: Setup<Context, ProcessorCallbacks<State, ArgsOf<P>, ValuesOf<C>>>;
}

export interface StreamProcessor extends DefinedFunction<'streamProcessor'> {
  readonly columns: Computed<readonly Field[]>;
  readonly examples: readonly ProcessorExample[];
  readonly callbacks: Partial<ProcessorCallbacks>;
  readonly setup: Setup<Context, ProcessorCallbacks> | undefined;
}

/** A step with state and timers that may hold events back, drop them, repeat them or add columns. */
export function streamProcessor<const P extends Params, const C extends Computed<Columns>, State = undefined>(
  options: StreamProcessorOptions<P, C, State>,
): StreamProcessor {
  return define('streamProcessor', options, () => {
    requireCallbacks(options, ['process']);
    return {
      ...callableOf(options),
      columns: columnsOf(options),
      examples: checkedExamples(options, 'rows'),
      callbacks: options as Partial<ProcessorCallbacks>,
      setup: options.setup as StreamProcessor['setup'],
    };
  });
}
