// What Studio's routes take and give. Types only, and no imports, so that the browser's code can share them.

/** Offsets into a text, in UTF-16 units; `end` is excluded. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Values that JSON cannot hold exactly (large longs, decimals, dates, bytes) come as text. */
export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

export interface Field {
  readonly name: string;
  readonly type: string;
}

export type Language = 'siddhiql' | 'streamsql' | 'sql' | 'pipeline' | 'function' | 'data' | 'text';

/** Text as it stands in the editor. The path, within the project, gives the language; no such file need exist. */
export interface Draft {
  readonly path: string;
  readonly text: string;
  /** Values for `${NAME}`, or a pipeline's parameters. */
  readonly variables?: Readonly<Record<string, string>>;
}

export interface Cursor extends Draft {
  readonly offset: number;
}

// Files

export interface FileEntry {
  /** With `/` between its parts. */
  readonly path: string;
  readonly language: Language;
  readonly bytes: number;
}

export interface ProjectListing {
  /** The folder's own name. */
  readonly name: string;
  readonly files: readonly FileEntry[];
  /** True if there are more files than are listed. */
  readonly truncated: boolean;
}

export interface FileContents {
  readonly path: string;
  readonly language: Language;
  readonly text: string;
  /** Names these contents. A save must give it back. */
  readonly version: string;
}

export interface SaveRequest {
  readonly path: string;
  readonly text: string;
  /** As it was read, or null to create the file. If the disk no longer agrees, the reply is 409 and nothing is written. */
  readonly version: string | null;
}

export interface Change {
  /** Files that were made, changed or removed. Empty in the first event, which says that the feed is live. */
  readonly paths: readonly string[];
  /** True if the catalog may differ now. */
  readonly functions: boolean;
}

export interface Example {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  /** Of its apps, pipelines and queries. */
  readonly languages: readonly Language[];
}

export interface CopiedExample {
  readonly files: readonly string[];
  /** The file to show first. */
  readonly open: string;
}

// Editing

export interface Problem {
  readonly severity: 'error' | 'warning';
  readonly code: string;
  readonly message: string;
  readonly hint?: string | undefined;
  readonly span: Span;
}

export interface Completion {
  readonly label: string;
  readonly kind: 'stream' | 'table' | 'field' | 'function' | 'window' | 'keyword' | 'stage' | 'setting' | 'value';
  /** A field's type, or a function's signature. */
  readonly detail?: string | undefined;
  readonly description?: string | undefined;
  /** What to insert, if not the label. `${1:name}` marks a place to fill in, as in the language server protocol. */
  readonly snippet?: string | undefined;
}

export interface Completions {
  /** The half-typed word, which a choice replaces. */
  readonly span: Span;
  /** The likeliest first. They are not narrowed to the word: the editor does that as it grows. */
  readonly items: readonly Completion[];
}

export interface Hover {
  readonly span: Span;
  /** Signatures or a definition, to show as code. */
  readonly code: string;
  /** Plain text. */
  readonly description: string;
}

// Diagrams

/**
 * Names a figure in a deployed app's status: the meter of that `name` in the list `of`. With `emitted` the edge carries
 * what the meter passed on, and with `errors` its error records.
 */
export interface Counter {
  readonly of: 'streams' | 'queries' | 'stages';
  readonly name: string;
  readonly figure: 'count' | 'emitted' | 'errors';
}

export interface DiagramNode {
  /** In a pipeline, the stage's name. In an app, `stream:Trades`, `query:1` and so on. */
  readonly id: string;
  readonly kind:
    | ('stream' | 'table' | 'window' | 'aggregation' | 'trigger' | 'query' | 'source' | 'sink')
    | ('origin' | 'stage' | 'destination');
  readonly label: string;
  /** One short line on what it does. */
  readonly summary: string;
  /** Absent for what the text only implies, such as a pipeline's standard output. */
  readonly span?: Span | undefined;
  readonly fields: readonly Field[];
  /** For a stream: true if no query feeds it, so that a preview or a client must. */
  readonly isInput?: boolean;
  readonly stage?: StageDetails;
}

