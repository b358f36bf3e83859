import { type Config, configureAll } from '../../engine/connections/configure.js';
import type { AppPlan, ConnectorPlan } from '../../plan/app.js';
import type { Sink, Source } from '../../sdk/index.js';

/** The options and the mapping of each of an app's sources, or of its sinks. */
export function configsOf<D extends Source | Sink>(
  plan: AppPlan,
  connectors: readonly ConnectorPlan<D>[],
): Config<D>[] {
  const schema = (name: string) => [...((plan.streams.get(name) ?? plan.windows.get(name))?.fields ?? [])];
  return configureAll({ plan, schema }, connectors, (config) => config);
}
