import type { Catalog } from '../../catalog/catalog.js';
import { type CompiledPipeline, compilePipeline } from '../../pipeline/compile.js';
import { keyValues } from '../flags.js';
import { type AppFlags, loadApp } from '../load-app.js';
import { logger } from '../terminal/messages.js';

export interface LoadedPipeline extends CompiledPipeline {
  readonly catalog: Catalog;
}

export async function loadPipeline(file: string, flags: AppFlags): Promise<LoadedPipeline> {
  const { source, catalog } = await loadApp(file, flags);
  const params = Object.fromEntries(keyValues('--set', flags.set));
  return { ...(await compilePipeline(source.text, { catalog, file, params, logger })), catalog };
}
