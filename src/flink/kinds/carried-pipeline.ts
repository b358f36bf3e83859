import { type CompiledPipeline, compilePipeline } from '../../pipeline/compile.js';
import { ErrorLog, PIPELINE_ERROR_FIELDS } from '../../pipeline/files/error-log.js';
import { keyValues } from '../../pipeline/files/flags.js';
import { carriedCatalog } from '../pack/project.js';
import type { PipelineWork } from '../pipeline/work.js';
import { logger } from '../worker/log.js';
import type { Context } from '../worker/task.js';
import { sendingTo } from './error-records.js';

/** Compiles the job's pipeline again, with its error records going to the job's side output. */
export async function carriedPipeline(context: Context<PipelineWork>): Promise<CompiledPipeline> {
  const { source, flags } = context.job.work;
  const params = Object.fromEntries(keyValues('--set', flags.set));
  const catalog = carriedCatalog(process.cwd());
  const pipeline = await compilePipeline(source.text, { catalog, file: source.name, params, logger });
  const errors = sendingTo(context, new ErrorLog(logger.error, pipeline.hidesValues), PIPELINE_ERROR_FIELDS);
  pipeline.flow.onErrors = (records) => {
    for (const record of records) errors.addAt(record);
  };
  return pipeline;
}
