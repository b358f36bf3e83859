import { resolveCall } from '../../../plan/call.js';
import { CompileError } from '../../../plan/compile-error.js';
import type { Span } from '../../../plan/diagnostic.js';
import { type Call, type Expr, mapOperands } from '../../../plan/expression.js';
import { Problems } from '../../../plan/problems.js';
import type { ConditionPlan, WindowPlan } from '../../../plan/query.js';
import { planWindowCall } from '../../../plan/window-call.js';
import { describeValue } from '../../../sdk/index.js';
import { Cursor } from '../../shared/cursor.js';
import { parseExpression } from '../syntax/expressions.js';
import { tokenize } from '../syntax/lexer.js';
import { HABITS } from '../syntax/mistakes.js';
import type * as syntax from '../syntax/tree.js';
import type { Environment } from './environment.js';
import { planArguments, planCondition } from './expressions.js';
import { findFunction } from './functions.js';
import { type Relation, rowOf, type Scope } from './scope.js';
import { Aggregates, fixedRow } from './selection.js';

export function planWindow(env: Environment, written: syntax.Call, input: Relation): WindowPlan {
  const scope: Scope = { env, row: [input], aggregator: 'the argument of a window' };
  const entries = findFunction(env, ['window'], written.name);
  const call = resolveCall(entries, planArguments(scope, written), rowOf(scope), written.span);
  return planWindowCall(call, (text) => {
    try {
      return new Problems({ name: 'condition', text }).conclude(() => planWindowCondition(env, text, input, call.span));
    } catch (error) {
      throw error instanceof CompileError ? new Error(describeProblems(error)) : error;
    }
  });
}

/** One line, because it ends up inside a diagnostic about the app's text, or in an error record. */
function describeProblems({ source, diagnostics }: CompileError): string {
  const problems = diagnostics.map(({ span, message, hint }) =>
    [`At character ${span.start + 1}: ${message}.`, ...(hint ? [hint] : [])].join(' '),
  );
  return `the condition ${describeValue(source.text)} is wrong. ${problems.join(' ')}`;
}

function planWindowCondition(env: Environment, text: string, input: Relation, span: Span): ConditionPlan {
  const cursor = new Cursor(tokenize(text), HABITS);
  const written = parseExpression(cursor);
  if (!cursor.done) cursor.fail('the end of the condition');

  const aggregates = new Aggregates(env, fixedRow(input));
  const others = ['first', 'last'].map(
    (name, slot): Relation => ({
      ...input,
      qualifiers: [name],
      read: ({ index, type }, position = 0) => ({ kind: 'bound', type, slot, position, part: index }),
      time: (position = 0) => ({ kind: 'bound', type: 'long', slot, position, part: 'time' }),
    }),
  );
  const test = aggregates.settle(
    planCondition({ env, row: [input], others, aggregator: aggregates }, written, 'The window'),
  );

  // A plan's spans point into the app, so the calls in the condition take the window's.
  const anchorCall = <C extends Call>(call: C): C => ({
    ...call,
    span,
    args: call.args.map((argument) => ({ ...argument, span, value: anchor(argument.value) })),
  });
  const anchor = (expr: Expr): Expr =>
    expr.kind === 'call' ? { ...expr, call: anchorCall(expr.call) } : mapOperands(expr, anchor);
  return { aggregates: aggregates.calls.map(anchorCall), test: anchor(test) };
}
