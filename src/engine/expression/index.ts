import type { Expression, ExpressionOptions } from './api.js';

/** Compiles a text with `${…}` parts. Rejects with a `CompileError`. The language's code is loaded only now. */
export async function expression(text: string, options: ExpressionOptions = {}): Promise<Expression> {
  const { compileExpression } = await import('./expression.js');
  return compileExpression(text, options);
}
