import type { Config } from '../../engine/connections/configure.js';
import type { Sink } from '../../sdk/index.js';
import { typeOf } from '../connectors/configs.js';
import { fileEncoder } from '../connectors/file-messages.js';
import { FIRST_WRITER } from '../pipeline/layout.js';
import { openMessageWriter } from '../pipeline/message-writer.js';
import { outsideOf, type PipelineWork } from '../pipeline/work.js';
import type { Task, TaskContext } from '../worker/task.js';
import { carriedPipeline } from './carried-pipeline.js';

export async function openTask(context: TaskContext<PipelineWork>): Promise<Task> {
  const { outputs, ends } = outsideOf(await carriedPipeline(context), context.job.work.flags);
  const sink = ends.sinks[context.node - FIRST_WRITER - outputs.length] as Config<Sink>;
  return openMessageWriter(context, typeOf(sink) === 'file' ? fileEncoder(sink).heading : '');
}
