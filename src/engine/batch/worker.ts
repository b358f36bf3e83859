// The entry point of a worker thread, which runs one part of a query on each split that it is sent.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { Relation, RelationOf } from '../../plan/relational/relation.js';
import type { Split } from '../../plan/relational/table-source.js';
import { encodeBatch } from '../../runtime/batch/encoding.js';
import { Budget } from '../../runtime/batch/memory.js';
import { Workspace } from '../../runtime/batch/spill.js';
import { pack } from '../../runtime/packing.js';
import { type Logger, type LogLevel, messageOf } from '../../sdk/index.js';
import { type Assignment, follow, type Order, type Report, unpackPlan } from './assignment.js';
import { typesOf } from './columns.js';
import { Execution } from './execution.js';
import { Grouping } from './group-by.js';
import { prepareCalls } from './prepare.js';

/** With more groups in a split, merging them costs the main thread more than adding the rows would. */
const MOST_GROUPS = 20_000;
/** A split whose rows come to more than this is left to the main thread, which does not have to hold them. */
const MOST_BYTES = 2 ** 27;

const port = parentPort as MessagePort;
const { plan, catalog, memory, tempFolder } = workerData as Assignment;
const report = (message: Report): void => port.postMessage(message);
const log = (level: LogLevel) => (message: string) => report({ kind: 'log', level, message });
const logger: Logger = { debug: log('debug'), info: log('info'), warn: log('warn'), error: log('error') };

let split: Split;
const root = unpackPlan(plan, catalog && (await follow(catalog)), () => split);
const stopping = new AbortController();
const query = await prepareCalls(root, { name: 'query', text: '' }, logger);
const execution = new Execution(query, new Workspace(new Budget(memory), tempFolder), {
  workers: 1,
  signal: stopping.signal,
});

let queue = Promise.resolve();
port.on('message', (order: Order) => {
  if (order === 'stop') stopping.abort();
  queue = queue.then(() => (order === 'stop' ? port.close() : carryOut(order)));
});

async function carryOut(order: Exclude<Order, 'stop'>): Promise<void> {
  try {
    stopping.signal.throwIfAborted();
    split = await follow(order.split);
    if (root.kind !== 'aggregate') await reportRows(root);
    else if (!order.grouped || !(await reportGroups(root))) await reportRows(root.input);
  } catch (error) {
    report({ kind: 'failed', message: messageOf(error) });
  }
}

/** False if the groups are too many, or their states cannot be sent. */
async function reportGroups(aggregate: RelationOf<'aggregate'>): Promise<boolean> {
  const grouping = new Grouping(aggregate, execution);
  try {
    const groups = await grouping.addAndSave(await execution.pipeline(aggregate.input), MOST_GROUPS);
    // The copy is made before the states are released.
    const packed = groups && tryToPack(groups);
    if (packed) report({ kind: 'groups', packed });
    return Boolean(packed);
  } finally {
    grouping.close();
  }
}

function tryToPack(groups: unknown): unknown {
  try {
    return pack(groups);
  } catch (error) {
    logger.debug(`Workers leave an aggregate to the main thread, because ${messageOf(error)}`);
    return undefined;
  }
}

async function reportRows(relation: Relation): Promise<void> {
  const types = typesOf(relation);
  const blocks: Uint8Array[] = [];
  let bytes = 0;
  for await (const batch of execution.batches(relation)) {
    const block = encodeBatch(batch, types);
    blocks.push(block);
    bytes += block.length;
    if (bytes > MOST_BYTES) throw new RangeError('the rows of one split are too many to hold');
  }
  report({ kind: 'rows', blocks });
}
