import type { Span } from './common.js';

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
