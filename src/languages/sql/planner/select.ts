import { columnsRead, type Expr, mapOperands } from '../../../plan/expression.js';
import { mapAll, refuse } from '../../../plan/problems.js';
import { distinct, selected } from '../../../plan/relational/compose.js';
import { type Measure, type Relation, read } from '../../../plan/relational/relation.js';
import { bindExpression } from '../expressions/bind.js';
import { fingerprint } from '../expressions/fingerprint.js';
import { lookUpCallee } from '../expressions/functions.js';
import { requireOrder } from '../expressions/predicates.js';
import type { Scope, Typed } from '../expressions/scope.js';
import type { Expression, OrderItem, Query, Select } from '../syntax/tree.js';
import { type Context, scopeOf } from './context.js';
import { bindFrom, expand, type Rows } from './from.js';
import { Grouping, hasAggregate } from './grouping.js';
import { type Item, itemAt, itemsNamed, itemsOf } from './items.js';
import { type Bound, bindingsIn, columnsIn, type Output, project, renewed } from './outputs.js';
import { Stage } from './subqueries.js';
import { Windows } from './windows.js';

/** DISTRIBUTE BY brings the rows of each key together, which sorting by it does. */
export function orderingOf(context: Context, { orderBy, distributeBy, sortBy }: Query): OrderItem[] {
  const print = (syntax: Expression) => fingerprint(scopeOf(context, 'SORT BY'), syntax);
  const keys = distributeBy.map(
    (value) =>
      sortBy.find((key) => print(key.value) === print(value)) ?? { value, descending: false, nullsFirst: false },
  );
  return [...orderBy, ...keys, ...sortBy.filter((key) => !keys.includes(key))];
}

export function bindSelect(context: Context, select: Select, order: readonly OrderItem[]): Bound {
  context.env.spend('SELECTs, joins and subqueries', select.span);
  const rows = bindFrom(context, select.from);
  const generated = bindTableFunction(context, select, rows);
  if (generated) return sortOutputs(context, select.distinct ? distinctRows(context, generated) : generated, order);
  return bindItems(context, select, rows, order);
}

/** Sorts the rows of any query by its own columns. */
export function sortOutputs(context: Context, bound: Bound, order: readonly OrderItem[]): Bound {
  const [first] = order;
  if (!first) return bound;
  const { span } = first.value;
  const clauses = {
    from: undefined,
    where: undefined,
    groupBy: undefined,
    having: undefined,
    windows: [],
    qualify: undefined,
  };
  const all: Select = {
    kind: 'select',
    distinct: false,
    items: [{ kind: 'star', qualifier: undefined, except: [], span }],
    ...clauses,
    span,
  };
  return bindItems(context, all, { relation: bound.relation, bindings: bindingsIn(bound.outputs) }, order);
}

/** `SELECT f(x) AS (a, b)`, which as in MaxCompute selects nothing else. */
function bindTableFunction(context: Context, select: Select, rows: Rows): Bound | undefined {
  const { env } = context;
  const item = select.items.find(
    (each) =>
      each.kind === 'value' &&
      each.value.kind === 'call' &&
      !each.value.over &&
      lookUpCallee(env.catalog, each.value)?.kind === 'table',
  );
  if (item?.kind !== 'value' || item.value.kind !== 'call') return undefined;
  const { value: call, aliases: columns, span } = item;
  if (select.items.length > 1 || select.groupBy || select.having || select.qualify) {
    const hint = `To use its rows beside others, write: FROM … LATERAL VIEW ${call.name.text}(…) v AS a, b.`;
    refuse(
      'misplaced-table-function',
      `A SELECT of the table function ${call.name.text} can have no other column, and no grouping`,
      span,
      hint,
    );
  }
  const where = new Stage(context);
  where.filter(scopeOf(context, 'WHERE', rows.bindings), 'WHERE', select.where);
  const { relation, bindings } = expand(
    context,
    { ...rows, relation: where.over(rows.relation) },
    { call, outer: false, alias: undefined, columns, span },
  );
  return project(env, relation, bindings.slice(rows.bindings.length));
}

