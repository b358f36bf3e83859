import { ofKind } from '../../../catalog/catalog.js';
import { type Call as BoundCall, type Expr, literal } from '../../../plan/expression.js';
import { refuse } from '../../../plan/problems.js';
import type { Call, Expression } from '../syntax/tree.js';
import { builtInName } from './arguments.js';
import { bindExpression } from './bind.js';
import { scalarExpr } from './built-ins.js';
import { findCallee, lookUpCallee } from './functions.js';
import { requirePlain, resolve } from './resolve.js';
import type { Scope, Value } from './scope.js';

export function bindCall(scope: Scope, written: Call): Value {
  const { place } = scope;
  const { text, span } = written.name;
  if (written.over) {
    const hint = 'Select it in a subquery and test it outside, or use QUALIFY.';
    return (
      scope.window?.(written) ?? refuse('misplaced-window', `A window function cannot be used in ${place}`, span, hint)
    );
  }
  const callee = lookUpCallee(scope.env.catalog, written);
  const special = (!callee || builtInName(callee.entries[0])) && bindSpecial(scope, written);
  if (special) return special;
  const { kind, entries, syntax } = callee ?? findCallee(scope.env.catalog, written);
  if (kind === 'table') {
    const hint = `Select it alone, or write: FROM … LATERAL VIEW ${text}(…) v AS a.`;
    refuse('wrong-kind', `${text} is a table function, which gives rows and not a value`, span, hint);
  }
  if (kind === 'aggregate') {
    const hint = place === 'WHERE' ? 'To filter groups, use HAVING.' : 'Work it out in a subquery first.';
    const value = scope.aggregate?.(syntax, ofKind(entries, ['aggregate']));
    return value ?? refuse('misplaced-aggregate', `The aggregate ${text} cannot be used in ${place}`, span, hint);
  }
  requirePlain(syntax);
  const { call, result } = resolve(scope, ofKind(entries, ['scalar']), syntax);
  return result(builtInName(call.entry) === 'coalesce' ? coalesced(call) : scalarExpr(call));
}

/** Calls that are another way to write an operator, or that only a grouping can answer. */
function bindSpecial(scope: Scope, syntax: Call): Value | undefined {
  const { args, span } = syntax;
  const name = syntax.name.text.toLowerCase();
  if (name === 'grouping')
    return scope.grouping?.(syntax) ?? refuse('misplaced-aggregate', 'grouping needs a GROUP BY', span);
  if (name === 'decode') return bindExpression(scope, decoding(syntax));
  const [left, right] = args;
  const movesBy = right?.kind === 'interval' && (name === 'date_add' ? '+' : name === 'date_sub' && '-');
  const operator = name === 'mod' ? '%' : movesBy;
  if (!operator) return undefined;
  if (!left || !right || args.length > 2) refuse('argument-count', `${name} takes 2 arguments`, span);
  return bindExpression(scope, { kind: 'arithmetic', operator, left, right, span });
}

/** `decode(x, a, b, c, d, e)` is a CASE on `x` in which null matches null. */
function decoding({ args: [subject, ...rest], span }: Call): Expression {
  if (!subject || rest.length < 2)
    refuse('argument-count', 'decode takes a value, and then pairs of a match and a result', span);
  const branches = rest.flatMap((when, index) => {
    const value = rest[index + 1];
    return index % 2 === 0 && value ? [{ when, value }] : [];
  });
  return { kind: 'case', subject, matchesNull: true, branches, otherwise: rest[branches.length * 2], span };
}

/** As plan nodes, so that a later argument is worked out only if it is needed. */
function coalesced({ args }: BoundCall): Expr {
  const join = (values: readonly Expr[]): Expr => {
    const [value = literal(null, 'any')] = values;
    if (values.length <= 1) return value;
    const half = values.length >> 1;
    return {
      kind: 'coalesce',
      type: value.type,
      value: join(values.slice(0, half)),
      fallback: join(values.slice(half)),
    };
  };
  return join(args.map(({ value }) => value));
}
