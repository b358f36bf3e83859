import { column, columnsRead, type Expr, isVolatile, mapArguments, mapOperands, nodesOf } from './expression.js';
import type { QueryPlan, Selection, Step } from './query.js';

/**
 * Works out group keys and aggregates' arguments before the window, which then stores them. So what leaves an
 * aggregate is exactly what entered it, no function runs twice for one row, and a row that fails never takes a place.
 */
export function hoistAggregateInputs(query: QueryPlan, rowsLeave: boolean): QueryPlan {
  const { input, selection } = query;
  if (input.kind !== 'stream' || !input.window || input.window.order === 'never') return query;
  const width =
    input.fields.length - input.after.flatMap((step) => (step.kind === 'process' ? step.call.outputs : [])).length;
  // A later filter may be there to keep rows from a function that fails on them.
  const seesEveryRow = input.after.length === 0 && !input.window.edits;

  const hoistable = (expr: Expr): boolean => {
    if (expr.kind === 'column' || expr.kind === 'literal' || [...columnsRead([expr])].some((index) => index >= width))
      return false;
    const changes = isVolatile(expr) || nodesOf(expr).some((node) => node.kind === 'eventTime');
    return changes ? rowsLeave : seesEveryRow;
  };
  const args = selection.aggregates.flatMap((call) => call.args.filter((arg) => arg.parameter.passing !== 'lazy'));
  const values = [...selection.groupBy, ...args.map((arg) => arg.value)].filter(hoistable);
  if (values.length === 0) return query;

  const shift = (expr: Expr): Expr =>
    expr.kind === 'column' && expr.index >= width
      ? column(expr.index + values.length, expr.type)
      : mapOperands(expr, shift);
  const stored = (expr: Expr): Expr =>
    values.includes(expr) ? column(width + values.indexOf(expr), expr.type) : shift(expr);
  const computed = values.map(({ type }, index) => ({ name: `#${index + 1}`, type }));
  return {
    ...query,
    input: {
      ...input,
      before: [...input.before, { kind: 'compute', values, hoisted: true }],
      after: input.after.map((step) => mapStep(step, shift)),
      fields: input.fields.toSpliced(width, 0, ...computed),
    },
    selection: {
      ...mapOutputs(selection, shift),
      groupBy: selection.groupBy.map(stored),
      aggregates: selection.aggregates.map((call) => mapArguments(call, stored)),
    },
  };
}

export function hoistedIn(input: QueryPlan['input']): readonly Expr[] {
  const last = input.kind === 'stream' ? input.before.at(-1) : undefined;
  return last?.kind === 'compute' && last.hoisted ? last.values : [];
}

function mapStep(step: Step, change: (expr: Expr) => Expr): Step {
  switch (step.kind) {
    case 'filter':
      return { ...step, condition: change(step.condition) };
    case 'process':
      return { ...step, call: mapArguments(step.call, change) };
    case 'compute':
      return { ...step, values: step.values.map(change) };
  }
}

export function mapOutputs(selection: Selection, change: (expr: Expr) => Expr): Selection {
  return {
    ...selection,
    columns: selection.columns.map(({ name, value }) => ({ name, value: change(value) })),
    having: selection.having && change(selection.having),
    orderBy: selection.orderBy.map((key) => ({ ...key, value: change(key.value) })),
  };
}
