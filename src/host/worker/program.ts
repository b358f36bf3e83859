import type { Catalog } from '../../catalog/catalog.js';
import type { App } from '../../engine/api.js';
import type { ConnectionControl, ConnectionHost } from '../../engine/connections/api.js';
import type { Activity } from '../../runtime/activity.js';
import type { Clock } from '../../runtime/time/clock.js';
import type { Logger } from '../../sdk/index.js';
import type { Deployment, Meter, ReplaceOptions, StateChange, Status } from '../api.js';
import type { Address } from '../store/entries.js';
import type { Raised } from './error-inbox.js';

/** A deployment with its functions loaded. */
export interface Loaded {
  readonly deployment: Deployment;
  readonly catalog: Catalog;
  readonly discardState?: ReplaceOptions['discardState'];
}

export interface Surroundings {
  readonly name: string;
  readonly clock: Clock;
  readonly logger: Logger;
  readonly activity: Activity;
  readonly connectionHost: ConnectionHost;
  report(record: Raised): void;
}

/** The way into one stream, for one version of the program. */
export interface Inlet {
  /** True if a fraction may have more digits than a double holds. */
  readonly exactFractions: boolean;
  /** Turns parsed JSON into what `send` takes, or throws. */
  read(value: unknown): unknown;
  /** A short cut from a body to what `read` would give for each of its values. Undefined where there is none. */
  readUsual?(body: Uint8Array): unknown[] | undefined;
  send(event: unknown): void;
  /** What `read` gave, as an error record's input. */
  show(event: unknown): unknown;
  /** False for what is left of an event after some of its attributes were no longer needed. */
  isWhole(value: unknown): boolean;
}

export interface Handover {
  dryRun(): readonly StateChange[];
  /** If it throws, nothing has changed. */
  takeOver(): readonly StateChange[];
  connected(): Promise<void>;
  cancel(): void;
}

export type Count = Omit<Meter, 'rate'>;
export type Counts = Record<'streams' | 'queries' | 'functions' | 'stages', readonly Count[]>;

/** What the host needs of an app or a pipeline. Given the same calls at the same times, it reaches the same state. */
export interface Program {
  readonly connections: ConnectionControl;
  /** For a program whose tables can be in stores. */
  readonly stores?: App['journal'];
  /** Opens the sinks, but not the sources. */
  start(): Promise<void>;
  /** Throws a `HostError` if there is no such stream. */
  inlet(stream: string): Inlet;
  /** As `inlet`, for an error record: it leads only to what failed. Throws a `HostError` if there is no such way. */
  inletAgain(stream: string, address: Address | undefined): Inlet;
  /** Why it takes no events for now, if it does not. */
  readonly refusal?: string | undefined;
  /** Whether an on-demand query changes anything. Throws if it does not compile. */
  writes(query: string): boolean;
  /** The rows as JSON. */
  query(text: string): string;
  /** Gives each event of a stream as JSON. Returns a function that ends this. */
  tap(stream: string, listener: (json: string) => void): () => void;
  prepare(next: Loaded, dryRun?: boolean): Promise<Handover>;
  /** Resolves when the sinks can take more. */
  drain(): Promise<void>;

  snapshot(): Uint8Array;
  describe(): Pick<Status, 'schemas' | 'calls'>;
  counts(): Counts;
  stop(): Promise<void>;
}

export async function compileProgram(loaded: Loaded, around: Surroundings, state?: Uint8Array): Promise<Program> {
  if (loaded.deployment.language === 'pipeline')
    return (await import('./pipeline-program.js')).PipelineProgram.compile(loaded, around, state);
  return (await import('./app-program.js')).AppProgram.compile(loaded, around, state);
}
