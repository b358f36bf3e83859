import { withArticle } from '../../../catalog/suggest.js';
import { predicate } from '../../../library/streamsql/predicate.js';
import { field, time } from '../../../library/streamsql/ranges.js';
import { recent } from '../../../library/streamsql/recent.js';
import { tuples } from '../../../library/streamsql/tuples.js';
import { resolveCall } from '../../../plan/call.js';
import { widenTo } from '../../../plan/coercion.js';
import type { Span } from '../../../plan/diagnostic.js';
import { type Expr, literal } from '../../../plan/expression.js';
import { refuse } from '../../../plan/problems.js';
import type { ConditionPlan, WindowPlan } from '../../../plan/query.js';
import { planWindowCall } from '../../../plan/window-call.js';
import { isIntegral, isNumeric, type Window } from '../../../sdk/index.js';
import { bindCondition, bindExpression } from '../../sql/expressions/bind.js';
import { cast } from '../../sql/expressions/conversions.js';
import { rowOf, type Scope } from '../../sql/expressions/scope.js';
import type { Amount, Dimension, Predicate, WindowSpec } from '../syntax/tree.js';
import { unsupported } from '../syntax/words.js';
import { Aggregates } from './aggregates.js';
import { timestampAt } from './expressions.js';

const SECOND = 1000;

type Sized = Exclude<Dimension, { kind: 'predicate' }>;

/** What a window with a SIZE measures. */
interface Measure {
  /** A double, for a window ON a field. */
  readonly position: Expr | undefined;
  /** What the text's amounts are multiplied by: times are written in seconds, and kept in milliseconds. */
  readonly unit: number;
  readonly isWhole: boolean;
}

/** An amount that must be above 0 and, in its unit, whole. */
export function wholeAmount({ value, span }: Amount, what: string, unit = 1): number {
  const amount = Number((value * unit).toPrecision(15));
  if (Number.isSafeInteger(amount) && amount > 0) return amount;
  const rule = unit === 1 ? 'a whole number above 0' : 'a number of seconds above 0, in whole milliseconds';
  refuse('invalid-window', `${what} must be ${rule}`, span);
}

export function milliseconds(amount: Amount, what: string): number {
  return wholeAmount(amount, what, SECOND);
}

function measured(amount: Amount, what: string, { unit, isWhole }: Measure): number {
  if (isWhole) return wholeAmount(amount, what, unit);
  return amount.value > 0 ? amount.value : refuse('invalid-window', `${what} must be above 0`, amount.span);
}

function measureOf(scope: Scope, dimension: Sized): Measure {
  if (dimension.kind !== 'field')
    return { position: undefined, unit: dimension.kind === 'time' ? SECOND : 1, isWhole: true };
  const { value, span } = bindExpression(scope, dimension.field);
  if (value.type === 'timestamp')
    return { position: widenTo(widenTo(value, 'long'), 'double'), unit: SECOND, isWhole: true };
  if (isNumeric(value.type)) return { position: widenTo(value, 'double'), unit: 1, isWhole: false };
  refuse('type-mismatch', `A window is ON a number or a timestamp, not ${withArticle(value.type)}`, span);
}

/** A limit of a window, which is a double in the window's unit, in the type of what the window measures. */
export function typedLimit(scope: Scope, { dimension, offset, span }: WindowSpec, value: Expr): Expr {
  if (dimension.kind === 'predicate') return value;
  const type = dimension.kind === 'field' ? bindExpression(scope, dimension.field).value.type : 'long';
  const whole = cast({ value, span }, { type: 'long' }).value;
  if (dimension.kind === 'time' || type === 'timestamp') return timestampAt(whole, span);
  const amounts = [dimension.size, dimension.advance, offset];
  return isIntegral(type) && amounts.every((amount) => Number.isInteger(amount?.value ?? 0)) ? whole : value;
}

