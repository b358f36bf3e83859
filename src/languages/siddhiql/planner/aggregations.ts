import { type AggregationPlan, GRANULARITIES, type Granularity } from '../../../plan/app.js';
import { refuse } from '../../../plan/problems.js';
import type { Field } from '../../../sdk/index.js';
import { periodIn } from '../syntax/literals.js';
import type { AggregationDefinition, Annotation } from '../syntax/tree.js';
import { allowKeys, enabledPurge, findAnnotation, optionOf } from './annotations.js';
import { declare, type Environment, lookUp, requireNewName, titleOf } from './environment.js';
import { describeReading, planStreamInput, planTime } from './readings.js';
import { columnRelation } from './scope.js';
import { fixedRow, planSelection } from './selection.js';

const BUCKET_START: Field = { name: 'AGG_TIMESTAMP', type: 'long' };

/** Each granularity's key in `@retentionPeriod`, and Siddhi's default for it. */
const RETENTION: Readonly<Record<Granularity, { readonly key: string; readonly otherwise: string }>> = {
  second: { key: 'sec', otherwise: '120 sec' },
  minute: { key: 'min', otherwise: '24 hours' },
  hour: { key: 'hours', otherwise: '30 days' },
  day: { key: 'days', otherwise: '1 year' },
  month: { key: 'months', otherwise: 'all' },
  year: { key: 'years', otherwise: 'all' },
};

export function defineAggregation(env: Environment, definition: AggregationDefinition): void {
  const { name, text, granularities } = definition;
  requireNewName(env, name);
  checkClauses(definition);
  const source = lookUp(env, definition.input.source);
  if (source.kind !== 'stream') {
    refuse(
      'not-a-stream',
      `${titleOf(source)} cannot feed an aggregation`,
      definition.input.source.span,
      'Only a stream can.',
    );
  }
  const input = planStreamInput(env, definition.input, source);
  const relation = columnRelation(describeReading(definition.input, source, input.fields));
  const scope = { env, row: [relation], aggregator: '"aggregate by"' };
  const time = env.problems.attempt(() => definition.time && planTime(scope, definition.time, '"aggregate by"'));
  const retention = env.problems.attempt(() => retentionOf(definition.annotations, granularities)) ?? {};

  const { selection, columns } = planSelection(env, definition.selection, fixedRow(relation));
  const clash = columns.find((column) => column.name === BUCKET_START.name);
  if (clash)
    refuse('duplicate-column', `Every aggregation already has "${clash.name}"`, clash.span, 'Choose another name.');
  const fields = [BUCKET_START, ...columns.map((column) => ({ name: column.name, type: column.value.type }))];
  declare(env, {
    kind: 'aggregation',
    plan: { name: name.text, text, input, selection, time, granularities, retention, fields },
  });
}

function checkClauses({ input, selection }: AggregationDefinition): void {
  for (const handler of input.handlers) {
    if (handler.kind !== 'window') continue;
    refuse(
      'invalid-aggregation',
      'An aggregation cannot have a window',
      handler.call.span,
      'Its time buckets take the place of one.',
    );
  }
  const extra = selection.having ?? selection.orderBy[0]?.value ?? selection.limit ?? selection.offset;
  if (extra) {
    const hint = 'Filter, sort or limit the rows in the query that reads them.';
    refuse('invalid-aggregation', 'An aggregation has only "select" and "group by"', extra.span, hint);
  }
}

function retentionOf(
  annotations: readonly Annotation[],
  granularities: readonly Granularity[],
): AggregationPlan['retention'] {
  const purge = enabledPurge(annotations, []);
  if (!purge) return {};
  const periods = findAnnotation(purge.nested, 'retentionperiod');
  if (periods)
    allowKeys(
      periods,
      GRANULARITIES.map((unit) => RETENTION[unit].key),
    );
  const retention: Partial<Record<Granularity, number>> = {};
  for (const unit of granularities) {
    const { key, otherwise } = RETENTION[unit];
    const period = (periods && optionOf(periods, key)) ?? { text: otherwise, span: purge.span };
    if (period.text.toLowerCase() !== 'all') retention[unit] = periodIn(period);
  }
  return retention;
}
