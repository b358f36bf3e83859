import { parseScript, type Statement } from '../../languages/sql/index.js';
import { CompileError } from '../../plan/compile-error.js';
import type { Diagnostic, Source } from '../../plan/diagnostic.js';
import type { OpenDatabase } from './database.js';
import type { Result } from './task.js';

/**
 * Plans each statement of a script as if those before it had run, and gives the plans. Nothing on disk changes.
 * It throws one `CompileError` for the mistakes of all.
 */
export async function rehearse(database: OpenDatabase, source: Source): Promise<string[]> {
  const statements = parseScript(source);
  const scope = database.session.rehearse();
  const plans: string[] = [];
  const diagnostics: Diagnostic[] = [];
  const note = async ({ span }: Statement, { batches, plan }: Result): Promise<void> => {
    for await (const _ of batches);
    const [firstLine] = source.text.slice(span.start, span.end).split(/\r?\n/);
    if (plan) plans.push(`-- ${firstLine}\n${plan()}`);
  };
  try {
    for (const statement of statements) {
      try {
        const running = await database.start(source, statement, {}, scope);
        await note(statement, running).finally(running.end);
      } catch (error) {
        if (!(error instanceof CompileError)) throw error;
        diagnostics.push(...error.diagnostics);
      }
    }
  } finally {
    scope.end();
  }
  if (diagnostics.length > 0) throw new CompileError(source, diagnostics);
  return plans;
}
