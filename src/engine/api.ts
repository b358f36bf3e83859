import type { Catalog } from '../catalog/catalog.js';
import type { Tap, TimeUse } from '../codegen/build.js';
import type { AppPlan } from '../plan/app.js';
import type { Activity } from '../runtime/activity.js';
import type { Metrics } from '../runtime/counters.js';
import type { ErrorRecord } from '../runtime/errors/error-record.js';
import type { StoreJournal } from '../runtime/external/journal.js';
import type { StateChange } from '../runtime/state/changes.js';
import type { Clock } from '../runtime/time/clock.js';
import type { CallSite, Definition, Field, Logger } from '../sdk/index.js';
import type { ConnectionControl, ConnectionHost } from './connections/api.js';
import type { Recipient } from './recipients.js';

/** An event or a row, by attribute name. */
export type Event = Record<string, unknown>;
export type Listener = (event: Event, time: number) => void;

export interface CompileOptions {
  /** The default is StreamSQL if `file` ends in `.ssql` or the text starts with CREATE, and otherwise SiddhiQL. */
  readonly language?: 'siddhiql' | 'streamsql';
  /** Definitions for this app alone. They hide any others of the same name. */
  readonly functions?: readonly Definition[];
  /** A project's functions. The default holds the built-in ones. */
  readonly catalog?: Catalog;
  /** The default is the wall clock. */
  readonly clock?: Clock;
  /** A snapshot to go on from. */
  readonly restore?: Uint8Array;
  /** Saved state to leave behind: ids as a `SnapshotError` gives them, or true for all that no longer fits. */
  readonly discardState?: readonly string[] | boolean;
  /** Windows keep all their rows and columns, so that a changed query's state can be rebuilt from them. */
  readonly keepRows?: boolean;
  /** For a server that sends the events of error records again, through `app.recipients`. */
  readonly resends?: boolean;
  /** Counts events and calls, for `app.metrics()`. */
  readonly metrics?: boolean;
  /** With `metrics`: where to note the function that is running, for a supervisor on another thread. */
  readonly activity?: Activity;
  /** For a preview: sees each query's rows, even those for a table or an inner stream. It must not throw. */
  readonly tap?: Tap;
  /** What messages call the app's text. */
  readonly file?: string;
  /** Values for `${NAME}` in the text. The environment supplies any others. */
  readonly variables?: Readonly<Record<string, string>>;
  /** Streams and tables whose own `@source`, `@sink` or `@store` the caller stands in for; true for all. */
  readonly replace?: {
    readonly sources?: readonly string[] | true;
    readonly sinks?: readonly string[] | true;
    readonly stores?: readonly string[] | true;
  };
  /** For a server that logs what sources deliver. It then starts them, and feeds the app, by `app.connections`. */
  readonly connectionHost?: ConnectionHost;
  /** The default writes all but `debug` to standard error. */
  readonly logger?: Logger;
}

/** What is left out stays as it was, but for `discardState`. */
export type ReplaceOptions = Pick<
  CompileOptions,
  'language' | 'functions' | 'catalog' | 'discardState' | 'file' | 'variables' | 'replace'
> & {
  /** The new version is only tried: it cannot take over, and no store is opened or created for it. */
  readonly dryRun?: boolean;
};

/** A new version of an app, compiled and set up while the old one runs. Take over with it, or cancel it. */
export interface Replacement {
  readonly plan: AppPlan;
  /** What `takeOver` would do now, refusals included. The running app is not touched. */
  dryRun(): StateChange[];
  /**
   * Puts the new version in place, between two events. If it throws, as with a `SnapshotError` whose `changes` hold
   * the refusals, the old version runs on untouched. Listeners, error handlers and inputs stay valid.
   */
  takeOver(): StateChange[];
  /** After `takeOver`: resolves once changed sources and sinks have been opened. */
  connected(): Promise<void>;
  /** Releases a version that has not taken over. After `takeOver` it does nothing. */
  cancel(): void;
}

export interface Input {
  /** Sends one event. Missing attributes are null. Listeners have run on return. */
  send(event: object, timestamp?: number): void;
  /** As `send`, with the attributes' values in the order of the schema. */
  sendValues(values: readonly unknown[], timestamp?: number): void;
  /** Sends the events as one chunk: an aggregating query gives one row for each group of a chunk. */
  sendBatch(events: readonly object[], timestamp?: number): void;
}

export interface App {
  readonly plan: AppPlan;
  /** The generated JavaScript, for reading. */
  readonly code: string;
  readonly timeUses: readonly TimeUse[];
  /** For a program that logs its input and replays it after a crash: keeps a `@store` from being written twice. */
  readonly journal: Pick<StoreJournal, 'mark' | 'replayFrom' | 'endReplay' | 'at' | 'release' | 'aside' | 'onOutage'>;
  /** The calls that hold state in common by name, such as a model that one trains and another applies. */
  readonly sharingCalls: ReadonlySet<CallSite>;
  /** What became of each part of the snapshot that it was compiled with, if any. */
  readonly restored: readonly StateChange[];
  readonly connections: ConnectionControl;
  /** The attributes of a stream, table, named window or aggregation. */
  schema(name: string): Field[];
  /** Calls the listener with each event of a stream or named window. Returns a function that removes it. */
  on(stream: string, listener: Listener): () => void;
  /** Without a handler, error records are thrown from the call that caused them, once all queries have run. */
  onError(handler: (record: ErrorRecord) => void): () => void;
  start(): Promise<void>;
  /** The way into a stream, or into a table or named window. A table can be filled before `start`. */
  input(name: string): Input;
  /** With the option `resends`: each query, partition, aggregation and sink that reads a stream in this version. */
  recipients(stream: string): Recipient[];
  /** Runs an on-demand query against a table, named window or aggregation. */
  query(text: string): Event[];
  /** Says that a finite input has ended: batches, sessions, delays and rate limits give up what they hold. */
  flush(): void;
  /** Resolves when the sinks have caught up. */
  drain(): Promise<void>;
  /** Resolves when every `@source` has ended. */
  sourcesEnded(): Promise<void>;
  snapshot(): Uint8Array;
  /**
   * Compiles a new version, of new text, new functions or both. Rejects with a `CompileError`.
   * One with a new `@store` is tried before that is opened, so a refusal's `SnapshotError` comes from here already.
   */
  prepare(text: string, options?: ReplaceOptions): Promise<Replacement>;
  /** Prepares a new version and takes over with it, or with `dryRun` only says what that would do. */
  replace(text: string, options?: ReplaceOptions): Promise<StateChange[]>;
  /** Sizes of state, and with the option `metrics` the counts too. */
  metrics(): Metrics;
  /** Closes sources and sinks and releases all state. It emits nothing. */
  stop(): Promise<void>;
}
