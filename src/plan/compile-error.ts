import { printable } from '../catalog/marked-line.js';
import { codeFrame } from './code-frame.js';
import { type Diagnostic, type Position, positionOf, type Source } from './diagnostic.js';

/** Beyond this many, the text is hardly a program, and the message only counts the rest. */
const MAX_RENDERED = 100;

/** Everything that is wrong with one source text. Its message is ready for a terminal. */
export class CompileError extends Error {
  override readonly name = 'CompileError';
  readonly source: Source;
  /** In the order of the text. */
  readonly diagnostics: readonly (Diagnostic & Position)[];

  constructor(source: Source, diagnostics: readonly Diagnostic[]) {
    const located = diagnostics
      .map((diagnostic) => ({ ...diagnostic, ...positionOf(source, diagnostic.span.start) }))
      .sort((a, b) => a.span.start - b.span.start);
    const parts = located.slice(0, MAX_RENDERED).map((diagnostic) => render(source, diagnostic));
    if (located.length > MAX_RENDERED) parts.push(`…and ${located.length - MAX_RENDERED} more.`);
    super(parts.join('\n\n'));
    this.source = source;
    this.diagnostics = located;
  }
}

function render(source: Source, { line, column, code, message, span, hint }: Diagnostic & Position): string {
  const details = [...codeFrame(source, span), ...(hint ? [`hint: ${printable(hint)}`] : [])];
  return [printable(`${source.name}:${line}:${column} error[${code}]: ${message}`), ...details].join('\n  ');
}
