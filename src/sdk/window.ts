import type { Computed, Context, Setup, StateLifecycle } from './context.js';
import {
  callableOf,
  checkedExamples,
  type DefinedFunction,
  define,
  type FunctionOptions,
  requireCallbacks,
} from './definition.js';
import type { ArgsOf, Params } from './params.js';
import type { Row, Timers } from './stream-processor.js';

/** A window that needs no callbacks, and that the compiler turns into specialised code. Times are milliseconds. */
export type Shape =
  /** The last `count` rows, those of the last `duration`, or both. `time` names a parameter to use as the clock. */
  | { readonly kind: 'slide'; readonly count?: number; readonly duration?: number; readonly time?: string }
  | { readonly kind: 'batch'; readonly count: number }
  /** Periods run from the first row, or from the epoch time `start`. */
  | { readonly kind: 'batch'; readonly duration: number; readonly start?: number };

/**
 * What a policy can do. A row is nowhere until the policy acts on it: it may put the row in its state for later,
 * or discard it by doing nothing. Where an action takes a `time`, the query sees the row stamped with it.
 */
export interface WindowContext<State = unknown> extends Timers {
  state: State;
  /** How many rows are in the window. */
  readonly size: number;
  readonly oldest: Row | undefined;
  readonly newest: Row | undefined;
  /** The rows in the window, oldest first. */
  rows(): Row[];
  /** The row enters the window, and the query sees it as current. */
  keep(row: Row, time?: number): void;
  /** The row leaves the window, and the query sees it as expired, by default at the present time. */
  expire(row: Row, time?: number): void;
  /** The row leaves the window and its aggregates, and the query is not shown it. Needs the order `'any'`. */
  drop(row: Row): void;
  /** Replaces the window's rows: the old expire at `time`, aggregates reset, the new enter, and the chunk ends. */
  flush(rows: readonly Row[], time?: number): void;
  /** The query sees the row as current, and counts it for ever. It is not in the window afterwards. */
  pass(row: Row, time?: number): void;
  /** The row waits in the window, where only joins and on-demand queries find it, until `pass`. Needs the order `'never'`. */
  hold(row: Row): void;
  /** The query sees the row as current, but does not count it. */
  announce(row: Row): void;
  /** Empties the query's aggregates. Rows still in the window no longer count. */
  reset(): void;
  /** Ends the output chunk. One also ends by itself, after each input chunk and each timer. */
  endChunk(): void;
  /** Overwrites an attribute of a row that is not in the window. The definition must say `edits: true`. */
  edit(row: Row, fieldIndex: number, value: unknown): void;
}

/** A compiled condition with aggregates of its own, which cover the rows that were added and not removed. */
export interface Condition {
  add(row: Row): void;
  /** Takes out the oldest row that was added. */
  remove(row: Row): void;
  /** Bare attributes are those of `row`; `first.x` and `last.x` are those of the other two. */
  test(row: Row, first: Row, last: Row): boolean;
  /** Releases the states of its aggregates. It is not used again. */
  release(): void;
}

export interface WindowSetupContext extends Context {
  /** Compiles a condition in the query's language, and gives a maker of fresh ones. Needs `compiles: true`. */
  compile(text: string): () => Condition;
}

export interface WindowPolicy<State = unknown, Args extends unknown[] = unknown[]>
  extends StateLifecycle<State, WindowSetupContext> {
  init?(ctx: WindowSetupContext): State;
  /** Gets each arriving row, with the values that the window's arguments have for it, null included. */
  onRow(ctx: WindowContext<State>, row: Row, ...args: Args): void;
  onChunkEnd?(ctx: WindowContext<State>): void;
  onTimer?(ctx: WindowContext<State>, due: number): void;
  /** Runs when a finite input ends: the place to flush what is still held back. */
  close?(ctx: WindowContext<State>): void;
}

/** What the compiler may assume of a policy. */
export interface WindowTraits {
  /**
   * How rows leave. `'fifo'`: oldest first. `'batch'`: oldest first and all at once, with a reset before the next
   * row enters. `'never'`: not at all. `'any'`, the default, promises nothing and makes some aggregates slower.
   */
  readonly order?: Computed<'fifo' | 'batch' | 'never' | 'any'>;
  /** True if the policy calls `edit`. */
  readonly edits?: Computed<boolean>;
  /** Parameters whose values are keys: rows that differ in one never affect each other, so a cluster may part them. */
  readonly keyedBy?: readonly string[];
  /** True if the state never refers to a row that is outside the window, so that a replacement need not search it. */
  readonly allInside?: boolean;
  /** True if the policy calls `compile`, so that any attribute may be read. */
  readonly compiles?: boolean;
  /** Where this gives a shape, the callbacks are not used. */
  readonly shape?: Computed<Shape | undefined>;
}

export interface WindowExample {
  /** The arguments for each row, constants included. Rows arrive a second apart. */
  readonly rows: readonly (readonly unknown[])[];
  /** The rows that have entered and not expired once the last has arrived, by their positions from 0. */
  readonly result: readonly number[];
}

export interface WindowOptions<P extends Params, State>
  extends FunctionOptions<P>,
    WindowTraits,
    Partial<WindowPolicy<State, ArgsOf<P>>> {
  readonly examples?: readonly WindowExample[];
  readonly setup?: Setup<WindowSetupContext, WindowPolicy<State, ArgsOf<P>>>;
}

export interface Window extends DefinedFunction<'window'>, Required<Omit<WindowTraits, 'shape'>> {
  readonly shape: Computed<Shape | undefined>;
  readonly examples: readonly WindowExample[];
  readonly callbacks: Partial<WindowPolicy>;
  readonly setup: Setup<WindowSetupContext, WindowPolicy> | undefined;
}

/** A policy that decides when rows enter, expire and flush. The engine stores the rows. */
export function window<const P extends Params, State = undefined>(options: WindowOptions<P, State>): Window {
  return define('window', options, () => {
    requireCallbacks(options, options.shape ? [] : ['onRow']);
    return {
      ...callableOf(options),
      order: options.order ?? 'any',
      edits: options.edits ?? false,
      keyedBy: options.keyedBy ?? [],
      allInside: options.allInside ?? false,
      compiles: options.compiles ?? false,
      shape: options.shape,
      examples: checkedExamples(options, 'rows'),
      callbacks: options as Partial<WindowPolicy>,
      setup: options.setup as Window['setup'],
    };
  });
}

/** The first time later than `time` that is a whole number of periods from `origin`, in either direction. */
export function boundaryAfter(time: number, origin: number, period: number): number {
  return origin + (Math.floor((time - origin) / period) + 1) * period;
}
