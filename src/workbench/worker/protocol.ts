import type { WorkbenchErrorCode } from '../errors.js';
import type { TASKS } from './tasks.js';

export type TaskName = keyof typeof TASKS;
export type RequestOf<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type ReplyOf<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;

/** Where a server runs SQL, when that is not in the project. No path leads out of `tables`. */
export interface SqlHome {
  readonly warehouse: string;
  readonly tables: string;
}

/** The first message to a worker. With `failure` it does not try to load the project's functions. */
export interface Opening {
  readonly hidden: readonly string[];
  readonly sqlHome: SqlHome | undefined;
  readonly failure: string | undefined;
}

export interface Order {
  readonly task: TaskName;
  readonly request: unknown;
}

/** A worker sends one when it has started, and one for each message. */
export type Answer = { readonly isSpoiled?: boolean } & (
  | { readonly reply: unknown }
  | { readonly message: string; readonly code: WorkbenchErrorCode }
);
