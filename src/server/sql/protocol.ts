import type { LogLevel } from '../../sdk/index.js';
import type { Draft } from '../../workbench/api.js';
import type { ErrorReply, Scope } from '../api.js';
import type { DataFolder } from '../folder/data-folder.js';

/** A reply that is shorter than this many characters is sent whole, so its status can still tell of a failure. */
export const PIECE = 2 ** 18;

/** What a SQL process is started with. It serves one set of bundles all its life. */
export interface Setup {
  readonly folder: DataFolder;
  readonly bundles: readonly string[];
  /** For Studio's console: a project whose functions, files and warehouse take the place of the server's. */
  readonly project: string | undefined;
  /** The limit of its heap, in bytes. */
  readonly heap: number;
}

export interface SqlJob {
  readonly kind: 'sql';
  readonly sql: string;
  readonly parameters: readonly unknown[];
  readonly scopes: readonly Scope[];
  /** `SqlFrame`s, in place of an array of objects. */
  readonly framed: boolean;
  /** The rows of the last statement as CSV, in place of either. */
  readonly csv: { readonly spreadsheet: boolean } | undefined;
  readonly limit: number | undefined;
}

export type Job =
  | SqlJob
  | { readonly kind: 'load' }
  /** The reply is a bundle, in base64. */
  | { readonly kind: 'pack'; readonly project: string; readonly functions: readonly string[] }
  | { readonly kind: 'tables' }
  | { readonly kind: 'diagram'; readonly draft: Draft }
  | { readonly kind: 'functions'; readonly language: 'siddhiql' | 'sql' | 'el' };

/** After a piece of the reply that is not the last, the process waits for `more`. */
export type Order = Job | { readonly kind: 'more' };

export type Answer =
  | { readonly kind: 'piece'; readonly text: string; readonly isLast: boolean }
  | { readonly kind: 'failure'; readonly failure: ErrorReply['error'] };

export type Report = Answer | { readonly kind: 'log'; readonly level: LogLevel; readonly message: string };
