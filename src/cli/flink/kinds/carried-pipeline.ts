import { carriedCatalog } from '../../../flink/pack/project.js';
import type { Context } from '../../../flink/worker/task.js';
import { type CompiledPipeline, compilePipeline } from '../../../pipeline/compile.js';
import { keyValues } from '../../flags.js';
import { FIELDS } from '../../pipeline/run.js';
import { ErrorLog } from '../../run/error-log.js';
import { logger } from '../../terminal/messages.js';
import type { PipelineWork } from '../pipeline-work.js';
import { sendingTo } from './error-records.js';

/** Compiles the job's pipeline again, with its error records going to the job's side output. */
export async function carriedPipeline(context: Context<PipelineWork>): Promise<CompiledPipeline> {
  const { source, flags } = context.job.work;
  const params = Object.fromEntries(keyValues('--set', flags.set));
  const catalog = carriedCatalog(process.cwd());
  const pipeline = await compilePipeline(source.text, { catalog, file: source.name, params, logger });
  const errors = sendingTo(context, new ErrorLog(), FIELDS);
  pipeline.flow.onErrors = (records) => {
    for (const record of records) errors.addAt(record);
  };
  return pipeline;
}
