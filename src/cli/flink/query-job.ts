import path from 'node:path';
import type { Catalog } from '../../catalog/catalog.js';
import { type BatchWork, QueryGraph, type QueryWork } from '../../flink/batch/graph.js';
import { planRun, planScript } from '../../flink/batch/plan.js';
import { requireSharedFile } from '../../flink/locations.js';
import { STANDARD } from '../../pipeline/files/input-file.js';
import type { Field } from '../../sdk/index.js';
import { CommandError } from '../exit.js';
import { readText } from '../files/source-text.js';
import { keyValues, size } from '../flags.js';
import { openDatabase, tablesOf } from '../sql/open.js';
import { logger } from '../terminal/messages.js';
import { type FileOutput, fileOutputs } from './file-outputs.js';
import { kindOf, refuseFlags } from './subject.js';
import type { Setting, Submission } from './submission.js';

/** Fewer rows would leave more partial groups to merge, and more would keep checkpoints waiting. */
const ROUND = 2 ** 19;
const MOST_COPIED_ROWS = 100_000;

const SETTINGS = {
  // A stage runs between two checkpoints, however long it takes.
  'execution.checkpointing.timeout': '7d',
  // The state is all that has been shuffled. Flink's default would hold it in the heap, and write it all at each checkpoint.
  'state.backend.type': 'rocksdb',
  'execution.checkpointing.incremental': 'true',
  // A query is meant to end, so a fault that keeps coming back must end it.
  'restart-strategy.type': 'exponential-delay',
  'restart-strategy.exponential-delay.attempts-before-reset-backoff': '10',
};

interface Planned {
  readonly graph: QueryGraph;
  readonly catalog: Catalog;
  readonly fields: readonly Field[];
  readonly named: readonly string[];
}

/** Plans SQL, a script of it, or one run of a MapReduce job. */
export async function planBatch(given: string, { flags, shards }: Omit<Setting, 'scratch'>): Promise<Planned> {
  const isJob = kindOf(given) === 'job';
  refuseFlags(flags, ['time', 'lateness', 'errors'], isJob ? 'a MapReduce job' : 'SQL');
  if (!isJob) refuseFlags(flags, ['input', 'set'], 'SQL');
  for (const table of tablesOf(flags)) requireSharedFile(table.path, '--table');
  for (const input of flags.input ?? []) requireSharedFile(input, '--input');
  // With more than one worker, large files are cut into splits.
  const database = await openDatabase({ ...flags, workers: '2' });
  const source = kindOf(given) === 'script' ? { name: given, text: readText(given) } : undefined;
  const parameters = Object.fromEntries(keyValues('--set', flags.set));
  const { query, columns, named } = isJob
    ? await planRun(database, given, { input: flags.input ?? [], parameters })
    : await planScript(database, source ?? { name: 'query', text: given });
  const work: QueryWork = {
    query,
    shards,
    round: ROUND,
    mostCopiedRows: MOST_COPIED_ROWS,
    writesInParallel: flags.parallelOutput ?? false,
    memory: flags.memory === undefined ? undefined : size('--memory', flags.memory),
  };
  const catalog = database.session.given;
  return { graph: await QueryGraph.of(work, catalog, logger), catalog, fields: columns, named };
}

/** Lays out a query: a node for each stage, of which the last writes the result. */
export async function queryJob(given: string, setting: Setting): Promise<Submission> {
  const { flags } = setting;
  const [written = STANDARD, ...more] = flags.output ?? [];
  if (more.length > 0) throw new CommandError('a query has one result, so it takes one --output');
  if (written === STANDARD && !flags.local)
    throw new CommandError('a cluster cannot write to standard output. Add --output FOLDER');
  const { graph, catalog, fields, named } = await planBatch(given, setting);
  const giver = { plan: { catalog }, schema: () => [...fields] };
  const [output] = await fileOutputs(giver, [{ name: 'result', path: written }], setting);
  const { folder, format, isGzip, isPrinted } = output as FileOutput;
  const result = {
    fields,
    format: format.name,
    isGzip,
    ...(flags.outputOption && !isPrinted && { outputOption: flags.outputOption }),
  };
  return {
    name: kindOf(given) === 'query' ? 'query' : path.parse(given).name,
    nodes: await graph.nodes({ type: 'Files', folder, suffix: (format.extensions[0] ?? '') + (isGzip ? '.gz' : '') }),
    work: { ...graph.work, result } satisfies BatchWork,
    settings: SETTINGS,
    catalog,
    named,
    printed: isPrinted ? [{ name: 'result', fields, folder: folder.replace(/^file:/, '') }] : [],
  };
}