function callWindow(
  definition: Window,
  args: readonly Expr[],
  scope: Scope,
  span: Span,
  conditions: ReadonlyMap<string, ConditionPlan> = new Map(),
): WindowPlan {
  const row = rowOf(scope);
  const fieldIn = (value: Expr): (typeof row.fields)[number] | undefined =>
    value.kind === 'widen' ? fieldIn(value.value) : value.kind === 'column' ? row.fields[value.index] : undefined;
  const written = args.map((value) => ({ value, span, field: fieldIn(value) }));
  const call = resolveCall([{ name: definition.name, definition, origin: { kind: 'built-in' } }], written, row, span);
  return planWindowCall(call, (text) => conditions.get(text) as ConditionPlan);
}

const double = (value: number | null) => literal(value, 'double');

function refuseOptions(where: string, options: Readonly<Record<string, Span | undefined>>): void {
  for (const [option, span] of Object.entries(options)) if (span) unsupported(`${option} ${where}`, span);
}

/** `limits` is the index of the two columns that stand for `openval` and `closeval`, if the query reads them. */
export function planAggregateWindow(scope: Scope, spec: WindowSpec, limits: number | null): WindowPlan {
  const { dimension, partial, offset, span } = spec;
  const timeout = double(spec.timeout ? milliseconds(spec.timeout, 'TIMEOUT') : null);
  if (dimension.kind === 'predicate') {
    refuseOptions('in a PREDICATE window', { PARTIAL: partial, OFFSET: offset?.span });
    return planPredicates(scope, dimension, timeout, span);
  }
  const measure = measureOf(scope, dimension);
  const size = measured(dimension.size, 'SIZE', measure);
  const advance = dimension.advance ? measured(dimension.advance, 'ADVANCE', measure) : size;
  const common = [double(size), double(advance), literal(Boolean(partial), 'bool'), timeout, literal(limits, 'int')];
  if (dimension.kind === 'tuples') {
    refuseOptions('in a window of TUPLES', { OFFSET: offset?.span });
    if (advance > size)
      refuse(
        'invalid-window',
        'A window of TUPLES cannot ADVANCE by more than its SIZE',
        dimension.advance?.span ?? span,
      );
    return callWindow(tuples, common, scope, span);
  }
  const { position } = measure;
  const start = offset?.value ? measured(offset, 'OFFSET', measure) : 0;
  const args = [...common, double(start)];
  return position ? callWindow(field, [position, ...args], scope, span) : callWindow(time, args, scope, span);
}

function planPredicates(
  scope: Scope,
  { open, close, emit }: Dimension & { kind: 'predicate' },
  timeout: Expr,
  span: Span,
): WindowPlan {
  const conditions = new Map<string, ConditionPlan>();
  const plan = ({ test: syntax, text }: Predicate, place: string): Expr => {
    const aggregates = new Aggregates(scope, scope.bindings.length);
    const test = bindCondition({ ...scope, place, aggregate: aggregates.bind }, syntax);
    if (aggregates.calls.length === 0) return test;
    conditions.set(text, { aggregates: aggregates.calls, test });
    return literal(text, 'string');
  };
  const opens = open ? bindCondition({ ...scope, place: 'OPEN ON' }, open.test) : literal(true, 'bool');
  const args = [timeout, opens, plan(close, 'CLOSE ON'), ...(emit ? [plan(emit, 'EMIT ON')] : [])];
  return callWindow(predicate, args, scope, span, conditions);
}

/** The window of one side of a join, which slides with every tuple. */
export function planJoinWindow(scope: Scope, spec: WindowSpec): { window: WindowPlan; size: number } & Measure {
  const { dimension, span } = spec;
  if (dimension.kind === 'predicate') unsupported('A PREDICATE window in a join', span);
  refuseOptions('in a join', {
    'An ADVANCE other than 1': dimension.advance?.value === 1 ? undefined : dimension.advance?.span,
    PARTIAL: spec.partial,
    'PARTITION BY': spec.partitionBy[0]?.span,
    OFFSET: spec.offset?.span,
    TIMEOUT: spec.timeout?.span,
  });
  const measure = measureOf(scope, dimension);
  const size = wholeAmount(dimension.size, 'SIZE', measure.unit);
  const args = measure.position ? [double(size), measure.position] : [double(size)];
  return { ...measure, size, window: callWindow(recent[dimension.kind], args, scope, span) };
}
