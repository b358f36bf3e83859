import type { ConnectionStatus } from '../engine/connections/api.js';
import type { Diagnostic, Position } from '../plan/diagnostic.js';
import type { Field, LogLevel } from '../sdk/index.js';

export type Language = 'siddhiql' | 'streamsql' | 'pipeline';

/** One version of an app. The host keeps it in its folder, which is the truth about which version runs. */
export interface Deployment {
  readonly text: string;
  /** The default is StreamSQL if the text starts with CREATE, and otherwise SiddhiQL. */
  readonly language?: Language;
  /** Values for `${NAME}`, or a pipeline's parameters. These are stored, so secrets belong in the environment. */
  readonly variables?: Readonly<Record<string, string>>;

  /** Bundle files; later ones hide earlier ones. The host copies them, so they may change or go afterwards. */
  readonly bundles?: readonly string[];
  /** The caller's own notes on this version, such as its number. They are stored with it, in one atomic step. */
  readonly labels?: Readonly<Record<string, unknown>>;
}

export interface Limits {
  /** The most memory that the app's process may hold, in bytes. */
  readonly memory: number;
  /** For how many milliseconds the app may be stuck in one piece of work. */
  readonly stall: number;
  /** A checkpoint is taken when the log has grown by this many bytes… */
  readonly checkpointBytes: number;
  /** …or has grown at all, this many milliseconds after the last one. */
  readonly checkpointInterval: number;
  /** Bytes of requests that may wait for the app. More are refused as `busy`. */
  readonly backlog: number;
  /** How many of the newest idempotency keys are remembered. */
  readonly keys: number;
  /** Once error records take this many bytes, events are refused as `storage`. No record is ever dropped. */
  readonly errorBytes: number;
}

export interface HostOptions {
  /** What messages call the app. */
  readonly name: string;
  /** The host's own folder. It is made if need be. */
  readonly folder: string;
  /** Where the app's relative paths start. The default is the current folder. */
  readonly cwd?: string;
  /** The environment of the app's process. The default is this one's. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  readonly limits?: Partial<Limits>;
  /** Gets the host's messages, the app's, and all that its functions print. */
  readonly log: (level: LogLevel, message: string) => void;
}

export type HostErrorCode =
  /** The app, a query or a function does not compile. */
  | 'compile'
  /** A request that cannot be read, a bad event, or a query that failed. Nothing of it was applied. */
  | 'invalid'
  /** There is no such stream or error record. */
  | 'not-found'
  /** The state does not fit the new version. The old one runs on. */
  | 'refused'
  /** The app or its sinks are behind. Nothing was applied: try again shortly. */
  | 'busy'
  /** The app is not running, or ended during the request, which may or may not have been stored. */
  | 'unavailable'
  /** The disk is full or failed, or error records have reached their limit. Nothing was applied. */
  | 'storage'
  /** The folder cannot be read back. */
  | 'damaged';

export interface HostErrorDetails {
  readonly diagnostics?: readonly (Diagnostic & Position)[];
  readonly report?: ReplaceReport;
}

/** All that a host rejects with. The message is ready to show. */
export class HostError extends Error {
  override readonly name = 'HostError';

  constructor(
    readonly code: HostErrorCode,
    message: string,
    readonly details: HostErrorDetails = {},
  ) {
    super(message);
  }
}

export interface SendOptions {
  /** A second request with the same key is acknowledged, but not applied again. */
  readonly key?: string | undefined;
}

export interface Receipt {
  readonly accepted: number;
  /** True if the key had been seen before. */
  readonly duplicate: boolean;
}

export interface Subscriber {
  /** Each event is one line of JSON. No more come until a returned promise settles; meanwhile a bounded number wait. */
  events(events: readonly string[]): void | Promise<void>;
  /** Says how many events were left out because the subscriber was behind. */
  missed(count: number): void;
  /** The app was stopped, or no longer has the stream. A restart or a replacement does not end a subscription. */
  ended(reason: string): void;
}

export interface ReplaceOptions {
  readonly dryRun?: boolean | undefined;
  /** State to start afresh and not refuse: ids as a report gives them, or true for all that no longer fits. */
  readonly discardState?: readonly string[] | boolean | undefined;
}

export interface StateChange {
  /** Such as `query totals` or `table Positions`. */
  readonly id: string;
  readonly outcome: 'kept' | 'rebuilt' | 'migrated' | 'new' | 'dropped' | 'refused';
  readonly reason?: string | undefined;
}

