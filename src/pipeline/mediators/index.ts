import type { Mediators, MediatorsOptions } from './api.js';

/** Loads `<enrich>` and `<property>` elements. Rejects with a `CompileError`. The XML code is loaded only now. */
export async function mediators(configuration: string, options: MediatorsOptions = {}): Promise<Mediators> {
  const { loadMediators } = await import('./mediators.js');
  return loadMediators(configuration, options);
}
