// The entry point of a worker thread, which runs one part of a query on each split that it is sent.
import { format } from 'node:util';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { Split } from '../../plan/relational/table-source.js';
import { Budget } from '../../runtime/batch/memory.js';
import { Workspace } from '../../runtime/batch/spill.js';
import type { Logger, LogLevel } from '../../sdk/index.js';
import { type Assignment, follow, type Order, type Report, unpackPlan } from './assignment.js';
import { Execution } from './execution.js';
import { prepareCalls } from './prepare.js';
import { Program } from './program.js';
import { answerFor } from './share.js';

const port = parentPort as MessagePort;
const { plan, catalog, memory, tempFolder } = workerData as Assignment;
const report = (message: Report): void => port.postMessage(message);
const log = (level: LogLevel) => (message: string) => report({ kind: 'log', level, message });
const logger: Logger = { debug: log('debug'), info: log('info'), warn: log('warn'), error: log('error') };
// What a function prints goes where it would from the main thread, which the command line keeps apart from results.
console.log = console.info = console.debug = (...parts) => report({ kind: 'print', text: format(...parts) });

let split: Split;
const root = unpackPlan(plan, catalog && (await follow(catalog)), () => split);
const stopping = new AbortController();
const query = await prepareCalls(root, { name: 'query', text: '' }, logger);
const execution = new Execution(new Program(root, query), new Workspace(new Budget(memory), tempFolder), {
  logger,
  signal: stopping.signal,
});

let queue = Promise.resolve();
port.on('message', (order: Order) => {
  if (order === 'stop') stopping.abort();
  queue = queue.then(() => (order === 'stop' ? port.close() : carryOut(order)));
});

async function carryOut(order: Exclude<Order, 'stop'>): Promise<void> {
  split = await follow(order.split);
  if (!stopping.signal.aborted) report(await answerFor(root, order.grouped, execution));
}
