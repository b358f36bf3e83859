// Which of an app's connections a new version keeps, closes and opens.
import { isDeepStrictEqual } from 'node:util';
import { codePrintOf } from '../../catalog/code-print.js';
import type { Config } from './configure.js';
import type { RunningSink } from './running-sink.js';
import type { RunningSource } from './running-source.js';

export interface Ends {
  readonly sources: readonly RunningSource[];
  readonly sinks: readonly RunningSink[];
}

/** Those that are declared as before, and have not failed, stay. */
export function succession(old: Ends, fresh: Ends): { ends: Ends; gone: Ends; added: Ends } {
  const ends = { sources: carryOver(old.sources, fresh.sources), sinks: carryOver(old.sinks, fresh.sinks) };
  return { ends, gone: without(old, ends), added: without(ends, old) };
}

/** The new sink that can take what an old one has not delivered. */
export function heirOf({ config: old }: RunningSink, added: Ends): RunningSink | undefined {
  return added.sinks.find(
    ({ config }) => config.id === old.id && isDeepStrictEqual(config.context.fields, old.context.fields),
  );
}

function without(ends: Ends, others: Ends): Ends {
  return {
    sources: ends.sources.filter((source) => !others.sources.includes(source)),
    sinks: ends.sinks.filter((sink) => !others.sinks.includes(sink)),
  };
}

function carryOver<End extends RunningSource | RunningSink>(old: readonly End[], fresh: readonly End[]): End[] {
  const alive = old.filter(({ link }) => link.state !== 'failed');
  const kept = new Map(alive.map((end) => [printOf(end.config), end]));
  return fresh.map((end) => kept.get(printOf(end.config)) ?? end);
}

function printOf({ id, context, entry, mapping, settings }: Config): string {
  const parts = [id, context, codePrintOf(entry), mapping && codePrintOf(mapping.entry), settings];
  return JSON.stringify(parts, (key, value) =>
    key === 'span' ? undefined : value instanceof Map ? [...value] : value,
  );
}
