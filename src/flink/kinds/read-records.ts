import { existsSync } from 'node:fs';
import type { Config } from '../../engine/connections/configure.js';
import { InputFile } from '../../pipeline/files/input-file.js';
import { Intake } from '../../pipeline/io/intake.js';
import { messagesOf } from '../connectors/file-messages.js';
import type { Ends, Entrance } from '../pipeline/ends.js';
import { dealRecords } from '../pipeline/reader.js';
import { outsideOf, type PipelineWork } from '../pipeline/work.js';
import type { SplitContext } from '../worker/task.js';
import { carriedPipeline } from './carried-pipeline.js';

export async function readSplit(context: SplitContext<PipelineWork>): Promise<void> {
  const { flags, folder, listings, block } = context.job.work;
  const pipeline = await carriedPipeline(context);
  // Records and their errors name their files as those were written.
  if (existsSync(folder)) process.chdir(folder);
  const files = new Map(listings);
  const paths = [...files.values()].flat();
  const missing = paths.find((file) => !existsSync(file));
  if (missing !== undefined) throw new Error(`A task manager has no file ${missing}. All need it at the same path`);
  const intake = await Intake.of(pipeline, flags, async (written) => files.get(written) ?? []);
  const { signal } = new AbortController();
  await dealRecords(context, block, (into) =>
    intake
      ? intake.run(signal, async () => {}, Number.POSITIVE_INFINITY, into)
      : readSource(new InputFile(paths[0] as string, signal), outsideOf(pipeline, flags).ends, into),
  );
  pipeline.flow.release();
}

async function readSource(file: InputFile, ends: Ends, into: Entrance): Promise<void> {
  for await (const batch of messagesOf(file, ends.sources[0] as Config)) {
    for (const row of batch) {
      if ('values' in row) ends.enter(into, row.values, file.name, row.line);
      else into.reject(row.message, row.input, file.name, row.line);
    }
  }
}
