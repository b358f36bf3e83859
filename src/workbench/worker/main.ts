// The process in which a project's code runs. It loads the functions once, and is replaced when they change.
import { Worker } from 'node:worker_threads';
import { builtIns } from '../../catalog/built-ins.js';
import { reasonOf } from '../../catalog/file-errors.js';
import { loadProject } from '../../catalog/project.js';
import { CompileError } from '../../plan/compile-error.js';
import { Refusal } from '../../plan/problems.js';
import { DefinitionError } from '../../sdk/index.js';
import { describeThrow } from '../../testing/faults.js';
import { WorkbenchError } from '../errors.js';
import { ProjectFiles } from '../files.js';
import { Bench } from './bench.js';
import type { Answer, Opening, Order } from './protocol.js';
import { TASKS, warmUp } from './tasks.js';

/** In bytes. */
const MOST_MEMORY = 2 ** 31;

let bench: Bench | undefined;

async function open({ hidden, sqlHome, failure }: Opening): Promise<Bench> {
  const files = new ProjectFiles(process.cwd(), hidden);
  try {
    if (failure !== undefined) throw new DefinitionError(failure);
    return new Bench(files, sqlHome, await loadProject(files.folder));
  } catch (error) {
    const cause = error instanceof Error ? error : new Error(reasonOf(error));
    return new Bench(files, sqlHome, { catalog: builtIns, entries: [], notices: [] }, cause);
  }
}

async function answer(message: unknown): Promise<Answer> {
  try {
    if (bench) {
      const { task, request } = message as Order;
      return { reply: await TASKS[task](request as never, bench) };
    }
    bench = await open(message as Opening);
    return { reply: null };
  } catch (error) {
    const isCompile = [CompileError, DefinitionError, Refusal].some((kind) => error instanceof kind);
    return {
      message: reasonOf(error),
      code: error instanceof WorkbenchError ? error.code : isCompile ? 'compile' : 'invalid',
    };
  }
}

const workerData = { server: process.ppid, memory: MOST_MEMORY };
new Worker(new URL('../../engine/watchdog.js', import.meta.url), { workerData }).unref();
process.on('message', async (message) => process.send?.({ ...(await answer(message)), isSpoiled: bench?.isSpoiled }));
process.on('disconnect', () => process.exit());
process.on('uncaughtException', (error) => console.error(`A function threw outside any call: ${describeThrow(error)}`));
await warmUp();
process.send?.({ reply: null } satisfies Answer);
