import path from 'node:path';
import { formatOfFile, isGzipName } from '../../catalog/formats.js';
import type { App } from '../../engine/api.js';
import { Graph } from '../../flink/app/graph.js';
import type { JobNode } from '../../flink/job.js';
import { digest } from '../../flink/pack/cache.js';
import { cutIntoStages } from '../../flink/plan/index.js';
import { FormatOptions, formatNamed } from '../../pipeline/files/formats.js';
import { InputFile, STANDARD } from '../../pipeline/files/input-file.js';
import { Readers } from '../../pipeline/files/rows.js';
import type { Outputer } from '../../sdk/index.js';
import { CommandError } from '../exit.js';
import { keyValues } from '../flags.js';
import { loadApp } from '../load-app.js';
import { compileWithRoutes, type Route, type Routes } from '../run/routes.js';
import { Timing } from '../run/timing.js';
import { refuseStrangers } from './counterparts.js';
import { isUrl, locationOf, outputLocation } from './locations.js';
import type { Setting, Submission, SubmitFlags } from './submission.js';
import type { AppWork, InputPath } from './work.js';

/** Fewer rows would make the frames for the shards small, and more would keep checkpoints waiting. */
const ROUND = 32_768;

interface FileOutput {
  readonly name: string;
  readonly folder: string;
  readonly format: Outputer;
  readonly isGzip: boolean;
  readonly isPrinted: boolean;
}

