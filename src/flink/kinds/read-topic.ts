import { openTopicReader } from '../pipeline/topic-reader.js';
import { outsideOf, type PipelineWork } from '../pipeline/work.js';
import type { Task, TaskContext } from '../worker/task.js';
import { carriedPipeline } from './carried-pipeline.js';

export async function openTask(context: TaskContext<PipelineWork>): Promise<Task> {
  return openTopicReader(context, outsideOf(await carriedPipeline(context), context.job.work.flags).ends);
}
