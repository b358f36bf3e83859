import { refuse } from '../../../plan/problems.js';
import type { EventKinds, OnDemandPlan, QueryPlan } from '../../../plan/query.js';
import type { OnDemand, Query } from '../syntax/tree.js';
import { planAction } from './actions.js';
import { findAnnotation, optionOf } from './annotations.js';
import { type Environment, lookUp, lookUpEvents, lookUpTable } from './environment.js';
import { planJoin } from './joins.js';
import { planPattern } from './patterns.js';
import { describeReading, planStoredInput, planStreamInput, requireAggregation } from './readings.js';
import { columnRelation } from './scope.js';
import { fixedRow, type InputRow, planSelection } from './selection.js';

/** Gives `undefined` once it has reported why the query is refused. */
export function planQuery(env: Environment, query: Query): QueryPlan | undefined {
  const { text, span, rate } = query;
  const plan = env.problems.attempt((): QueryPlan => {
    const { input, row } = planInput(env, query.input);
    const { selection, columns } = planSelection(env, query.selection, row);
    const action = planAction(env, query.action, columns);
    const name = queryName(query)?.text;
    return { kind: 'query', name, text, span, input, selection, rate, events: eventKindsOf(query), action };
  });
  if (!plan && query.action.kind === 'insert') env.broken.add(query.action.target.text);
  return plan;
}

export function queryName({ annotations }: Query) {
  const info = findAnnotation(annotations, 'info');
  return info && optionOf(info, 'name');
}

function planInput(env: Environment, written: Query['input']): { input: QueryPlan['input']; row: InputRow } {
  if (written.kind === 'join') return planJoin(env, written);
  if (written.kind === 'pattern') return planPattern(env, written);
  const declared = lookUpEvents(env, written.source);
  const input = planStreamInput(env, written, declared);
  return { input, row: fixedRow(columnRelation(describeReading(written, declared, input.fields))) };
}

function eventKindsOf({ rate, action }: Query): EventKinds {
  if (rate?.kind !== 'snapshot') return action.events ?? 'current';
  if (action.events === undefined || action.events === 'all') return 'all';
  const message = `A snapshot cannot be limited to ${action.events} events`;
  refuse('invalid-rate', message, action.span, `Leave out "${action.events} events".`);
}

export function planOnDemandQuery(env: Environment, query: OnDemand): OnDemandPlan {
  if (query.kind === 'write') {
    lookUpTable(env, query.action.target, 'An on-demand query that writes');
    const { selection, columns } = planSelection(env, query.selection, fixedRow());
    const [aggregate] = selection.aggregates;
    if (aggregate) refuse('misplaced-aggregate', 'A query with no "from" has nothing to aggregate', aggregate.span);
    return { input: undefined, selection, action: planAction(env, query.action, columns) };
  }
  const { input: reading, on, range } = query;
  const declared = lookUp(env, reading.source);
  if (declared.kind === 'stream') {
    const hint = 'Insert its events into a table or a named window, and query that.';
    refuse('not-stored', `Stream ${reading.source.text} keeps no events to query`, reading.source.span, hint);
  }
  requireAggregation(range, [declared]);
  const input = planStoredInput(env, reading, declared, { on, range, trigger: [] });
  const row = fixedRow(columnRelation(describeReading(reading, declared, input.fields)));
  return { input, selection: planSelection(env, query.selection, row).selection, action: undefined };
}
