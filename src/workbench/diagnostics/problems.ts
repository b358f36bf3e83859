import { TableError } from '../../engine/database/table-error.js';
import { CompileError } from '../../plan/compile-error.js';
import type { Diagnostic } from '../../plan/diagnostic.js';
import { Refusal } from '../../plan/problems.js';
import { DefinitionError } from '../../sdk/index.js';
import type { Draft, Problem } from '../api.js';

export const START = { start: 0, end: 0 };

export function problemOf({ code, message, hint, span }: Diagnostic, severity: Problem['severity'] = 'error'): Problem {
  return { severity, code, message, hint, span };
}

/** What a compiler threw about a draft. Anything else is thrown on. */
export function problemsIn(error: unknown, { text }: Draft): Problem[] {
  if (error instanceof Refusal) return error.diagnostics.map((each) => problemOf(each));
  if (error instanceof DefinitionError) return [problemOf({ code: 'functions', message: error.message, span: START })];
  if (error instanceof TableError) return [problemOf({ code: 'table', message: error.message, span: START })];
  if (!(error instanceof CompileError)) throw error;
  // The places in an imported export are in its YAML, which the editor does not show.
  return error.diagnostics.map((each) => problemOf(error.source.text === text ? each : { ...each, span: START }));
}
