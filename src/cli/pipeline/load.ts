import { type CompiledPipeline, compilePipeline } from '../../pipeline/compile.js';
import { keyValues } from '../flags.js';
import { type AppFlags, loadApp } from '../load-app.js';
import { logger } from '../terminal/messages.js';

export async function loadPipeline(file: string, flags: AppFlags): Promise<CompiledPipeline> {
  const { source, catalog } = await loadApp(file, flags);
  const params = Object.fromEntries(keyValues('--set', flags.set));
  return compilePipeline(source.text, { catalog, file, params, logger });
}