export interface ReplaceReport {
  readonly changes: readonly StateChange[];
  /** For how many milliseconds events waited. It is 0 for a dry run. */
  readonly pause: number;
}

export interface StoredError {
  /** Rises with each record, and is never used twice. */
  readonly id: number;
  readonly time: number;
  readonly message: string;
  readonly stream?: string | undefined;
  readonly query?: string | undefined;
  readonly function?: string | undefined;
  readonly stage?: string | undefined;
  readonly place?: Position | undefined;
  /** The event as JSON text, so that longs stay exact. Without it, the record cannot be sent again. */
  readonly input?: string | undefined;
  /** Why it cannot be sent again at present, if it cannot. */
  readonly obstacle?: string | undefined;
}

export interface ErrorPage {
  /** Oldest first. */
  readonly records: readonly StoredError[];
  /** How many are kept. */
  readonly total: number;
}

/** Counts start when the app's process does. A rate is for each second, over the last few. */
export interface Meter {
  readonly name: string;
  readonly count: number;
  readonly rate: number;
  readonly errors: number;
  /** What a query or stage passed on. */
  readonly emitted?: number;
  /** The time spent in a function, estimated from a sample of its calls. */
  readonly seconds?: number;
}

export interface StreamSchema {
  readonly name: string;
  readonly kind: 'stream' | 'table' | 'window';
  readonly fields: readonly Field[];
}

export type AppState = 'starting' | 'running' | 'restarting' | 'failed' | 'stopped';

export interface Status {
  readonly state: AppState;
  /** Why the app is not running, or why it refuses events. */
  readonly problem: string | undefined;
  /** Of the app's process. */
  readonly pid: number | undefined;
  readonly restarts: number;
  readonly lastRestart: { readonly time: number; readonly reason: string } | undefined;
  readonly schemas: readonly StreamSchema[];
  /** The functions that the app calls, by name. */
  readonly calls: readonly string[];
  readonly streams: readonly Meter[];
  readonly queries: readonly Meter[];
  readonly functions: readonly Meter[];
  readonly stages: readonly Meter[];
  /** Its sources and sinks. */
  readonly connections: readonly ConnectionStatus[];
  /** Requests that wait for the app, their bytes, and the age of the oldest in milliseconds. */
  readonly lag: { readonly requests: number; readonly bytes: number; readonly milliseconds: number };
  readonly errorRecords: number;
  /** Bytes: of the app's process, of its state at the last checkpoint, and of the log since then. */
  readonly memoryBytes: number;
  readonly stateBytes: number;
  readonly logBytes: number;
  readonly lastCheckpoint: number | undefined;
}

/** One app or pipeline, in a process and a folder of its own. `createHost` and `openHost` make one. */
export interface AppHost {
  /** The version that runs. Its `bundles` are the host's own copies. */
  readonly deployment: Deployment;
  /**
   * Takes a JSON array or JSON lines, all or nothing, and resolves once they are on disk and have been processed.
   * A pipeline takes records under any stream name.
   */
  send(stream: string, body: Uint8Array, options?: SendOptions): Promise<Receipt>;
  /** Runs an on-demand query, and gives a JSON array of objects as text. A write is on disk by then. */
  query(text: string): Promise<string>;
  /** Follows a stream, or a pipeline's stage. Resolves to a function that ends the subscription. */
  subscribe(stream: string, subscriber: Subscriber): Promise<() => void>;
  /** Hands over to a new version between two events. On rejection the old one runs on. It also revives a failed app. */
  replace(next: Deployment, options?: ReplaceOptions): Promise<ReplaceReport>;
  errors(page?: { readonly after?: number | undefined; readonly limit?: number | undefined }): Promise<ErrorPage>;
  /** Sends each record's event to what failed on it, and forgets the record. Without ids, all that can be sent. */
  resendErrors(ids?: readonly number[]): Promise<number>;
  discardErrors(ids?: readonly number[]): Promise<number>;
  /** Never waits for the app: the figures are at most a second old while it runs. */
  status(): Status;
  /** As `status`, with the figures of this moment if the app answers within a second. */
  freshStatus(): Promise<Status>;
  checkpoint(): Promise<void>;
  /** Finishes what was taken in, writes a checkpoint and ends the process. */
  stop(): Promise<void>;
  /** Stops the app and deletes its folder. */
  remove(): Promise<void>;
}
