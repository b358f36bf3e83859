import { existsSync } from 'node:fs';
import { PROCESSOR } from '../../../flink/pipeline/layout.js';
import { dealRecords } from '../../../flink/pipeline/reader.js';
import type { SplitContext } from '../../../flink/worker/task.js';
import { Intake } from '../../../pipeline/io/intake.js';
import type { PipelineWork } from '../pipeline-work.js';
import { carriedPipeline } from './carried-pipeline.js';

export async function readSplit(context: SplitContext<PipelineWork>): Promise<void> {
  const { flags, folder, listings, block } = context.job.work;
  const pipeline = await carriedPipeline(context);
  // Records and their errors name their files as those were written.
  if (existsSync(folder)) process.chdir(folder);
  const files = new Map(listings);
  const missing = [...files.values()].flat().find((file) => !existsSync(file));
  if (missing !== undefined) throw new Error(`A task manager has no file ${missing}. All need it at the same path`);
  const intake = (await Intake.of(pipeline, flags, async (written) => files.get(written) ?? [])) as Intake;
  const { shards } = context.job.nodes[PROCESSOR] as { shards: number };
  await dealRecords(context, intake, shards, block);
  pipeline.flow.release();
}
