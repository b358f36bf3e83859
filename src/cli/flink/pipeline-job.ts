import path from 'node:path';
import { isGzipName } from '../../catalog/formats.js';
import type { FileSink, JobNode } from '../../flink/job.js';
import { digest } from '../../flink/pack/cache.js';
import { FIRST_WRITER, knownLayout, type Output, PROCESSOR, reasonForOneTask } from '../../flink/pipeline/layout.js';
import type { CompiledPipeline, Destination } from '../../pipeline/compile.js';
import { FormatOptions } from '../../pipeline/files/formats.js';
import { STANDARD } from '../../pipeline/files/input-file.js';
import { extensionOf } from '../../pipeline/io/file-destination.js';
import { Intake } from '../../pipeline/io/intake.js';
import { filesAt } from '../../pipeline/io/listing.js';
import { CompileError } from '../../plan/compile-error.js';
import type { Diagnostic } from '../../plan/diagnostic.js';
import { CommandError } from '../exit.js';
import { readText } from '../files/source-text.js';
import type { AppFlags } from '../load-app.js';
import { loadPipeline } from '../pipeline/load.js';
import { withOutputs } from '../pipeline/replacements.js';
import { locationOf, outputLocation, quotedIn, requireSharedFile } from './locations.js';
import { outputsOf, type PipelineWork } from './pipeline-work.js';
import { refuseFlags } from './subject.js';
import type { Setting, Submission } from './submission.js';

const BLOCK = 4096;

/** Lays out a pipeline: a reader, a node for all of its stages, and a writer for each destination. */
export async function pipelineJob(file: string, setting: Setting): Promise<Submission> {
  const { flags, shards } = setting;
  refuseFlags(flags, ['table', 'time', 'lateness', 'parallelOutput', 'type', 'warehouse', 'memory'], 'a pipeline');
  const pipeline = await loadPipeline(file, flags);
  try {
    refuseStrangers(pipeline, withOutputs(pipeline, flags.output), flags.input !== undefined);
    const listings = await listInputs(pipeline, setting);
    const outputs = outputsOf(pipeline, flags);
    const sinks = await sinksOf(outputs, setting);
    const { input, inputFormat, inputOption, encoding, output, format, outputOption, set } = flags;
    const reading = { input, inputFormat, inputOption, encoding };
    const work: PipelineWork = {
      source: { name: file, text: readText(file) },
      flags: JSON.parse(JSON.stringify({ ...reading, output, format, outputOption, set })),
      folder: process.cwd(),
      listings,
      block: BLOCK,
    };
    const source = { type: 'Files', splits: [digest([listings, reading])] } as const;
    const nodes: JobNode[] = [
      { name: 'read records', kind: 'read records', source, to: [PROCESSOR] },
      {
        name: 'stages',
        kind: 'process records',
        shards: reasonForOneTask(pipeline) ? 1 : shards,
        to: outputs.map((_, at) => FIRST_WRITER + at),
      },
      ...outputs.map(({ stage }, at) => {
        return { name: `write ${stage.name}`, kind: 'write records', shards: 1, to: [], sink: sinks[at] as FileSink };
      }),
    ];
    const printed = outputs.flatMap(({ stage, target }, at) =>
      target.fixedPath === STANDARD
        ? { name: stage.name, folder: String(sinks[at]?.folder).replace(/^file:/, '') }
        : [],
    );
    return {
      name: path.parse(file).name,
      nodes,
      work,
      catalog: pipeline.catalog,
      named: namedIn(work, pipeline),
      printed,
    };
  } finally {
    pipeline.flow.release();
  }
}

/** YAML needs no quotes around a file's name. Inputs are left out, since they are not to travel in the jar. */
function namedIn({ source: { text }, listings }: PipelineWork, { origin }: CompiledPipeline): string[] {
  const inputs = [...listings.flatMap(([, files]) => files), ...(origin.kind === 'read' ? [origin.path] : [])];
  const places = new Set(inputs.map(locationOf));
  return [...quotedIn(text), ...text.split(/[\s,[\]{}]+/)].filter((name) => !places.has(locationOf(name)));
}

export async function explainPipelineOnFlink(file: string, flags: AppFlags): Promise<string> {
  const pipeline = await loadPipeline(file, flags);
  const { flow } = pipeline;
  const reason = reasonForOneTask(pipeline);
  flow.release();
  const key = reason
    ? `no key, so it runs in one task: ${reason}`
    : 'no key needed: it keeps no state, so any task takes any record';
  return `stage 1: ${flow.stages.map(({ name }) => name).join(', ')}\n  ${key}`;
}

function refuseStrangers(
  { source, origin, flow }: CompiledPipeline,
  destinations: readonly Destination[],
  hasInput: boolean,
): void {
  const problems: Diagnostic[] = [];
  const refuse = (what: string, { span }: Destination['stage'], flag: string): void => {
    const message = `A pipeline on Flink has no counterpart of ${what}`;
    problems.push({ code: 'no-flink-connector', message, span, hint: `Replace it with ${flag}.` });
  };
  if (origin.kind === 'source' && !hasInput) refuse(`the ${origin.type.name} source`, flow.origin, '--input FILE');
  for (const { stage, target } of destinations) {
    const flag = `--output ${stage.name}=FOLDER`;
    if (target.kind === 'sink') refuse(`the ${target.type.name} sink`, stage, flag);
    if (target.kind === 'write' && target.fixedPath === undefined)
      refuse('a path that varies with the record or the time', stage, flag);
  }
  if (problems.length > 0) throw new CompileError(source, problems);
}

/** Lists the files once for all workers, and reads a first record, which finds a wrong option or format. */
async function listInputs(pipeline: CompiledPipeline, { flags }: Setting): Promise<PipelineWork['listings']> {
  const listings = new Map<string, string[]>();
  const intake = await Intake.of(pipeline, flags, async (written, ...rest) => {
    requireSharedFile(written, '--input');
    const files = await filesAt(written, ...rest);
    listings.set(written, files);
    return files;
  });
  const [done, ignore] = [new AbortController(), (): void => {}];
  await intake?.run(done.signal, async () => {}, 1, { send: ignore, reject: ignore }).finally(() => done.abort());
  return [...listings];
}

async function sinksOf(outputs: readonly Output[], { flags, scratch }: Setting): Promise<FileSink[]> {
  const options = new FormatOptions('--output-option', flags.outputOption);
  const sinks: FileSink[] = [];
  for (const output of outputs) {
    const { stage, target, format } = output;
    const written = target.fixedPath as string;
    if (!knownLayout(output) && stage.errorLane.readers.length > 0)
      throw new CommandError(`on Flink, the errors of ${stage.name} can be read only if it lists its "columns"`);
    await options.open(format, () => {});
    const suffix = extensionOf(target, format) + (isGzipName(written) ? '.gz' : '');
    if (written === STANDARD && (scratch === undefined || format.name !== 'jsonl')) {
      const problem = scratch ? 'prints only JSON lines' : 'cannot write to standard output';
      throw new CommandError(`a cluster ${problem}. Add --output ${stage.name}=FOLDER`);
    }
    const folder =
      written === STANDARD
        ? locationOf(path.join(scratch as string, `output-${sinks.length}`))
        : outputLocation(`the destination ${stage.name}`, written, flags.resume !== undefined);
    sinks.push({ type: 'Files', folder, suffix });
  }
  options.refuseUnused();
  return sinks;
}