/** Lays out a streaming app: its sources, a node for each stage, and a writer for each output. */
export async function appJob(file: string, setting: Setting): Promise<Submission> {
  const { flags, shards } = setting;
  const timing = new Timing(flags);
  const loaded = await loadApp(file, flags);
  const { app, routes } = await compileWithRoutes(loaded, flags, undefined);
  await app.stop();
  const { source, catalog } = loaded;
  const { plan } = app;
  refuseStrangers(app.plan, source);
  timing.check(app, source, routes.inputs);
  await checkInputs(app, routes, flags);
  const outputs = await fileOutputs(app, routes.outputs, setting);

  const [tables = [], inputs = []] = [routes.tables, routes.inputs].map((each) => each.map(located));
  const fed = [...tables, ...inputs].map(({ name }) => name);
  const shape = {
    sources: [fed],
    writers: outputs.map(({ name }) => name),
    shards,
    writesInParallel: flags.parallelOutput ?? false,
  };
  const graph = new Graph(plan, cutIntoStages(app, new Set(shape.sources.flat())), shape);
  const { inputFormat, inputOption, encoding, time, lateness, outputOption } = flags;
  const reading = { inputFormat, inputOption, encoding, time, lateness };
  const split = digest([[...tables, ...inputs].map(({ name, location }) => [name, location]), reading]);
  const nodes: JobNode[] = [
    { name: 'read files', kind: 'read files', source: { type: 'Files', splits: [split] }, to: graph.targetsOf(0) },
    ...graph.stages.map((_, stage) => {
      const node = graph.nodeOfStage(stage);
      return { name: `stage ${stage + 1}`, kind: 'stage', shards: graph.shardsOf(node), to: graph.targetsOf(node) };
    }),
    ...outputs.map(({ name, folder, format, isGzip }, writer): JobNode => {
      const sink = { type: 'Files', folder, suffix: (format.extensions[0] ?? '') + (isGzip ? '.gz' : '') } as const;
      const repeats = outputs.slice(0, writer).filter((other) => other.name === name).length;
      const label = `write ${name}${repeats > 0 ? ` (${repeats + 1})` : ''}`;
      return { name: label, kind: 'write files', shards: graph.shardsOf(graph.nodeOfWriter(writer)), to: [], sink };
    }),
  ];
  const variables = variablesOf(source.text, flags);
  const work: AppWork = {
    source,
    variables,
    replace: plan.replaced,
    shape,
    timekeeping: { kind: timing.replays || timing.usesWallClock ? 'rows' : 'none' },
    flags: JSON.parse(JSON.stringify({ ...reading, outputOption })),
    tables,
    inputs,
    round: ROUND,
    formats: Object.fromEntries(
      outputs.map(({ format, isGzip }, writer) => [graph.nodeOfWriter(writer), { name: format.name, isGzip }]),
    ),
  };
  return {
    name: plan.name ?? path.parse(file).name,
    nodes,
    work,
    catalog,
    named: [...source.text.matchAll(/(?=(['"])([^'"\n]+)\1)/g)]
      .map(([, , text = '']) => text)
      .concat(Object.values(variables)),
    printed: outputs
      .filter(({ isPrinted }) => isPrinted)
      .map(({ name, folder }) => ({ name, fields: app.schema(name), folder: folder.replace(/^file:/, '') })),
  };
}

function located(route: Route): InputPath {
  return { ...route, location: locationOf(route.path) };
}

/** The values of the app's `${NAME}`, since a task manager has an environment of its own. */
function variablesOf(text: string, flags: SubmitFlags): Record<string, string> {
  const known: Record<string, string | undefined> = {
    ...process.env,
    ...Object.fromEntries(keyValues('--set', flags.set)),
  };
  const names = [...text.matchAll(/\$\{([^}]+)\}/g)].map(([, name = '']) => name.trim());
  return Object.fromEntries(names.flatMap((name) => (typeof known[name] === 'string' ? [[name, known[name]]] : [])));
}

/** Finds here what would otherwise fail on the cluster: a missing file, a wrong option or a header that does not fit. */
async function checkInputs(app: App, { tables, inputs }: Routes, flags: SubmitFlags): Promise<void> {
  const all = [...tables, ...inputs];
  if (all.some((route) => route.path === STANDARD))
    throw new CommandError('a cluster cannot read standard input. Name a file with --input');
  if (inputs.length === 0) throw new CommandError('there is nothing to read. Add --input FILE');
  const readers = new Readers(app.plan.catalog, flags);
  const timing = new Timing(flags);
  const done = new AbortController();
  try {
    for (const route of all.filter((each) => !isUrl(each.path))) {
      const file = new InputFile(route.path, done.signal);
      if (file.size === undefined)
        throw new CommandError(`${route.path} is a pipe or a device, which a cluster cannot read`);
      const fields = app.schema(route.name);
      const wanted = timing.replays && inputs.includes(route) ? timing.reading(route.name, fields).fields : fields;
      const batches = (await readers.open(file, wanted))[Symbol.asyncIterator]();
      // A fault is thrown after the rows before it, and a file's first bytes come by themselves.
      for (let count = 0; count < 3; count++) await batches.next();
    }
  } finally {
    done.abort();
  }
  if (!all.some((route) => isUrl(route.path))) readers.options.refuseUnused();
}

async function fileOutputs(app: App, routes: readonly Route[], { flags, scratch }: Setting): Promise<FileOutput[]> {
  const { catalog } = app.plan;
  const options = new FormatOptions('--output-option', flags.outputOption);
  const outputs: FileOutput[] = [];
  for (const { name, path: written } of routes) {
    if (written === STANDARD) {
      if (scratch === undefined)
        throw new CommandError(`a cluster cannot write to standard output. Add --output ${name}=FOLDER`);
      const folder = locationOf(path.join(scratch, `output-${outputs.length}`));
      outputs.push({ name, folder, format: formatNamed(catalog, 'outputer', 'jsonl'), isGzip: false, isPrinted: true });
      continue;
    }
    const folder = outputLocation('--output', written, flags.resume !== undefined);
    if (outputs.some((other) => other.folder === folder) || (flags.errors && locationOf(flags.errors) === folder))
      throw new CommandError(`${written} is named twice. On Flink, each output needs a folder of its own`);
    const byName =
      flags.format === undefined ? formatOfFile(catalog, 'outputer', written.replace(/\/+$/, '')) : undefined;
    const format = byName ?? formatNamed(catalog, 'outputer', flags.format ?? 'jsonl');
    await options.open(format, (own) => format.open({ name, fields: app.schema(name), options: own, write: () => {} }));
    outputs.push({ name, folder, format, isGzip: isGzipName(written), isPrinted: false });
  }
  if (!outputs.some(({ isPrinted }) => isPrinted)) options.refuseUnused();
  return outputs;
}
