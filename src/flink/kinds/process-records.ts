import { openProcessor } from '../pipeline/processor.js';
import { outsideOf, type PipelineWork } from '../pipeline/work.js';
import type { Task, TaskContext } from '../worker/task.js';
import { carriedPipeline } from './carried-pipeline.js';

export async function openTask(context: TaskContext<PipelineWork>): Promise<Task> {
  const pipeline = await carriedPipeline(context);
  return openProcessor(context, pipeline, outsideOf(pipeline, context.job.work.flags));
}
