import type { Diagnostic, Source } from './diagnostic.js';

/** Everything that is wrong with one source text. */
export class CompileError extends Error {
  override readonly name = 'CompileError';

  constructor(
    readonly source: Source,
    readonly diagnostics: readonly Diagnostic[],
  ) {
    super(diagnostics.map((diagnostic) => diagnostic.message).join('\n'));
  }
}
