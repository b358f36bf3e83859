import { hasOrder } from '../../../library/sql/family.js';
import { isUntypedNull } from '../../../plan/coercion.js';
import { mapAll, refuse } from '../../../plan/problems.js';
import type { Relation } from '../../../plan/relational/relation.js';
import { counted } from '../../../sdk/counted.js';
import { isIntegral } from '../../../sdk/index.js';
import { bindAll, bindExpression } from '../expressions/bind.js';
import { cast, unify } from '../expressions/conversions.js';
import type { Scope, Typed } from '../expressions/scope.js';
import type { Expression, Query, SetOperation, SqlType, Values } from '../syntax/tree.js';
import { type Context, scopeOf } from './context.js';
import { withNamedQueries } from './named-queries.js';
import { type Bound, columnsIn, newOutput, type Output, reproject, typedIn } from './outputs.js';
import { bindSelect, orderingOf, sortOutputs } from './select.js';

/** `targets` are the types that the columns will be cast to. VALUES casts each value by itself, so they may differ. */
export function bindQuery(around: Context, query: Query, targets?: readonly SqlType[]): Bound {
  const context = withNamedQueries(around, query.with);
  const { body } = query;
  const order = orderingOf(context, query);
  const own =
    body.kind === 'select'
      ? bindSelect(context, body, order)
      : sortOutputs(context, bindBody(context, body, targets), order);
  const { orderByAll, span } = query;
  const everyColumn =
    orderByAll && own.outputs.map((_, index) => ({ ...orderByAll, value: { kind: 'column', index, span } as const }));
  const sorted = sortOutputs(context, own, everyColumn ?? []);
  if (!query.limit && !query.offset) return sorted;
  const count = query.limit && wholeConstant(scopeOf(context, 'LIMIT'), query.limit);
  const offset = (query.offset && wholeConstant(scopeOf(context, 'OFFSET'), query.offset)) ?? 0;
  return { ...sorted, relation: { kind: 'limit', input: sorted.relation, offset, count } };
}

export function bindBody(context: Context, body: Query['body'], targets?: readonly SqlType[]): Bound {
  if (body.kind === 'query') return bindQuery(context, body, targets);
  if (body.kind === 'select') return bindSelect(context, body, []);
  context.env.spend('SELECTs, joins and subqueries', body.span);
  return body.kind === 'values' ? bindValues(context, body, targets) : bindSetOperation(context, body);
}

export function wholeConstant(scope: Scope, syntax: Expression): number {
  const { value } = bindExpression(scope, syntax);
  if (value.kind === 'literal' && isIntegral(value.type) && value.value !== null && Number(value.value) >= 0)
    return Number(value.value);
  refuse('constant-argument', `${scope.place} takes a constant whole number, 0 or more`, syntax.span);
}

function bindValues(context: Context, { rows }: Values, targets: readonly SqlType[] | undefined): Bound {
  const scope = scopeOf(context, 'VALUES');
  const width = rows[0]?.values.length ?? 0;
  const cells = mapAll(rows, ({ values, span }) => {
    if (values.length !== width)
      refuse('column-count', `This row must have ${counted(width, 'column')}, like the first`, span);
    return bindAll(scope, values);
  });
  const columns = Array.from({ length: width }, (_, index) => {
    const values = cells.map((row) => row[index] as Typed);
    const target = targets?.length === width ? targets[index] : undefined;
    return target ? mapAll(values, (value) => cast(value, target)) : unify(values, 'A column of VALUES');
  });
  const outputs = columns.map((values, index) => outputFor(context, `col${index}`, values));
  const exprs = rows.map((_, row) => columns.map((values) => (values[row] as Typed).value));
  return { relation: { kind: 'values', rows: exprs, columns: columnsIn(outputs) }, outputs };
}

/** A column that holds these values, which have one type. */
function outputFor({ env }: Context, name: string, values: readonly Typed[]): Output {
  const output = newOutput(env, name, values[0] as Typed);
  return values.every(({ value }) => isUntypedNull(value)) ? output : { ...output, constant: undefined };
}

export function requireWidth({ outputs }: Bound, width: number, { span }: Query['body']): void {
  if (outputs.length !== width)
    refuse(
      'column-count',
      `This query must give ${counted(width, 'column')} like the first, not ${outputs.length}`,
      span,
    );
}

/** Beside a text, other plain values become texts. The other way round, '007' would lose its zeros. */
function keepingTexts(values: readonly Typed[]): readonly Typed[] {
  if (!values.some(({ value }) => value.type === 'string')) return values;
  return values.map((each) => (hasOrder(each.value.type) ? cast(each, { type: 'string' }) : each));
}

function bindSetOperation(context: Context, { operator, all, operands }: SetOperation): Bound {
  const { env } = context;
  const sides = operands.map((syntax) => ({ syntax, bound: bindBody(context, syntax) }));
  const names = sides[0]?.bound.outputs.map(({ column }) => column.name) ?? [];
  for (const { bound, syntax } of sides) requireWidth(bound, names.length, syntax);
  const columns = names.map((name, index) =>
    unify(
      keepingTexts(sides.map(({ bound, syntax }) => typedIn(bound.outputs[index] as Output, syntax.span))),
      `The column "${name}" of ${operator.toUpperCase()}`,
    ),
  );
  const converted = sides.map(({ bound }, side) =>
    reproject(
      env,
      bound,
      columns.map((values) => values[side] as Typed),
    ),
  );
  // Only a union has more than two sides. It is associative, so a long one can be a shallow tree.
  const combine = (parts: readonly Bound[]): Bound => {
    if (parts.length === 1) return parts[0] as Bound;
    const [left, right] = [combine(parts.slice(0, parts.length >> 1)), combine(parts.slice(parts.length >> 1))];
    const outputs = columns.map((values, index) => outputFor(context, names[index] ?? '', values));
    const relation: Relation = {
      kind: 'set',
      operator,
      all,
      left: left.relation,
      right: right.relation,
      columns: columnsIn(outputs),
    };
    return { relation, outputs };
  };
  return combine(converted);
}
