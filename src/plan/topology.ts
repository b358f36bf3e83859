import type { AppPlan } from './app.js';
import { queriesOf } from './flow.js';
import type { QueryPlan } from './query.js';

/** Where events enter and leave an app. */
export interface Topology {
  /** The declared streams that no query or trigger feeds. */
  readonly entries: readonly string[];
  /** The streams that the app feeds and nothing in it reads. */
  readonly exits: readonly string[];
}

export function topologyOf(plan: AppPlan): Topology {
  const queries = queriesOf(plan);
  const read = new Set([
    ...queries.flatMap(({ input }) => inputsOf(input)),
    ...[...plan.aggregations.values()].map(({ input }) => input.source),
  ]);
  const inserted = new Set(queries.map(({ action }) => action.target));
  const triggered = new Set(plan.triggers.map(({ name }) => name));
  const streams = [...plan.streams.values()];
  const faults = new Set(streams.map(({ faultStream }) => faultStream));
  const entries = streams
    .filter(({ name, declared }) => declared && !inserted.has(name) && !triggered.has(name))
    .map(({ name }) => name);
  const hasSource = (name: string): boolean => plan.sources.some(({ stream }) => stream === name);
  const usedEntries = entries.filter((name) => read.has(name));
  return {
    entries: usedEntries.length > 0 ? usedEntries : entries,
    exits: [...plan.streams.keys(), ...plan.windows.keys()].filter(
      (name) =>
        plan.streams.get(name)?.isOutput ??
        (!read.has(name) &&
          !name.startsWith('#') &&
          (inserted.has(name) || triggered.has(name) || faults.has(name) || hasSource(name) || queries.length === 0)),
    ),
  };
}

/** All that a query reads: streams, and what it only looks up. */
export function inputsOf(input: QueryPlan['input']): string[] {
  switch (input.kind) {
    case 'stream':
      return [input.source];
    case 'join':
      return [input.left.input.source, input.right.input.source];
    case 'pattern':
      return input.steps.flatMap(({ operands }) => operands.map(({ source }) => source));
  }
}
