import path from 'node:path';
import { isGzipName } from '../../catalog/formats.js';
import { counterpartsOf, noCounterpart } from '../../flink/connectors/counterparts.js';
import type { FileSink, JobNode } from '../../flink/job.js';
import { locationOf, outputLocation, requireSharedFile } from '../../flink/locations.js';
import { digest } from '../../flink/pack/cache.js';
import { namedInPipeline } from '../../flink/pack/named.js';
import { FIRST_WRITER, knownLayout, type Output, PROCESSOR, reasonForOneTask } from '../../flink/pipeline/layout.js';
import { outsideOf, type PipelineWork } from '../../flink/pipeline/work.js';
import type { CompiledPipeline } from '../../pipeline/compile.js';
import { FormatOptions } from '../../pipeline/files/formats.js';
import { STANDARD } from '../../pipeline/files/input-file.js';
import { extensionOf } from '../../pipeline/io/file-destination.js';
import { Intake } from '../../pipeline/io/intake.js';
import { filesAt } from '../../pipeline/io/listing.js';
import { CommandError } from '../exit.js';
import { readText } from '../files/source-text.js';
import { keyValues } from '../flags.js';
import type { AppFlags } from '../load-app.js';
import { loadPipeline } from '../pipeline/load.js';
import { refuseFlags } from './subject.js';
import type { Setting, Submission } from './submission.js';

const BLOCK = 4096;

/** Lays out a pipeline: a reader, a node for all of its stages, and a writer for each destination. */
export async function pipelineJob(file: string, setting: Setting): Promise<Submission> {
  const { flags, shards } = setting;
  refuseFlags(flags, ['table', 'time', 'lateness', 'parallelOutput', 'type', 'warehouse', 'memory'], 'a pipeline');
  const pipeline = await loadPipeline(file, flags);
  try {
    const name = flags.name ?? path.parse(file).name;
    const { outputs, ends } = outsideOf(pipeline, flags);
    const refusals = outputs.flatMap(({ stage, target }) =>
      target.fixedPath === undefined
        ? noCounterpart('a path that varies with the record or the time', stage.span, `--output ${stage.name}=FOLDER`)
        : [],
    );
    const resumes = flags.resume !== undefined;
    const own = counterpartsOf(ends, { text: pipeline.source, job: name, resumes, refusals });
    const listings = [
      ...(await listInputs(pipeline, setting)),
      ...own.files.map((each): PipelineWork['listings'][number] => [each.path, [each.path]]),
    ];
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
    const [topic] = own.topics;
    const files = { type: 'Files', splits: [digest([listings, reading])] } as const;
    const writers = [
      ...outputs.map(({ stage }, at) => ({
        name: `write ${stage.name}`,
        kind: 'write records',
        sink: sinks[at] as FileSink,
      })),
      ...own.sinks.map(({ stream, sink }) => ({ name: `write ${stream}`, kind: 'write messages', sink })),
    ];
    const nodes: JobNode[] = [
      topic
        ? { name: 'read topic', kind: 'read topic', source: topic.source, to: [PROCESSOR] }
        : { name: 'read records', kind: 'read records', source: files, to: [PROCESSOR] },
      {
        name: 'stages',
        kind: 'process records',
        shards: reasonForOneTask(pipeline) ? 1 : shards,
        to: writers.map((_, at) => FIRST_WRITER + at),
      },
      ...writers.map((writer) => ({ ...writer, shards: 1, to: [] })),
    ];
    const printed = outputs.flatMap(({ stage, target }, at) =>
      target.fixedPath === STANDARD
        ? { name: stage.name, folder: String(sinks[at]?.folder).replace(/^file:/, '') }
        : [],
    );
    const { catalog, hidesValues } = pipeline;
    return { name, nodes, work, catalog, named: namedIn(work, pipeline), printed, hidesValues };
  } finally {
    pipeline.flow.release();
  }
}

/** Inputs and outputs are left out, since they are not to travel in the jar. */
function namedIn({ source, listings, flags }: PipelineWork, { origin, destinations }: CompiledPipeline): string[] {
  const data = [
    ...listings.flatMap(([, files]) => files),
    ...(origin.kind === 'read' ? [origin.path] : []),
    ...destinations.flatMap(({ target }) => (target.kind === 'write' ? (target.fixedPath ?? []) : [])),
  ];
  const places = new Set(data.map(locationOf));
  const parameters = keyValues('--set', flags.set).map(([, value]) => value);
  return [...namedInPipeline(source.text), ...parameters].filter((name) => !places.has(locationOf(name)));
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
