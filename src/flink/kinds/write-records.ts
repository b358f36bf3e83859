import { isGzipName } from '../../catalog/formats.js';
import { FormatOptions } from '../../pipeline/files/formats.js';
import { FIRST_WRITER, type Output } from '../pipeline/layout.js';
import { outsideOf, type PipelineWork } from '../pipeline/work.js';
import { openRecordWriter } from '../pipeline/writer.js';
import { PartBytes } from '../worker/part-bytes.js';
import type { Task, TaskContext } from '../worker/task.js';
import { carriedPipeline } from './carried-pipeline.js';

export async function openTask(context: TaskContext<PipelineWork>): Promise<Task> {
  const { flags } = context.job.work;
  const pipeline = await carriedPipeline(context);
  const output = outsideOf(pipeline, flags).outputs[context.node - FIRST_WRITER] as Output;
  const { stage, target, format } = output;
  const bytes = new PartBytes(context, isGzipName(target.fixedPath ?? ''));
  const given = new FormatOptions('--output-option', flags.outputOption);
  return openRecordWriter(context, {
    ...output,
    flow: pipeline.flow,
    bytes,
    begin: (fields) =>
      given.open(format, (own) => {
        const options = { ...own, ...(fields.length === 0 && { header: false }) };
        return format.open({ name: stage.name, fields, options, write: bytes.write });
      }),
  });
}
