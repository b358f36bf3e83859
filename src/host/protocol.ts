import type { LogLevel } from '../sdk/index.js';
import type {
  Deployment,
  ErrorPage,
  HostErrorCode,
  HostErrorDetails,
  Limits,
  Receipt,
  ReplaceOptions,
  ReplaceReport,
  Status,
} from './api.js';
import type { Culprit } from './store/entries.js';

export interface WorkerSettings {
  readonly name: string;
  readonly folder: string;
  readonly limits: Limits;
  readonly supervisor: number;
  /** After a crash the worker notes each event before it runs, so that even an abort can be traced to one. */
  readonly careful: boolean;
}

export type Figures = Omit<Status, 'state' | 'pid' | 'restarts' | 'lastRestart' | 'lag'>;

/** What a supervisor can ask of its worker. One of the first four comes first. */
export interface Calls {
  check(deployment: Deployment): void;
  create(deployment: Deployment): Figures;
  recover(culprits: readonly Culprit[]): Figures;
  /** Gives what is stored to a new version, because the old one cannot start. */
  revive(deployment: Deployment, options: ReplaceOptions): [Figures, ReplaceReport];
  send(stream: string, body: Uint8Array, key: string | undefined): Receipt;
  query(text: string): string;
  watch(stream: string): void;
  unwatch(stream: string): void;
  replace(deployment: Deployment, options: ReplaceOptions): [Figures, ReplaceReport];
  errors(after: number, limit: number): ErrorPage;
  resend(ids: readonly number[] | undefined): number;
  discard(ids: readonly number[] | undefined): number;
  figures(): Figures;
  checkpoint(): void;
  stop(): void;
}

export interface Call {
  readonly id: number;
  readonly method: keyof Calls;
  readonly args: readonly unknown[];
}

export interface Failure {
  readonly code: HostErrorCode;
  readonly message: string;
  readonly details: HostErrorDetails;
}

export interface Reply {
  readonly id: number;
  readonly value?: unknown;
  readonly failure?: Failure;
}

/** What a worker says unasked. Calls and replies travel in arrays, and these alone. */
export type Notice =
  | { readonly kind: 'log'; readonly level: LogLevel; readonly message: string }
  | { readonly kind: 'deployment'; readonly deployment: Deployment }
  | { readonly kind: 'figures'; readonly figures: Figures }
  /** `lines` holds an event on each line, and `missed` counts those left out after them. */
  | { readonly kind: 'events'; readonly stream: string; readonly lines: string; readonly missed: number }
  | { readonly kind: 'gone'; readonly stream: string };
