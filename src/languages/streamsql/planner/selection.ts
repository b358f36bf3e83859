import { seen } from '../../../library/streamsql/seen.js';
import { column, type Expr, literal, mapColumns } from '../../../plan/expression.js';
import { mapAll, refuse } from '../../../plan/problems.js';
import type { Selection } from '../../../plan/query.js';
import { comparison, logic } from '../../../plan/relational/conditions.js';
import { bindCondition, bindExpression } from '../../sql/expressions/bind.js';
import type { Environment } from '../../sql/expressions/environment.js';
import { requireOrder } from '../../sql/expressions/predicates.js';
import { bindingsOf, refuseTable, type Scope, type Typed } from '../../sql/expressions/scope.js';
import { operatorCall } from '../../sql/syntax/calls.js';
import type { Select, Target } from '../syntax/tree.js';
import { Aggregates } from './aggregates.js';
import { builtInCalled, scopeOf } from './expressions.js';
import type { Input } from './inputs.js';
import { wholeAmount } from './windows.js';

/** A selected value. Only a stream needs it to have a name. */
export interface Selected extends Typed {
  readonly name: string | undefined;
}

/** Turns what a SELECT lists into the columns that its destination takes. */
export type Arrange = (selected: readonly Selected[], input: Input) => Selection['columns'];

const WINDOW_HINT = 'Give the stream a window, as in: FROM Trades[SIZE 10 ADVANCE 10 TUPLES].';

export function planSelection(env: Environment, select: Select, input: Input, arrange: Arrange): Selection {
  checkClauses(select, input);
  const row = scopeOf(env, 'SELECT', input.bindings);
  const width = input.plan.fields.length;
  const aggregates = new Aggregates(row, width);
  const scope: Scope = {
    ...row,
    aggregate: (syntax, entries) =>
      input.covers
        ? aggregates.bind(syntax, entries)
        : refuse('misplaced-aggregate', `${syntax.name.text} needs the window of one stream`, syntax.span, WINDOW_HINT),
    dialect(inner, syntax) {
      const limit = syntax.kind === 'call' && syntax.args.length === 0 && input.limits?.get(builtInCalled(row, syntax));
      return limit ? { value: limit } : row.dialect?.(inner, syntax);
    },
  };
  let index = 0;
  const selected = mapAll(select.targets, (target) => {
    aggregates.output = target.kind === 'value' && target.alias ? { name: target.alias.text, index } : undefined;
    const values = bindTarget(scope, target);
    index += values.length;
    return values;
  }).flat();
  aggregates.output = undefined;
  const columns = arrange(selected, input);

  // A selected field's place depends on how many aggregates there are, so until that is known it counts down from -1.
  const bindings = selected.flatMap(({ name, value }) => {
    const place = columns.findIndex((each) => each.value === value);
    return name ? [{ qualifier: undefined, name, value: place < 0 ? value : column(-1 - place, value.type) }] : [];
  });
  const after: Scope = { ...scope, place: 'HAVING', bindings, outer: scope };
  const tests = select.having ? [bindCondition(after, select.having)] : [];
  const orderBy = mapAll(select.orderBy ?? [], ({ value, descending }) => {
    const key = bindExpression({ ...after, place: 'ORDER BY' }, value);
    if (key.value.kind === 'literal') refuse('invalid-order', 'ORDER BY needs a field, not a constant', key.span);
    requireOrder(key, 'ORDER BY');
    return { value: key.value, descending };
  });
  if (input.least !== undefined) {
    const entry = { name: seen.name, definition: seen, origin: { kind: 'built-in' } } as const;
    const count = aggregates.bind(operatorCall(seen.name, [], select.span), [entry]).value;
    tests.unshift(comparison('>=', count, literal(input.least, 'long')));
  }
  // Without an aggregate, a window would give a result for each of its tuples.
  if (input.covers === 'window' && aggregates.calls.length === 0)
    bindExpression(scope, operatorCall('count', [], select.span));
  const settle = (expr: Expr) =>
    mapColumns(expr, (node) =>
      node.index < 0 ? column(width + aggregates.calls.length - 1 - node.index, node.type) : node,
    );
  return {
    groupBy: input.groupBy ?? [],
    aggregates: aggregates.calls,
    columns,
    having: tests.length > 0 ? settle(logic('and', tests)) : undefined,
    orderBy: orderBy.map((key) => ({ ...key, value: settle(key.value) })),
    offset: 0,
    limit: select.limit && wholeAmount(select.limit, 'LIMIT'),
  };
}

function checkClauses({ groupBy, orderBy, limit }: Select, { covers, sortable }: Input): void {
  if (groupBy?.[0] && !covers)
    refuse('invalid-group', 'GROUP BY needs the window of one stream', groupBy[0].span, WINDOW_HINT);
  const span = orderBy?.[0]?.value.span ?? limit?.span;
  if (span && !sortable) {
    const hint = 'They apply to the groups of a window by TIME or ON a field, to a join, and to FOREACH.';
    refuse('invalid-order', 'This query gives one tuple at a time, so ORDER BY and LIMIT cannot act', span, hint);
  }
}

function bindTarget(scope: Scope, target: Target): Selected[] {
  const { span } = target;
  if (target.kind === 'value') {
    const { value, alias } = target;
    const own = value.kind === 'name' ? value.parts.at(-1) : value.kind === 'field' ? value.name : undefined;
    return [{ ...bindExpression(scope, value), name: (alias ?? own)?.text }];
  }
  const { qualifier } = target;
  const bindings = qualifier ? bindingsOf(scope.bindings, qualifier.text) : scope.bindings;
  if (qualifier && bindings.length === 0) refuseTable(scope.bindings, qualifier);
  return bindings.map(({ name, value }) => ({ name, value, span }));
}