function bindItems(context: Context, select: Select, rows: Rows, order: readonly OrderItem[]): Bound {
  const plain = scopeOf(context, 'SELECT', rows.bindings);
  const items = itemsOf(plain, select.items, context.source.text);
  const aliases = items.filter(({ isAliased }) => isAliased);
  const [onRows, onGroups, onWindows] = [new Stage(context), new Stage(context), new Stage(context)];

  const input = onRows.host({ ...plain, aliases });
  onRows.filter(input, 'WHERE', select.where);
  const isGrouped =
    select.groupBy || select.having || hasAggregate(input, [select.items, select.windows, select.qualify, order]);
  const grouping = isGrouped ? new Grouping(input, select.groupBy, items) : undefined;
  const groups = grouping?.scope() ?? input;
  onGroups.filter(groups, 'HAVING', select.having);
  const windows = new Windows(onGroups.host({ ...groups, place: 'another window function' }), select.windows);
  const scope = onWindows.host({ ...groups, window: (syntax) => windows.add(syntax) });
  onWindows.filter(scope, 'QUALIFY', select.qualify);

  const values = mapAll(items, (item, index) => {
    const earlier = items.slice(0, index).filter(({ isAliased }) => isAliased);
    const bound = bindExpression({ ...scope, aliases: earlier }, item.syntax);
    return { ...bound, name: item.name, value: filling(bound.value, item.name, index, grouping?.measures ?? []) };
  });
  const keys = mapAll(order, (key) => ({
    ...key,
    index: sortColumn({ ...scope, place: 'ORDER BY' }, key.value, items, values, select.distinct),
  }));

  const filtered = onRows.over(rows.relation);
  const relation = onWindows.over(windows.over(onGroups.over(grouping?.over(filtered) ?? filtered)));
  const projected = project(context.env, relation, values);
  return sorted(select.distinct ? distinctRows(context, projected) : projected, keys, items.length);
}

/** Tells the calls of a selected value which column they fill. */
function filling(value: Expr, name: string, index: number, measures: Measure[]): Expr {
  const outputs = [{ name, type: value.type, index }];
  const ids = columnsRead([value]);
  for (const [at, measure] of measures.entries()) {
    if (ids.has(measure.column.id) && measure.call.outputs.length === 0)
      measures[at] = { ...measure, call: { ...measure.call, outputs } };
  }
  const fill = (expr: Expr): Expr =>
    mapOperands(expr.kind === 'call' ? { ...expr, call: { ...expr.call, outputs } } : expr, fill);
  return fill(value);
}

/** The index among `values` of a sort key. One that is not selected is added to them. */
function sortColumn(
  scope: Scope,
  syntax: Expression,
  items: readonly Item[],
  values: (Typed & { name: string })[],
  isDistinct: boolean,
): number {
  const named = itemsNamed(items, syntax);
  const prints = new Set(named.map((each) => fingerprint(scope, each.syntax)));
  if (prints.size > 1)
    refuse('ambiguous-column', `More than one selected column is named "${named[0]?.name}"`, syntax.span);
  const isSame = (print: string) => (each: Item) => fingerprint(scope, each.syntax) === print;
  const item = itemAt(items, syntax) ?? named[0] ?? items.find(isSame(fingerprint(scope, syntax)));
  const index = item ? items.indexOf(item) : values.push({ ...bindExpression(scope, syntax), name: 'key' }) - 1;
  if (!item && isDistinct)
    refuse('unselected-key', 'With SELECT DISTINCT, rows can only be sorted by what is selected', syntax.span);
  requireOrder({ ...(values[index] as Typed), span: syntax.span }, 'ORDER BY');
  return index;
}

function distinctRows({ env }: Context, { relation: input, outputs: before }: Bound): Bound {
  const outputs = renewed(env, before);
  return { relation: distinct(input, columnsIn(before), columnsIn(outputs)), outputs };
}

/** Sorts, and then keeps the first `width` columns. */
function sorted(bound: Bound, order: readonly (OrderItem & { readonly index: number })[], width: number): Bound {
  if (order.length === 0) return bound;
  const keys = order.map(({ index, descending, nullsFirst }) => ({
    value: read((bound.outputs[index] as Output).column),
    descending,
    nullsFirst,
  }));
  const input: Relation = { kind: 'sort', input: bound.relation, keys };
  const outputs = bound.outputs.slice(0, width);
  return { relation: width === bound.outputs.length ? input : selected(input, columnsIn(outputs)), outputs };
}
