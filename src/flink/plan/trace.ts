import type { AppPlan, PartitionPlan } from '../../plan/app.js';
import { column, type Expr, isVolatile, mapColumns, nodesOf } from '../../plan/expression.js';
import type { PatternInput } from '../../plan/pattern.js';
import type { JoinInput, QueryPlan, StreamInput } from '../../plan/query.js';
import { isSameValue } from '../../plan/same-value.js';
import { offsetOf } from '../../plan/search.js';

/** A value that an event of `source` shows by itself, before any query has seen it. */
export interface Origin {
  readonly source: string;
  readonly value: Expr;
}

/** The expression with each column replaced, unless one is unknown or the value depends on more than columns. */
function substitute(expr: Expr, columns: readonly (Expr | undefined)[]): Expr | undefined {
  const isKnown = (node: Expr): boolean =>
    node.kind === 'column' ? columns[node.index] !== undefined : node.kind !== 'eventTime';
  if (isVolatile(expr) || !nodesOf(expr).every(isKnown)) return undefined;
  return mapColumns(expr, ({ index }) => columns[index] as Expr);
}

/** Traces a value of the row that reaches a query's selection. */
export function originInRow(input: QueryPlan['input'], expr: Expr, app: AppPlan): Origin | undefined {
  switch (input.kind) {
    case 'stream':
      return originInStream(input, expr, 0, app);
    case 'join':
      return originInJoin(input, expr, app);
    case 'pattern':
      return originInPattern(input, expr);
  }
}

/** `offset` is where the input's columns start in the row that `expr` reads. */
export function originInStream(input: StreamInput, expr: Expr, offset: number, app: AppPlan): Origin | undefined {
  const { source, before, window, after } = input;
  if (window?.edits) return undefined;
  const row: (Expr | undefined)[] = app.streams.get(source)?.fields.map(({ type }, index) => column(index, type)) ?? [];
  for (const step of [...before, ...after]) {
    if (step.kind === 'compute') row.push(...step.values.map((value) => substitute(value, row)));
    if (step.kind !== 'process') continue;
    if (step.call.entry.definition.kind === 'streamProcessor') return undefined;
    row.push(...step.call.outputs.map(() => undefined));
  }
  const value = substitute(expr, [...Array<undefined>(offset), ...row]);
  return value && { source, value };
}

function originInJoin(join: JoinInput, expr: Expr, app: AppPlan): Origin | undefined {
  const { left, right } = join;
  // The partner of an outer side may be missing, and its columns are then null.
  const whole = [...(right.outer ? [] : [left]), ...(left.outer ? [] : [right])];
  return whole
    .map((side) => side.input.kind === 'stream' && originInStream(side.input, expr, offsetOf(join, side), app))
    .find((origin): origin is Origin => Boolean(origin));
}

function originInPattern({ steps, captures }: PatternInput, expr: Expr): Origin | undefined {
  const capture = expr.kind === 'column' ? captures[expr.index] : undefined;
  if (capture?.kind !== 'bound' || capture.part === 'time' || ![0, -1].includes(capture.position as number))
    return undefined;
  const certain = steps.flatMap((step) =>
    step.kind === 'and' || (step.kind === 'count' && step.min > 0) ? step.operands : [],
  );
  const operand = certain.find((each) => each.kind === 'event' && each.slot === capture.slot);
  return operand && { source: operand.source, value: column(capture.part, capture.type) };
}

/** Traces a value of the rows that a query writes. */
export function originOfOutput(query: QueryPlan, expr: Expr, app: AppPlan): Origin | undefined {
  const selected = query.selection.columns.map(({ value }) => value);
  const inRow = substitute(expr, selected);
  return inRow && originInRow(query.input, inRow, app);
}

/** Whether a value of the rows that a partition writes to a stream is always the key of the instance. */
export function isPartitionKey(
  partition: PartitionPlan,
  { source, value }: Origin,
  app: AppPlan,
  passed: readonly string[] = [],
): boolean {
  const writers = partition.queries.filter(({ action }) => action.target === source);
  if (writers.length === 0 || passed.includes(source)) return false;
  return writers.every((writer) => {
    const origin = originOfOutput(writer, value, app);
    if (!origin) return false;
    if (partition.innerStreams.includes(origin.source))
      return isPartitionKey(partition, origin, app, [...passed, source]);
    const key = partition.keys.find((each) => each.source === origin.source);
    return key?.kind === 'value' && isSameValue(key.value, origin.value);
  });
}
