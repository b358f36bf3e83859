import { tmpdir } from 'node:os';
import { defaultMemory, queryFailure } from '../../engine/batch/execute.js';
import { Execution } from '../../engine/batch/execution.js';
import type { Program } from '../../engine/batch/program.js';
import { Budget } from '../../runtime/batch/memory.js';
import { Workspace } from '../../runtime/batch/spill.js';

/** Gives `work` the batch engine on this thread alone, since Flink runs the others. */
export async function executing(
  program: Program,
  memory: number | undefined,
  work: (execution: Execution) => Promise<void>,
): Promise<void> {
  const workspace = new Workspace(new Budget(memory ?? defaultMemory()), tmpdir());
  try {
    await work(new Execution(program, workspace, { workers: 1 }));
  } catch (error) {
    throw queryFailure(error, program.query.source);
  } finally {
    workspace.close();
  }
}