export interface StageDetails {
  /** Such as `read` or `mask`. */
  readonly key: string;
  /** Its outputs; the main one is `''`. Every stage also has `errors`. */
  readonly lanes: readonly string[];
  /** The form that fits how it is written, and its value in that form. */
  readonly form: Control;
  readonly settings: Json;
  /** The values for `StageKinds.common`. */
  readonly common: Readonly<Record<string, Json>>;
}

export interface DiagramEdge {
  readonly id: string;
  readonly from: string;
  readonly to: string;
  /** The output of a stage that it leaves by. */
  readonly lane?: string;
  /** Absent where no events flow, as in a look-up, or where no meter tells them apart. */
  readonly counter?: Counter | undefined;
}

/** A pipeline has one as long as it is well-formed YAML. An app with errors has no nodes: keep showing the last ones. */
export interface Diagram {
  readonly nodes: readonly DiagramNode[];
  readonly edges: readonly DiagramEdge[];
  readonly problems: readonly Problem[];
}

/** How to ask for a value. Any single value may also be text with `${…}`. */
export type Control = { readonly description?: string | undefined; readonly default?: Json | undefined } & (
  | { readonly kind: 'text' | 'flag' }
  | { readonly kind: 'number'; readonly minimum: number; readonly maximum: number }
  | { readonly kind: 'choice'; readonly choices: readonly string[] }
  /** The value is an array. */
  | { readonly kind: 'list'; readonly item: Control }
  /** The value is an array of `[key, value]`, in order. */
  | { readonly kind: 'pairs'; readonly value: Control }
  /** The value is an object. Members that are absent, null, `''` or `[]` are not written. */
  | { readonly kind: 'group'; readonly members: readonly Member[] }
);

export interface Member {
  readonly name: string;
  readonly required: boolean;
  readonly control: Control;
}

export interface StageKinds {
  readonly kinds: readonly {
    readonly key: string;
    readonly role: 'origin' | 'stage' | 'destination';
    readonly description: string;
    readonly form: Control;
  }[];
  /** What every stage takes beside its own settings, but for `name` and `from`. */
  readonly common: readonly Member[];
}

export type PipelineEdit =
  /**
   * A stage goes in after `after` (or its `lane`), and takes over those who read that; a destination only joins them.
   * By default that is the end, before a last destination. An origin replaces the present one.
   */
  | {
      readonly kind: 'add';
      readonly key: string;
      readonly settings?: Json;
      readonly name?: string;
      readonly after?: string;
      readonly lane?: string;
    }
  | { readonly kind: 'connect' | 'disconnect'; readonly from: string; readonly lane?: string; readonly to: string }
  /** Values are whole, in the shape of the stage's `form`. Only what differs is rewritten. */
  | {
      readonly kind: 'configure';
      readonly stage: string;
      readonly settings?: Json;
      readonly common?: Readonly<Record<string, Json>>;
    }
  | { readonly kind: 'rename'; readonly stage: string; readonly name: string }
  /** Those who read it then read what it read. */
  | { readonly kind: 'remove'; readonly stage: string };

export interface AggregationRequest extends Draft {
  /** The name of a stream, or of a pipeline's stage. */
  readonly from: string;
  readonly aggregate: string;
  /** Left out for an aggregate that takes no argument. */
  readonly input?: string;
  /** In an app, the fields for its second and later arguments. */
  readonly moreInputs?: readonly string[];
  readonly output: string;
  /** What the aggregate gets as `ctx.parameter`. For an app, that adds an alias to millrace.yaml on disk. */
  readonly parameter?: string;
  /** As after `#window.`: `length(10)`, `timeBatch(1 min)`. Without it, all events so far. */
  readonly window?: string;
  readonly groupBy?: readonly string[];
  /** The new stream's or stage's name. By default one is made up. */
  readonly into?: string;
}

export interface Edited {
  readonly text: string;
  /** The node that was added or changed. */
  readonly node?: string | undefined;
}

// Preview

