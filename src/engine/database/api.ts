import type { Catalog } from '../../catalog/catalog.js';
import type { SqlField } from '../../languages/sql/index.js';
import type { Definition, JobRun, Logger } from '../../sdk/index.js';

export type Row = Record<string, unknown>;

/** Types by column name, spelt as in SQL or in the SDK: `{ id: 'bigint', price: 'decimal(10,2)' }`. */
export type Schema = Readonly<Record<string, string>> | readonly { readonly name: string; readonly type: string }[];

/** How to read files. */
export interface FileOptions {
  /** `csv`, `tsv`, `json`, `jsonl`, `parquet` or an extractor's name. The default goes by the file. */
  readonly format?: string | undefined;
  /** The format's own, such as `{ delimiter: ';', header: false }`, and `encoding`. */
  readonly options?: Readonly<Record<string, string | number | boolean>> | undefined;
  /** Types for some columns, in place of the inferred ones. */
  readonly types?: Schema | undefined;
}

export interface DatabaseOptions {
  /** Definitions for this database alone. They hide any others of the same name. */
  readonly functions?: readonly Definition[];
  /** A project's functions. The default holds the built-in ones. */
  readonly catalog?: Catalog;
  /** The folder that keeps tables, functions and resources. The first write makes it. Without one, they last until `close`. */
  readonly warehouse?: string | undefined;
  /**
   * For SQL that others wrote: it reaches no file outside this folder, by a path, a glob, a link, LOCATION, ADD or a
   * built-in function. The folder must exist, and the warehouse must lie outside it.
   */
  readonly confineTo?: string | undefined;
  /** For all files that a query names by path, or that are registered with no options of their own. */
  readonly files?: FileOptions;
  /** The bytes that a query's sorts, groups and joins may hold before they spill to disk. */
  readonly memory?: number | undefined;
  /** Where they spill to. The default is the system's folder for temporary files. */
  readonly tempFolder?: string | undefined;
  /** The most threads that read a large file. The default is one for each core, and 1 starts no worker. */
  readonly workers?: number | undefined;
  /** The default writes all but `debug` to standard error. */
  readonly logger?: Logger;
}

export interface QueryOptions {
  /** The values of the `?` marks, in order. */
  readonly parameters?: readonly unknown[];
  /** Cancels the query, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** What messages call the text. */
  readonly file?: string;
}

export interface Database {
  /** Makes a table of a copy of some objects, in place of any of that name. With no schema, types are inferred. */
  register(name: string, rows: Iterable<object> | AsyncIterable<object>, schema?: Schema): Promise<void>;
  /** Makes a table of a file, a folder or a glob. Each query reads the files as they are then. */
  register(name: string, path: string | URL, schema?: Schema, options?: FileOptions): Promise<void>;
  /** Runs the statements of a text, and gives the rows of the last. An array stands for `{ parameters }`. */
  query(sql: string, options?: QueryOptions | readonly unknown[]): Promise<Row[]>;
  /** As `query`, but rows are made only as they are asked for, and leaving the loop stops the work. */
  stream(sql: string, options?: QueryOptions | readonly unknown[]): AsyncGenerator<Row, void>;
  /** The columns that `query` would give. It runs and changes nothing. */
  columns(sql: string, options?: QueryOptions | readonly unknown[]): Promise<SqlField[]>;
  /** Runs a `mapReduce` job once, and gives its records unless they go to a table. An array is for its driver. */
  runJob(name: string, run?: JobRun | readonly string[], options?: Pick<QueryOptions, 'signal'>): Promise<Row[]>;
  /** Cancels what is running, and lets go of the tables. */
  close(): Promise<void>;
}
