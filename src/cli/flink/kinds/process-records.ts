import { openProcessor } from '../../../flink/pipeline/processor.js';
import type { Task, TaskContext } from '../../../flink/worker/task.js';
import { outsideOf, type PipelineWork } from '../pipeline-work.js';
import { carriedPipeline } from './carried-pipeline.js';

export async function openTask(context: TaskContext<PipelineWork>): Promise<Task> {
  const pipeline = await carriedPipeline(context);
  return openProcessor(context, pipeline, outsideOf(pipeline, context.job.work.flags));
}
