import path from 'node:path';
import { Graph } from '../../flink/app/graph.js';
import type { Timekeeping } from '../../flink/app/shard.js';
import type { AppWork, InputPath, WriterWork } from '../../flink/app/work.js';
import { configsOfApp } from '../../flink/connectors/configs.js';
import { type Counterparts, counterpartsOf, noCounterpart } from '../../flink/connectors/counterparts.js';
import type { FileSink, FileSource, JobNode, KafkaSink, KafkaSource } from '../../flink/job.js';
import { locationOf } from '../../flink/locations.js';
import { digest } from '../../flink/pack/cache.js';
import { namedInApp } from '../../flink/pack/named.js';
import { cutIntoStages } from '../../flink/plan/index.js';
import type { Route } from '../../pipeline/files/flags.js';
import { Timing } from '../../pipeline/files/timing.js';
import { CommandError } from '../exit.js';
import { keyValues } from '../flags.js';
import { loadApp } from '../load-app.js';
import { compileWithRoutes } from '../run/routes.js';
import { checkInputs } from './file-inputs.js';
import { type FileOutput, fileOutputs } from './file-outputs.js';
import type { Setting, Submission } from './submission.js';

/** Fewer rows would make the frames for the shards small, and more would keep checkpoints waiting. */
const ROUND = 32_768;

interface Writer {
  readonly stream: string;
  readonly kind: string;
  readonly sink: FileSink | KafkaSink;
  readonly work: WriterWork;
}

/** Lays out a streaming app: its sources, a node for each stage, and a writer for each output. */
export async function appJob(file: string, setting: Setting): Promise<Submission> {
  const { flags, shards } = setting;
  const timing = new Timing(flags);
  const loaded = await loadApp(file, flags);
  const { app, routes } = await compileWithRoutes(loaded, flags, { readsPipe: false });
  await app.stop();
  const { source, catalog } = loaded;
  const { plan } = app;
  const name = flags.name ?? plan.name ?? path.parse(file).name;
  const refusals = [...plan.tables.values()].flatMap(({ name: table, store }) =>
    store ? noCounterpart(`the ${store.entry.name} store`, store.span, `--table ${table}=FILE`) : [],
  );
  const resumes = flags.resume !== undefined;
  const own = counterpartsOf(configsOfApp(plan), { text: source, job: name, resumes, refusals });
  timing.check(app, source, routes.inputs);
  await checkInputs(app, routes, flags);
  const outputs = await fileOutputs(app, routes.outputs, setting);
  const writers = [...outputs.map(writerOf), ...own.sinks.map(writerOfSink)];

  const tables = routes.tables.map(located);
  const inputs = [...routes.inputs.map(located), ...own.files];
  const timekeeping = timekeepingOf(timing, inputs, own);
  const { inputFormat, inputOption, encoding, time, lateness, outputOption } = flags;
  const reading = { inputFormat, inputOption, encoding, time, lateness };
  const files = [...tables, ...inputs];
  const split = digest([files.map((each) => [each.name, each.location]), reading]);
  const sources = [
    ...(files.length > 0
      ? [
          {
            name: 'read files',
            kind: 'read files',
            source: { type: 'Files', splits: [split] } as const,
            feeds: files.map((each) => each.name),
          },
        ]
      : []),
    ...own.topics.map((each) => ({
      name: `read ${each.stream}`,
      kind: 'read Kafka',
      source: each.source,
      feeds: [each.stream],
    })),
  ];
  const shape = {
    sources: sources.map(({ feeds }) => feeds),
    writers: writers.map(({ stream }) => stream),
    shards,
    writesInParallel: flags.parallelOutput ?? false,
  };
  const graph = new Graph(plan, cutIntoStages(app, new Set(shape.sources.flat())), shape);
  const parts: (Pick<JobNode, 'name' | 'kind' | 'sink'> & { source?: FileSource | KafkaSource })[] = [
    ...sources.map(({ feeds: _, ...node }) => node),
    ...graph.stages.map((_, stage) => ({ name: `stage ${stage + 1}`, kind: 'stage' })),
    ...writers.map(({ stream, kind, sink }) => ({ name: `write ${stream}`, kind, sink })),
  ];
  const nodes = parts.map(({ source: from, ...part }, node): JobNode => {
    const repeats = parts.slice(0, node).filter((other) => other.name === part.name).length;
    const placed = { name: repeats > 0 ? `${part.name} (${repeats + 1})` : part.name, to: graph.targetsOf(node) };
    return { ...part, ...placed, ...(from ? { source: from } : { shards: graph.shardsOf(node) }) };
  });

  const known = { ...process.env, ...Object.fromEntries(keyValues('--set', flags.set)) };
  const { variables, texts } = namedInApp(source.text, known);
  const work: AppWork = {
    source,
    variables,
    replace: plan.replaced,
    shape,
    timekeeping,
    flags: JSON.parse(JSON.stringify({ ...reading, outputOption })),
    tables,
    inputs,
    round: ROUND,
    topics: own.topics.map(({ connector }) => connector),
    writers: writers.map((writer) => writer.work),
  };
  return {
    name,
    nodes,
    work,
    catalog,
    named: texts.filter((text) => !files.some((each) => each.location === locationOf(text))),
    printed: outputs
      .filter(({ isPrinted }) => isPrinted)
      .map((each) => ({ name: each.name, fields: app.schema(each.name), folder: each.folder.replace(/^file:/, '') })),
  };
}

function writerOf({ name, folder, format, isGzip }: FileOutput): Writer {
  const suffix = (format.extensions[0] ?? '') + (isGzip ? '.gz' : '');
  return {
    stream: name,
    kind: 'write files',
    sink: { type: 'Files', folder, suffix },
    work: { format: format.name, isGzip },
  };
}

function writerOfSink({ stream, connector, sink }: Counterparts['sinks'][number]): Writer {
  return { stream, kind: sink.type === 'Kafka' ? 'write Kafka' : 'write files', sink, work: { connector } };
}

function timekeepingOf(timing: Timing, inputs: readonly InputPath[], { files, topics }: Counterparts): Timekeeping {
  if (inputs.length === 0 && topics.length === 0) throw new CommandError('there is nothing to read. Add --input FILE');
  if (inputs.length > 0 && topics.length > 0)
    throw new CommandError(
      'on Flink, streams come either all from files or all from Kafka. Tables may come from files',
    );
  if (files.length > 0 && timing.replays)
    throw new CommandError(
      `--time COLUMN replays an --input, but ${files[0]?.name} has a source, which follows the wall clock`,
    );
  if (topics.length > 0) return { kind: 'watermarks', origin: Date.now() };
  return { kind: timing.replays || timing.usesWallClock || files.length > 0 ? 'rows' : 'none' };
}

function located(route: Route): InputPath {
  return { ...route, location: locationOf(route.path) };
}
