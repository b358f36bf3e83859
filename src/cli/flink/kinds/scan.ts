import { QueryGraph, type QueryWork } from '../../../flink/batch/graph.js';
import { readShare } from '../../../flink/batch/scan-task.js';
import { carriedCatalog } from '../../../flink/pack/project.js';
import type { SplitContext } from '../../../flink/worker/task.js';
import { logger } from '../../terminal/messages.js';

export async function readSplit(context: SplitContext<QueryWork>): Promise<void> {
  await readShare(context, await QueryGraph.of(context.job.work, carriedCatalog(process.cwd()), logger));
}
