import { CompileError } from './compile-error.js';
import type { Diagnostic, Source, Span } from './diagnostic.js';

/** Abandons the part of a text that is being compiled. With no diagnostics, its cause was reported earlier. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super(diagnostics[0]?.message);
  }
}

export function refuse(code: string, message: string, span: Span, hint?: string): never {
  throw new Refusal([{ code, message, span, hint }]);
}

/** Like `map`, but goes on after a refusal, and then refuses with the diagnostics of all the items. */
export function mapAll<T, R>(items: readonly T[], change: (item: T, index: number) => R): R[] {
  const results: R[] = [];
  const refusals: Refusal[] = [];
  for (const [index, item] of items.entries()) {
    try {
      results.push(change(item, index));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusals.push(error);
    }
  }
  if (refusals.length > 0) throw new Refusal(refusals.flatMap((refusal) => refusal.diagnostics));
  return results;
}

/** Gathers the diagnostics of one text, so that all are reported together. */
export class Problems {
  private readonly found = new Map<string, Diagnostic>();

  constructor(private readonly source: Source) {}

  report(diagnostic: Diagnostic): void {
    this.found.set(`${diagnostic.span.start} ${diagnostic.message}`, diagnostic);
  }

  /** Gives `undefined` if the work is refused, and keeps the reasons. */
  attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      for (const diagnostic of error.diagnostics) this.report(diagnostic);
      return undefined;
    }
  }

  /** Gives the work's result, or throws a `CompileError` if anything at all has been reported. */
  conclude<T extends object>(work: () => T): T {
    const result = this.attempt(work);
    if (result && this.found.size === 0) return result;
    throw new CompileError(this.source, [...this.found.values()]);
  }
}
