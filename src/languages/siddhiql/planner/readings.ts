import { withArticle } from '../../../catalog/suggest.js';
import { parseGranularity } from '../../../plan/app.js';
import { computeFor, resolveCall } from '../../../plan/call.js';
import { widenTo } from '../../../plan/coercion.js';
import type { Expr } from '../../../plan/expression.js';
import { mapAll, refuse } from '../../../plan/problems.js';
import type { Step, StoredInput, StreamInput, WindowPlan } from '../../../plan/query.js';
import { describeValue, type Field, isIntegral, isTemporal } from '../../../sdk/index.js';
import type { Call, Expression, Range, Reading } from '../syntax/tree.js';
import { type Declared, type Environment, titleOf } from './environment.js';
import { allOf, planArguments, planCondition, planExpression } from './expressions.js';
import { findFunction } from './functions.js';
import { columnRelation, indexed, type Relation, rowOf, type Scope, storedRelation } from './scope.js';
import { planWindow } from './windows.js';

/** How a reading's own filters, and a query that reads nothing else, see its attributes. */
export function describeReading({ source, alias }: Reading, declared: Declared, fields: readonly Field[]) {
  const qualifiers = [...(alias ? [alias.text] : []), source.text, source.text.replace(/^[!#]/, '')];
  return { title: titleOf(declared), qualifiers, fields };
}

/** The events of a stream or named window, through its filters, stream functions and window. */
export function planStreamInput(env: Environment, reading: Reading, declared: Declared): StreamInput {
  let { fields } = declared.plan;
  let windowCall: Call | undefined;
  let window: WindowPlan | undefined;
  const before: Step[] = [];
  const after: Step[] = [];
  for (const handler of reading.handlers) {
    const relation = columnRelation(describeReading(reading, declared, fields));
    const steps = windowCall ? after : before;
    // A faulty filter or window leaves the attributes as they are, so the rest of the query can still be checked.
    if (handler.kind === 'filter') {
      const condition = env.problems.attempt(() => planFilter(env, handler.condition, relation));
      if (condition) steps.push({ kind: 'filter', condition });
    } else if (handler.kind === 'window') {
      if (windowCall || declared.kind === 'window') refuseSecondWindow(handler.call, reading);
      windowCall = handler.call;
      window = env.problems.attempt(() => planWindow(env, handler.call, relation));
    } else {
      const step = planStreamFunction(env, handler.call, relation);
      steps.push(step);
      fields = [...fields, ...step.call.outputs.map(({ name, type }) => ({ name, type }))];
    }
  }
  return { kind: 'stream', source: declared.plan.name, before, window, after, fields };
}

function planFilter(env: Environment, condition: Expression, relation: Relation): Expr {
  return planCondition({ env, row: [relation], aggregator: 'a filter' }, condition, 'A filter');
}

function refuseSecondWindow({ span }: Call, { source }: Reading): never {
  const hint = 'Insert the events into another stream, and put the second window on that.';
  refuse('second-window', `${source.text} already has a window here`, span, hint);
}

function planStreamFunction(env: Environment, written: Call, input: Relation): Extract<Step, { kind: 'process' }> {
  const scope: Scope = { env, row: [input], aggregator: 'the argument of a stream function' };
  const entries = findFunction(env, ['table', 'streamProcessor'], written.name);
  const call = resolveCall(entries, planArguments(scope, written), rowOf(scope), written.span);
  const outputs = indexed(computeFor(call, call.entry.definition.columns), input.fields.length);
  const clash = outputs.find(({ name }) => input.fields.some((field) => field.name === name));
  if (clash) {
    const message = `${written.name.text} adds an attribute "${clash.name}", but there already is one`;
    refuse('duplicate-column', message, written.span, 'Rename that attribute in an earlier query.');
  }
  return { kind: 'process', call: { ...call, outputs } };
}

/** Where a stored input is read, beside the reading itself. */
export interface Search {
  /** A further condition on the stored rows. */
  readonly on?: Expression;
  readonly range: Range | undefined;
  /** What `within` and `per` can read. */
  readonly trigger: readonly Relation[];
}

/** The rows of a table, a named window or an aggregation. */
export function planStoredInput(env: Environment, reading: Reading, declared: Declared, search: Search): StoredInput {
  const { name: source, fields } = declared.plan;
  const conditions = reading.handlers.map((handler) => {
    if (handler.kind === 'filter') return handler.condition;
    if (handler.kind === 'window' && declared.kind === 'window') refuseSecondWindow(handler.call, reading);
    const message = `${titleOf(declared)} is searched here, so it can have filters but no ${handler.kind}`;
    return refuse('misplaced-handler', message, handler.call.span);
  });
  const relation = storedRelation(describeReading(reading, declared, fields));
  const all = search.on ? [...conditions, search.on] : conditions;
  const filter = env.problems.attempt(() => allOf(mapAll(all, (condition) => planFilter(env, condition, relation))));
  if (declared.kind !== 'aggregation') {
    return { kind: declared.kind === 'table' ? 'table' : 'namedWindow', source, fields, filter };
  }

  const { granularities } = declared.plan;
  if (!search.range) {
    const hint = `Add them after any "on", as in: within '2026-01-** **:**:**' per '${granularities[0]}s'.`;
    refuse('invalid-range', `Reading aggregation ${source} needs "within" and "per"`, reading.source.span, hint);
  }
  const scope: Scope = { env, row: search.trigger, aggregator: '"within" or "per"' };
  const within = mapAll(search.range.within, (bound) => planTime(scope, bound, '"within"'));
  if (within.length === 1 && within[0]?.type !== 'string') {
    const hint = `Give a start and an end, or a whole period, as in: within '2026-01-** **:**:**'.`;
    refuse('invalid-range', 'One number is not a range of time', search.range.span, hint);
  }
  return { kind: 'aggregation', source, fields, filter, within, per: planPer(scope, search.range.per, granularities) };
}

/** Refuses `within` and `per` unless one of these inputs is an aggregation. */
export function requireAggregation(range: Range | undefined, inputs: readonly Declared[]): void {
  if (!range || inputs.some(({ kind }) => kind === 'aggregation')) return;
  refuse('invalid-range', '"within" and "per" are only for reading an aggregation', range.span);
}

/** A point in time, as a long or as a string. */
export function planTime(scope: Scope, written: Expression, place: string): Expr {
  const time = planExpression(scope, written);
  if (time.type === 'string') return time;
  if (isIntegral(time.type) || isTemporal(time.type)) return widenTo(time, 'long');
  const hint = "A time is epoch milliseconds in a long, a timestamp, or a string such as '2026-01-31 23:59:00'.";
  refuse('type-mismatch', `${place} needs a time, not ${withArticle(time.type)}`, written.span, hint);
}

function planPer(scope: Scope, written: Expression, granularities: readonly string[]): Expr {
  const hint = `The aggregation keeps ${granularities.map((unit) => `'${unit}s'`).join(', ')}.`;
  const unquoted = written.kind === 'reference' && parseGranularity(written.name.text);
  if (unquoted && !rowOf(scope).fields.some(({ name }) => name === written.name.text)) {
    refuse('invalid-range', 'The unit after "per" goes in quotes', written.span, hint);
  }
  const per = planExpression(scope, written);
  if (per.type !== 'string')
    refuse('type-mismatch', `"per" needs a string, not ${withArticle(per.type)}`, written.span, hint);
  if (per.kind === 'literal' && !granularities.includes(parseGranularity(String(per.value)) ?? '')) {
    refuse('invalid-range', `The aggregation has no rows per ${describeValue(per.value)}`, written.span, hint);
  }
  return per;
}
