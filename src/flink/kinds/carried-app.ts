import { compile } from '../../engine/compile.js';
import { Graph } from '../app/graph.js';
import type { AppWork } from '../app/work.js';
import { carriedCatalog } from '../pack/project.js';
import { cutIntoStages } from '../plan/index.js';
import { logger } from '../worker/log.js';

/** Plans the job's app again, as the command line did. */
export async function graphOf({ source, variables, replace, shape }: AppWork): Promise<Graph> {
  const catalog = carriedCatalog(process.cwd());
  const app = await compile(source.text, { file: source.name, catalog, variables, replace, logger });
  await app.stop();
  return new Graph(app.plan, cutIntoStages(app, new Set(shape.sources.flat())), shape);
}
