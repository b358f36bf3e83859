import { cutIntoStages, explainStages } from '../../flink/plan/index.js';
import { topologyOf } from '../../plan/topology.js';
import { CommandError } from '../exit.js';
import { isPipelineFile, isSqlFile } from '../files/source-text.js';
import { type AppFlags, loadApp } from '../load-app.js';

/** Takes it that the app's entries, the streams with a source, and all tables get rows from outside. */
export async function explainOnFlink(file: string, flags: AppFlags): Promise<string> {
  if (isPipelineFile(file) || isSqlFile(file)) throw new CommandError('--flink is for streaming apps');
  const app = await (await loadApp(file, flags)).compile();
  await app.stop();
  const { plan } = app;
  const fed = [...topologyOf(plan).entries, ...plan.sources.map(({ stream }) => stream), ...plan.tables.keys()];
  return explainStages(plan, cutIntoStages(app, new Set(fed)));
}