export type PreviewStep =
  /** Rows of a project file. `time` is the column that drives the clock. `stream` may be left out if there is one input. */
  | { readonly kind: 'file'; readonly path: string; readonly stream?: string; readonly time?: string }
  /** Typed events: JSON lines, a JSON array, or CSV with a header. */
  | { readonly kind: 'events'; readonly text: string; readonly stream?: string; readonly time?: string }
  | { readonly kind: 'advance'; readonly milliseconds: number }
  /** Says that the input has ended, so that batches give up what they hold. */
  | { readonly kind: 'flush' };

/** Each call starts afresh: to step the clock, send the same steps and one more. */
export interface PreviewRequest extends Draft {
  /** With none, a pipeline reads its own `data`, or its `read` if that is a file of the project. */
  readonly steps: readonly PreviewStep[];
  /** The most rows to read for each step: 2,000 by default, and at most 10,000. */
  readonly limit?: number;
}

export interface PreviewRecord {
  readonly time: number;
  readonly value: Json;
}

export interface FieldChange {
  /** A field path in a pipeline, and a field's name in an app. */
  readonly path: string;
  readonly change: 'added' | 'removed' | 'changed';
  /** As they are shown. */
  readonly before?: string | undefined;
  readonly after?: string | undefined;
}

export interface PreviewError {
  readonly message: string;
  readonly input: Json;
  /** The diagram's node, if it is known. */
  readonly node?: string | undefined;
  readonly function?: string | undefined;
  readonly span?: Span | undefined;
  /** Such as `trades.csv:4`. */
  readonly where?: string | undefined;
}

/** One record's way through one node. With no `after` and no `error` it was dropped or is still held. */
export interface Passage {
  /** Absent where the clock, or the end of the input, brought the output about. */
  readonly before?: PreviewRecord | undefined;
  readonly after: readonly (PreviewRecord & { readonly lane?: string; readonly changes: readonly FieldChange[] })[];
  readonly error?: string | undefined;
}

export interface NodePreview {
  /** As in the diagram. */
  readonly id: string;
  readonly received: number;
  readonly emitted: number;
  readonly errors: number;
  /** The first 200. */
  readonly passages: readonly Passage[];
}

/** What reached an output stream or a destination, or what a table holds at the end. */
export interface PreviewResult {
  readonly id: string;
  readonly name: string;
  readonly fields: readonly Field[];
  readonly count: number;
  /** The last 1,000. */
  readonly records: readonly PreviewRecord[];
}

export interface Preview {
  /** If any is an error, nothing ran. */
  readonly problems: readonly Problem[];
  readonly nodes: readonly NodePreview[];
  readonly results: readonly PreviewResult[];
  /** The first 200. */
  readonly errors: readonly PreviewError[];
  /** What functions logged, and what the preview left out. */
  readonly notes: readonly string[];
  /** The clock at the end. */
  readonly time: number;
}

/** A file that could feed a stream, because it has the columns. */
export interface Sample {
  readonly stream: string;
  readonly path: string;
  /** A column that could drive the clock, if the app needs one. */
  readonly time?: string | undefined;
}

// Functions

export interface ParameterInfo extends Field {
  readonly optional: boolean;
  readonly variadic: boolean;
}

/** One overload. */
export interface CatalogEntry {
  readonly name: string;
  readonly kind: string;
  readonly signature: string;
  readonly description: string;
  readonly parameters: readonly ParameterInfo[];
  /** Each as one line, and its arguments as `TryRequest` takes them. */
  readonly examples: readonly { readonly text: string; readonly rows?: readonly (readonly string[])[] | undefined }[];
  readonly languages: readonly ('siddhiql' | 'sql' | 'el')[];
  /** False for a built-in. */
  readonly isOwn: boolean;
  readonly file?: string | undefined;
  readonly bundle?: string | undefined;
  readonly aliasOf?: string | undefined;
  readonly parameter?: string | undefined;
}

export interface FunctionCatalog {
  /** The project's own first. */
  readonly functions: readonly CatalogEntry[];
  /** Exports that were skipped, and why. */
  readonly notices: readonly string[];
  /** Why the project's functions did not load. Only the built-in ones are then listed. */
  readonly failure?: string | undefined;
}

