import { cutIntoStages, explainStages } from '../../flink/plan/index.js';
import { topologyOf } from '../../plan/topology.js';
import { type AppFlags, loadApp } from '../load-app.js';
import { kindOf } from './subject.js';

/** Takes it that the app's entries, the streams with a source, and all tables get rows from outside. */
export async function explainOnFlink(file: string, flags: AppFlags): Promise<string> {
  const kind = kindOf(file);
  if (kind === 'pipeline') return (await import('./pipeline-job.js')).explainPipelineOnFlink(file, flags);
  if (kind !== 'app')
    return (await (await import('./query-job.js')).planBatch(file, { flags, shards: 1 })).graph.explain();
  const app = await (await loadApp(file, flags)).compile();
  await app.stop();
  const { plan } = app;
  const fed = [...topologyOf(plan).entries, ...plan.sources.map(({ stream }) => stream), ...plan.tables.keys()];
  return explainStages(plan, cutIntoStages(app, new Set(fed)));
}
