import type { PartitionKey, PartitionPlan } from '../../../plan/app.js';
import { widenTo } from '../../../plan/coercion.js';
import { mapAll, refuse } from '../../../plan/problems.js';
import { isNumeric, widerOf } from '../../../sdk/index.js';
import { periodIn } from '../syntax/literals.js';
import type * as syntax from '../syntax/tree.js';
import { enabledPurge, optionOf } from './annotations.js';
import { type Environment, lookUpEvents, titleOf } from './environment.js';
import { planCondition, planExpression } from './expressions.js';
import { planQuery } from './queries.js';
import { columnRelation, type Scope } from './scope.js';

/** `number` is the partition's place among the app's partitions, from 0. */
export function planPartition(outer: Environment, partition: syntax.Partition, number: number): PartitionPlan {
  const keys = outer.problems.attempt(() => planKeys(outer, partition.keys)) ?? [];
  const purge = outer.problems.attempt(() => purgeOf(partition.annotations));
  const env = { ...outer, partition: number };
  const queries = partition.queries.flatMap((query) => (query.kind === 'query' && planQuery(env, query)) || []);
  const targets = queries.map(({ action }) => action.target);
  const innerStreams = [...new Set(targets.filter((name) => name.startsWith('#')))];
  return { kind: 'partition', text: partition.text, keys, queries, innerStreams, purge };
}

function planKeys(env: Environment, written: readonly syntax.PartitionKey[]): PartitionKey[] {
  const keys = mapAll(written, (key, index) => {
    const { text, span } = key.source;
    if (written.findIndex(({ source }) => source.text === text) < index) {
      const hint = 'A stream has one key in a partition. To split further, use "group by" inside it.';
      refuse('duplicate-key', `${text} already has a key`, span, hint);
    }
    return planKey(env, key);
  });
  // Equal numbers from different streams must lead to the same instance.
  const types = keys.flatMap((key) => (key.kind === 'value' && isNumeric(key.value.type) ? [key.value.type] : []));
  const widest = types.reduce(widerOf, 'byte');
  return keys.map((key) =>
    key.kind === 'value' && isNumeric(key.value.type) ? { ...key, value: widenTo(key.value, widest) } : key,
  );
}

function planKey(env: Environment, key: syntax.PartitionKey): PartitionKey {
  const declared = lookUpEvents(env, key.source);
  const { name: source, fields } = declared.plan;
  const row = [columnRelation({ title: titleOf(declared), qualifiers: [source], fields })];
  const scope: Scope = { env, row, aggregator: 'the key of a partition' };
  if (key.kind === 'value') return { kind: 'value', source, value: planExpression(scope, key.value) };
  const ranges = mapAll(key.ranges, ({ condition, label }) => ({
    condition: planCondition(scope, condition, 'A range'),
    label,
  }));
  return { kind: 'ranges', source, ranges };
}

function purgeOf(annotations: readonly syntax.Annotation[]): PartitionPlan['purge'] {
  const purge = enabledPurge(annotations, ['idle.period']);
  if (!purge) return undefined;
  const idle = optionOf(purge, 'idle.period');
  if (!idle) {
    const hint = "Say how long a key may go without events, as in: idle.period='1 hour'.";
    refuse('invalid-annotation', `@${purge.name} needs an idle.period`, purge.span, hint);
  }
  return { interval: periodIn(optionOf(purge, 'interval') ?? idle), idle: periodIn(idle) };
}
