import { QueryGraph, type QueryWork } from '../batch/graph.js';
import { readShare } from '../batch/scan-task.js';
import { carriedCatalog } from '../pack/project.js';
import { logger } from '../worker/log.js';
import type { SplitContext } from '../worker/task.js';

export async function readSplit(context: SplitContext<QueryWork>): Promise<void> {
  await readShare(context, await QueryGraph.of(context.job.work, carriedCatalog(process.cwd()), logger));
}
