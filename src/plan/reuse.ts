import { column, type Expr, isVolatile, mapOperands, nodesOf } from './expression.js';
import { mapOutputs } from './hoist.js';
import type { QueryPlan } from './query.js';
import { isSameValue } from './same-value.js';
import { isPrimitive } from './search.js';

/**
 * A query with no state often selects the score that it filters by. If the filter starts with that call, so that it
 * runs for every row anyway, it is worked out once for both.
 */
export function reuseFilterCall(query: QueryPlan): QueryPlan {
  const { input, selection, rate } = query;
  const groups = selection.aggregates.length + selection.groupBy.length > 0;
  if (input.kind !== 'stream' || input.window || groups || rate) return query;
  const filter = input.before.at(-1);
  if (filter?.kind !== 'filter' || input.before.some((step) => step.kind !== 'filter')) return query;
  const call = leadingCall(filter.condition);
  if (!call || isVolatile(call) || !isPrimitive(call.type)) return query;
  const isRepeat = (expr: Expr): boolean => expr.kind === 'call' && isSameValue(expr, call);
  const selected = selection.columns.flatMap(({ value }) => nodesOf(value));
  const mayChangeRow = selected.some((node) => node.kind === 'call' && node.call.entry.definition.mutates);
  if (mayChangeRow || !selected.some(isRepeat)) return query;

  const width = input.fields.length;
  const reuse = (expr: Expr): Expr => {
    if (isRepeat(expr)) return column(width, call.type);
    return expr.kind === 'column' && expr.index >= width ? column(expr.index + 1, expr.type) : mapOperands(expr, reuse);
  };
  return {
    ...query,
    input: {
      ...input,
      before: [
        ...input.before.slice(0, -1),
        { kind: 'compute', values: [call] },
        { ...filter, condition: reuse(filter.condition) },
      ],
      fields: [...input.fields, { name: '#1', type: call.type }],
    },
    selection: mapOutputs(selection, reuse),
  };
}

function leadingCall(expr: Expr): Expr | undefined {
  switch (expr.kind) {
    case 'call':
      return expr;
    case 'compare':
    case 'arithmetic':
      return leadingCall(expr.left);
    case 'and':
    case 'or':
      return expr.operands[0] && leadingCall(expr.operands[0]);
    case 'widen':
    case 'not':
    case 'isNull':
    case 'coalesce':
      return leadingCall(expr.value);
    default:
      return undefined;
  }
}
