import { tmpdir } from 'node:os';
import { getHeapStatistics } from 'node:v8';
import type { Source } from '../../plan/diagnostic.js';
import { optimise } from '../../plan/relational/optimise.js';
import type { Relation } from '../../plan/relational/relation.js';
import type { Batch } from '../../plan/relational/table-source.js';
import { Budget } from '../../runtime/batch/memory.js';
import { QueryError } from '../../runtime/batch/query-error.js';
import { Workspace } from '../../runtime/batch/spill.js';
import { CallError } from '../../runtime/errors/failure.js';
import { ValueError } from '../../sdk/index.js';
import { defaultLogger } from '../logger.js';
import { Execution } from './execution.js';
import type { ExecuteOptions } from './options.js';
import { foldConstants, type PreparedQuery, prepareCalls } from './prepare.js';
import { Program } from './program.js';

/** A relation that is run again keeps its code, which V8 would otherwise have to optimise anew. */
const programs = new WeakMap<Relation, { readonly calls: PreparedQuery; readonly program: Program }>();

/** A quarter of what V8 may take, which leaves room for the tables and results that the caller holds. */
export const defaultMemory = (): number => Math.min(2 ** 30, getHeapStatistics().heap_size_limit / 4);

/**
 * Optimises and runs a relation. The batches hold `columnsOf(relation)`, and none is empty. Work goes on only while
 * they are asked for, and however the iteration ends, states are released, workers stopped and temporary files removed.
 * It throws a `CompileError` if a `setup` fails, a `QueryError` if a row does, the signal's reason, or what a table threw.
 */
export async function* execute(relation: Relation, options: ExecuteOptions): AsyncGenerator<Batch> {
  const { source, logger = defaultLogger, memory = defaultMemory(), tempFolder = tmpdir() } = options;
  options.signal?.throwIfAborted();
  const kept = programs.get(relation);
  const calls = kept?.calls ?? (await prepareCalls(relation, source, logger));
  const workspace = new Workspace(new Budget(memory), tempFolder);
  try {
    const program = kept?.program ?? new Program(optimise(foldConstants(relation, calls)), calls);
    yield* new Execution(program, workspace, options).batches(program.relation);
    if (calls.canServeAgain()) programs.set(relation, { calls, program });
    else programs.delete(relation);
  } catch (error) {
    throw queryFailure(error, source);
  } finally {
    workspace.close();
  }
}

/** What a function or a value is to blame for becomes a `QueryError`. */
export function queryFailure(error: unknown, source: Source): unknown {
  return error instanceof CallError || error instanceof ValueError ? new QueryError(error, source) : error;
}
