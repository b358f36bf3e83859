import type { FunctionInfo } from '../catalog/describe.js';
import type { HostErrorCode, Language, Receipt, StateChange, Status, StoredError } from '../host/api.js';
import type { Diagnostic, Position } from '../plan/diagnostic.js';

/* The HTTP API, as types alone, so that a browser's code can import them. Times are epoch milliseconds. */

export type { AppState, Meter, StreamSchema } from '../host/api.js';
export type { Language, Receipt, StateChange, Status };

/** What a token may do. `deploy` runs code, so it includes the other two. */
export type Scope = 'send' | 'read' | 'deploy';

export type ErrorCode =
  | HostErrorCode
  /** No token, or one that the server does not know. */
  | 'unauthorized'
  /** The token lacks the scope, or the Host or Origin is not the server's. */
  | 'forbidden'
  /** The change clashes with what is there, such as a file that changed meanwhile. */
  | 'conflict'
  | 'too-large'
  | 'internal';

/** The one shape of every reply with a status from 400. */
export interface ErrorReply {
  readonly error: {
    readonly code: ErrorCode;
    /** Ready to show in a fixed-width font. For `compile` it has the code frames. */
    readonly message: string;
    /** Their spans are offsets into the text that was sent. */
    readonly diagnostics?: readonly (Diagnostic & Position)[];
    /** For `refused`: what would have become of each piece of state. */
    readonly changes?: readonly StateChange[];
  };
}

export interface ServerInfo {
  readonly version: string;
  readonly startedAt: number;
  /** Those of the token that asked. */
  readonly scopes: readonly Scope[];
  /** Whether SQL can be asked to run in the project. */
  readonly projectSql: boolean;
}

export interface Version {
  /** Counts from 1. A rollback is a new version, with an old one's contents. */
  readonly version: number;
  readonly deployedAt: number;
  readonly rollbackOf?: number | undefined;
}

export interface AppVersion extends Version {
  readonly language: Language;
}

/** An app or a pipeline. */
export interface AppInfo extends AppVersion {
  readonly name: string;
  readonly status: Status;
}

export interface ChangeOptions {
  /** Says what would happen, and changes nothing. A refusal is a 409 all the same. */
  readonly dryRun?: boolean;
  /** State to start afresh and not refuse: ids as `changes` gives them, or `all`. Repeat it in the URL for several. */
  readonly discardState?: readonly string[];
}

/** The JSON form of an app. As text/plain, the body is `text` alone. */
export interface AppRequest {
  readonly text: string;
  /** The default goes by the text. */
  readonly language?: Language;
  /** Values for `${NAME}`. They are stored, so secrets belong in the server's environment. */
  readonly variables?: Readonly<Record<string, string>>;
  /** Bundles, in base64, to deploy in the same step. So a function and its callers can change together. */
  readonly bundles?: readonly { readonly name: string; readonly contents: string }[];
}

export interface AppChange {
  readonly name: string;
  readonly version: number;
  readonly outcome: 'created' | 'replaced' | 'unchanged';
  readonly dryRun: boolean;
  readonly changes: readonly StateChange[];
  /** For how many milliseconds events waited. */
  readonly pause: number;
  /** The bundles that came with it and had changed, and the other apps that changed over to them. */
  readonly bundles: readonly { readonly name: string; readonly version: number }[];
  readonly apps: BundleChange['apps'];
}

export interface BundleInfo extends Version {
  readonly name: string;
  /** `plugins` if this version was dropped into that folder, and `project` if the server packed it as it started. */
  readonly source: 'upload' | 'plugins' | 'project';
  readonly bytes: number;
  readonly sha256: string;
  readonly functions: readonly Pick<FunctionInfo, 'name' | 'kind' | 'signature' | 'description'>[];
}

export interface BundleChange {
  readonly name: string;
  readonly version: number;
  readonly outcome: 'created' | 'replaced' | 'unchanged' | 'removed';
  readonly dryRun: boolean;
  readonly functions: readonly string[];
  /** The apps that call its functions. All of them changed over, or none did. */
  readonly apps: readonly Pick<AppChange, 'name' | 'changes' | 'pause'>[];
}

/** One overload. Its examples are written out, as in `fee(100, 50) → 5`. */
export interface FunctionEntry extends Omit<FunctionInfo, 'examples'> {
  readonly examples: readonly string[];
  /** The deployed bundle that it comes from. */
  readonly bundle?: string | undefined;
}

export interface ErrorRecords {
  /** Oldest first. `input` is JSON text, so that longs stay exact. */
  readonly records: readonly StoredError[];
  readonly total: number;
}