/** For a scalar, an aggregate or a table function. */
export interface TryRequest {
  readonly name: string;
  /** Chooses among overloads. */
  readonly signature?: string;
  /** Arguments as typed in a form: one row, or many for an aggregate. `null` is null, and quotes around text are optional. */
  readonly rows: readonly (readonly string[])[];
  readonly parameter?: string;
}

export interface TryReply {
  /** The result as it is shown, or else what was thrown. */
  readonly result?: string | undefined;
  readonly error?: string | undefined;
  readonly notes: readonly string[];
}

export interface FunctionKind {
  readonly kind: string;
  readonly summary: string;
  /** The usual one, such as `double->double`. Absent for a kind that takes none. */
  readonly signature?: string | undefined;
}

export interface NewFunctionRequest {
  readonly kind: string;
  readonly name: string;
  readonly signature?: string;
  readonly description?: string;
}

export interface NewFunctionReply {
  readonly file: string;
  readonly isNewFile: boolean;
  readonly testFile?: string | undefined;
}

export interface TestReport {
  /** A function's signature, or the name of a file of app tests. */
  readonly subject: string;
  readonly status: 'passed' | 'noted' | 'failed';
  readonly checks: readonly {
    readonly name: string;
    readonly status: 'passed' | 'noted' | 'failed';
    /** For a failure, the smallest counter-example, a line for each step. */
    readonly details: readonly string[];
  }[];
}

export interface DeployRequest {
  /** A saved app or pipeline. Without it only the functions are deployed. */
  readonly path?: string;
  /** The default is the file's name, less its extension. */
  readonly name?: string;
  readonly variables?: Readonly<Record<string, string>>;
  readonly discardState?: boolean;
}

export interface DeployReply {
  /** Absent if the project has no functions of its own. */
  readonly bundle?: string | undefined;
  readonly app?: string | undefined;
}

/**
 * A GET's request is its query string, and any other is a JSON body. Failures are the server's usual error replies.
 * GETs of files and examples need the scope `read`. All else writes files or may run the project's code, and needs `deploy`.
 */
export interface StudioRoutes {
  'GET /api/studio/files': { reply: ProjectListing };
  'GET /api/studio/file': { request: { path: string }; reply: FileContents };
  'PUT /api/studio/file': { request: SaveRequest; reply: FileContents };
  /** Server-sent events, each with one `Change` as its data. */
  'GET /api/studio/changes': { reply: Change };
  'GET /api/studio/examples': { reply: readonly Example[] };
  'POST /api/studio/examples': { request: { name: string }; reply: CopiedExample };

  'POST /api/studio/diagnostics': { request: Draft; reply: readonly Problem[] };
  'POST /api/studio/completions': { request: Cursor; reply: Completions };
  'POST /api/studio/hover': { request: Cursor; reply: Hover | null };

  'POST /api/studio/diagram': { request: Draft; reply: Diagram };
  /** The diagram of the version of an app that is deployed now. It needs only the scope `read`. */
  'GET /api/studio/deployed': { request: { name: string }; reply: Diagram };
  'GET /api/studio/stages': { reply: StageKinds };
  'POST /api/studio/edit': { request: Draft & { edit: PipelineEdit }; reply: Edited };
  'POST /api/studio/aggregation': { request: AggregationRequest; reply: Edited };

  'POST /api/studio/samples': { request: Draft; reply: readonly Sample[] };
  'POST /api/studio/preview': { request: PreviewRequest; reply: Preview };

  'GET /api/studio/functions': { reply: FunctionCatalog };
  'POST /api/studio/try': { request: TryRequest; reply: TryReply };
  'GET /api/studio/kinds': { reply: readonly FunctionKind[] };
  'POST /api/studio/new': { request: NewFunctionRequest; reply: NewFunctionReply };
  /** Given words, it keeps to the tests with one in their name or file. */
  'POST /api/studio/test': { request: { words?: readonly string[] }; reply: readonly TestReport[] };
  'POST /api/studio/deploy': { request: DeployRequest; reply: DeployReply };
}
