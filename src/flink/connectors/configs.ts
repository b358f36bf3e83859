import { type Config, configureAll, type Declarations } from '../../engine/connections/configure.js';
import type { AppPlan } from '../../plan/app.js';
import type { Sink, Source } from '../../sdk/index.js';

/** The options and the mapping of each source and sink of an app or a pipeline. */
export interface Configs {
  readonly sources: readonly Config<Source>[];
  readonly sinks: readonly Config<Sink>[];
}

export function configsOf(declarations: Declarations): Configs {
  const { sources, sinks } = declarations.plan;
  return {
    sources: configureAll(declarations, sources, (config) => config),
    sinks: configureAll(declarations, sinks, (config) => config),
  };
}

export function configsOfApp(plan: AppPlan): Configs {
  const schema = (name: string) => [...((plan.streams.get(name) ?? plan.windows.get(name))?.fields ?? [])];
  return configsOf({ plan, schema });
}

/** A user's connector is not Flink's, whatever its name. */
export function typeOf({ entry }: Config): string | undefined {
  return entry.origin.kind === 'built-in' ? entry.definition.name : undefined;
}