/**
 * The server-sent events of a tail, by their `event:` field. An event of the stream has none, so it is a `message`.
 * A comment line comes first, once the tail is in place.
 */
export interface TailEvents {
  readonly message: Record<string, unknown>;
  /** So many events were left out here, by `sample` or because the reader was behind. */
  readonly missed: { readonly count: number };
  readonly end: { readonly reason: string };
}

export interface Column {
  readonly name: string;
  readonly type: string;
}

export interface TableInfo {
  readonly name: string;
  readonly columns: readonly Column[];
}

/** The JSON form of a SQL request. As text/plain, the body is `sql` alone. To cancel it, close the request. */
export interface SqlRequest {
  readonly sql: string;
  /** The values of the `?` marks. */
  readonly parameters?: readonly unknown[];
}

/**
 * With `Accept: application/x-ndjson`, SQL answers with a frame on each line. A statement gives a `message`, or
 * `columns` and then any number of `rows`. The last frame is `done` or `error`. A long is a JSON number with all its digits.
 */
export type SqlFrame =
  | { readonly columns: readonly Column[] }
  | { readonly rows: readonly (readonly unknown[])[] }
  | { readonly message: string }
  | { readonly done: { readonly rows: number; readonly truncated: boolean; readonly milliseconds: number } }
  | ErrorReply;

type Rows = readonly Record<string, unknown>[];
type Ids = { readonly ids?: readonly number[] };
/**
 * With `project`, SQL has the functions, files and warehouse that `millrace sql` has there. That needs `deploy`.
 * It counts only under `millrace studio` and `serve --project-sql`.
 */
type InProject = { readonly project?: boolean };
type Count = { readonly count: number };
type Rollback = ChangeOptions & { /** The default is the one before the current. */ readonly version?: number };

/** Each route's URL query, body and reply. A `string` is text/plain, and a `Uint8Array` is sent as it is. */
export interface Routes {
  'GET /api/server': { reply: ServerInfo };
  'GET /api/apps': { reply: readonly AppInfo[] };
  'PUT /api/apps/:name': {
    query: ChangeOptions & { readonly language?: Language };
    body: string | AppRequest;
    reply: AppChange;
  };
  'GET /api/apps/:name': { query: { readonly version?: number }; reply: string };
  'DELETE /api/apps/:name': { reply: { readonly name: string } };
  'GET /api/apps/:name/status': { reply: AppInfo };
  /** Newest first. */
  'GET /api/apps/:name/versions': { reply: readonly AppVersion[] };
  'POST /api/apps/:name/rollback': { query: Rollback; reply: AppChange };
  'POST /api/apps/:name/checkpoint': { reply: AppInfo };
  /** A JSON array or JSON lines. An `Idempotency-Key` header makes a retry safe. */
  'POST /api/apps/:name/streams/:stream': { body: Rows | string; reply: Receipt };
  /** A stream, or a pipeline's stage. `sample` is the most events to send each second. */
  'GET /api/apps/:name/streams/:stream': { query: { readonly sample?: number }; reply: TailEvents };
  'POST /api/apps/:name/query': { body: string; reply: Rows };
  'GET /api/apps/:name/errors': { query: { readonly after?: number; readonly limit?: number }; reply: ErrorRecords };
  /** Without ids, all. */
  'POST /api/apps/:name/errors/resend': { body: Ids; reply: Count };
  'POST /api/apps/:name/errors/discard': { body: Ids; reply: Count };
  'GET /api/bundles': { reply: readonly BundleInfo[] };
  'PUT /api/bundles/:name': { query: ChangeOptions; body: Uint8Array; reply: BundleChange };
  'GET /api/bundles/:name': { reply: BundleInfo };
  'DELETE /api/bundles/:name': { query: ChangeOptions; reply: BundleChange };
  /** Newest first. */
  'GET /api/bundles/:name/versions': { reply: readonly BundleInfo[] };
  'POST /api/bundles/:name/rollback': { query: Rollback; reply: BundleChange };
  'GET /api/functions': { query: { readonly language?: 'siddhiql' | 'sql' | 'el' }; reply: readonly FunctionEntry[] };
  /** The rows of the last statement, as objects or CSV, or else `SqlFrame`s. `limit` is the most rows of each statement. */
  'POST /api/sql': {
    query: InProject & { readonly limit?: number; readonly spreadsheet?: boolean };
    body: string | SqlRequest;
    reply: Rows;
  };
  'GET /api/tables': { query: InProject; reply: readonly TableInfo[] };
}
