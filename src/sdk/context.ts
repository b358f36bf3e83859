import type { Field, Type } from './types.js';

export interface IndexedField extends Field {
  readonly index: number;
}

/** What is known of one argument before any row has come. */
export interface Argument {
  /** The parameter that it fills. */
  readonly name: string;
  /** Its type as the query wrote it, before any widening. A bare `null` has the type `any`. */
  readonly type: Type;
  readonly constant: boolean;
  /** Its value if it is constant. */
  readonly value: unknown;
  /** The input field, if the argument is nothing but that field's name. */
  readonly field: IndexedField | undefined;
}

/** One place where a query calls a function. */
export interface CallSite {
  /** The name that the query used, which may be an alias. */
  readonly name: string;
  /** The arguments that the query wrote, in order. */
  readonly args: readonly Argument[];
  /** The values of the constant arguments, by parameter name. */
  readonly constants: Readonly<Record<string, unknown>>;
  /** The text given with the alias that the query used. */
  readonly parameter: string | undefined;
  /** The fields of the rows that the call sees. */
  readonly inputs: readonly IndexedField[];
}

export type LogLevel = 'debug' | 'info' | 'warn' | 'error';
export type Logger = Readonly<Record<LogLevel, (message: string) => void>>;

/** Files that travel with a function, named relative to its project or bundle. */
export interface Resources {
  bytes(name: string): Uint8Array;
  text(name: string): string;
  /** The rows of a table that SQL's `ADD TABLE` made a resource. Await it in `setup`. */
  table(name: string): Promise<Record<string, unknown>[]>;
}

/** What `setup` and `init` get. */
export interface Context extends CallSite {
  /** The fields that the call fills: its own columns, or the selected column that it stands in. */
  readonly outputs: readonly IndexedField[];
  readonly resources: Resources;
  readonly log: Logger;
  /** The clock that the caller gave, or else the wall clock. Playback does not move it. */
  readonly clock: { now(): number };
  /**
   * For `setup`: the one plain object that all calls of an app get for this name, and that its snapshots save.
   * `shape`, such as "3 features", must be the same in each call and in a restored snapshot.
   */
  shared<State extends object>(name: string, shape: string, make: () => State): State;
}

/** A fixed value, or one worked out for each call site when the query is compiled. */
export type Computed<T> = T | ((site: CallSite) => T);

/** Runs once for each call site, before the first row. It may return callbacks to use there in place of the usual. */
// biome-ignore lint/suspicious/noConfusingVoidType: a setup that only checks or logs has no return statement.
export type Setup<SiteContext, Callbacks> = (ctx: SiteContext) => Callbacks | void | Promise<Callbacks | void>;

/** How a state ends, and how it gets into a snapshot if it is more than plain data. */
export interface StateLifecycle<State, SiteContext = Context> {
  /** Runs exactly once for each state, when the engine is done with it. */
  release?(state: State): void;
  /** Turns the state into plain data, Map, Set, typed arrays or `Multiset`, without changing it. */
  save?(state: State): unknown;
  load?(saved: never, ctx: SiteContext): State;
  /** Numbers the form of the state, for a later version's `migrate`. The default is 1. */
  readonly stateVersion?: number;
  /**
   * Takes over a state that other code made, where it cannot be rebuilt from rows. It gets a copy of what that code
   * saved, and returns what this code's `save` would: without `save`, the state itself.
   */
  migrate?(saved: never, fromVersion: number): unknown;
}
