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
