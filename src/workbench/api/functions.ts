import type { Field } from './common.js';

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
