/** Offsets into a source text, in UTF-16 units; `end` is excluded. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Source {
  /** What messages call it: a file's path, usually. */
  readonly name: string;
  readonly text: string;
}

export interface Diagnostic {
  readonly code: string;
  readonly message: string;
  readonly span: Span;
  readonly hint?: string;
}
