// The process in which a server runs SQL and loads bundles. It takes one job at a time.
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { ALL_KINDS, type Catalog, type Entry } from '../../catalog/catalog.js';
import { describeEntry, formatExample } from '../../catalog/describe.js';
import { loadProject } from '../../catalog/project.js';
import { OpenDatabase } from '../../engine/database/database.js';
import { DEFAULT_WAREHOUSE } from '../../engine/database/session.js';
import { type Logger, type LogLevel, unreachable } from '../../sdk/index.js';
import { entriesIn } from '../../workbench/functions/callable.js';
import type { FunctionEntry, TableInfo } from '../api.js';
import { failureOf } from '../errors.js';
import type { Job, Order, Report, Setup } from './protocol.js';
import { columnsOf, runScript } from './script.js';

/** For buffers and for the threads that read large tables, in bytes. */
const BESIDE_HEAP = 2 ** 30;
const MOST_WORKERS = 8;

const { folder, bundles, project, heap }: Setup = JSON.parse(process.argv[2] ?? '');
const report = (message: Report): void => void process.send?.(message);
const logAt = (level: LogLevel) => (message: string) => report({ kind: 'log', level, message });
const logger: Logger = { debug: logAt('debug'), info: logAt('info'), warn: logAt('warn'), error: logAt('error') };
let loaded: Catalog | undefined;

// A signal to the whole process group is for the server, which lets queries finish.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
const workerData = { server: process.ppid, memory: heap + BESIDE_HEAP };
new Worker(new URL('../../engine/watchdog.js', import.meta.url), { workerData }).unref();
process.on('disconnect', () => process.exit());
process.on('message', (order: Order) => order.kind !== 'more' && serve(order));

async function serve(job: Job): Promise<void> {
  try {
    loaded ??= (await loadProject(project ?? folder.bundles, { bundles })).catalog;
    report({ kind: 'piece', text: await perform(job, loaded), isLast: true });
  } catch (error) {
    const failure = failureOf(error);
    // What stops a statement as it runs lies in the query, its data or its functions.
    report({ kind: 'failure', failure: failure.code === 'internal' ? { ...failure, code: 'invalid' } : failure });
  }
}

async function sendPiece(text: string): Promise<void> {
  report({ kind: 'piece', text, isLast: false });
  await once(process, 'message');
}

async function perform(job: Job, catalog: Catalog): Promise<string> {
  switch (job.kind) {
    case 'load':
      for (const name of catalog.usersNames(ALL_KINDS)) catalog.findAll(name);
      return '';
    case 'pack': {
      const { packProject } = await import('../../catalog/bundle/pack.js');
      const { bytes, notices } = await packProject(job.project, { ...job, withAllowed: true });
      for (const notice of notices) logger.warn(notice);
      return Buffer.from(bytes).toString('base64');
    }
    case 'functions':
      return JSON.stringify((await entriesIn(job.language, catalog)).map(functionEntry));
    case 'diagram':
      return JSON.stringify(await (await import('./diagram.js')).deployedDiagram(job.draft, catalog));
    case 'tables':
      return withDatabase(catalog, async (database) => JSON.stringify(tablesOf(database)));
    case 'sql':
      return withDatabase(catalog, (database) => runScript(database, job, sendPiece));
    default:
      return unreachable(job);
  }
}

/** Each request has a database of its own, so that its temporary functions are no other client's. */
async function withDatabase(catalog: Catalog, work: (database: OpenDatabase) => Promise<string>): Promise<string> {
  const { warehouse, tables, temp } = folder;
  const limits = { memory: heap / 4, workers: Math.min(availableParallelism(), MOST_WORKERS) };
  const place = project ? { warehouse: DEFAULT_WAREHOUSE } : { warehouse, confineTo: tables };
  const database = new OpenDatabase({ catalog, logger, ...limits, ...place, tempFolder: temp });
  return work(database).finally(() => database.close());
}

function tablesOf({ session }: OpenDatabase): TableInfo[] {
  const transaction = session.begin();
  const { tables } = transaction.state;
  transaction.end();
  return tables
    .map(({ name, columns, partitionedBy }) => ({ name, columns: columnsOf([...columns, ...partitionedBy]) }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

function functionEntry(entry: Entry): FunctionEntry {
  const info = describeEntry(entry);
  const { name, origin, examples } = info;
  const bundle = origin.kind === 'module' && origin.bundle ? path.parse(origin.bundle).name : undefined;
  return { ...info, examples: examples.map((each) => formatExample(name, each)), bundle };
}
