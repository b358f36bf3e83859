import { joinCondition } from '../../plan/relational/conditions.js';
import { columnsOf, type RelationOf } from '../../plan/relational/relation.js';
import type { Batch } from '../../plan/relational/table-source.js';
import { concatenate } from '../../runtime/batch/batches.js';
import { HeapWatch } from '../../runtime/batch/heap-watch.js';
import { JOIN_BYTES, JoinTable } from '../../runtime/batch/join-table.js';
import { MAX_KEYS } from '../../runtime/batch/key-index.js';
import { sizeOfBatch } from '../../runtime/batch/memory.js';
import { Partitions, type SpillFile } from '../../runtime/batch/spill.js';
import { positionOf, typesOf } from './columns.js';
import { type Batches, type Execution, over, type Pipeline } from './execution.js';

/** Rows that are still together after so many partitionings share a key, and have to be held. */
const MAX_DEPTH = 3;
/** The most rows that one row may become in a loop of several joins, which cannot stop in the middle of a row. */
const MAX_FAN_OUT = 2 ** 16;

/** Hashes the right side, and makes the join a step of the left's pipeline. Past the budget, both are partitioned. */
export async function hashJoin(
  join: RelationOf<'join'>,
  right: Batches,
  openLeft: () => Promise<Pipeline>,
  execution: Execution,
  depth = 0,
): Promise<Pipeline> {
  const { keys } = joinCondition(join);
  const partitionsOf = (side: 'left' | 'right'): Partitions =>
    new Partitions(
      typesOf(join[side]),
      keys.map((key) => positionOf(key[side], join[side])),
      depth,
      execution.workspace,
    );
  const holds = execution.workspace.budget.account();
  const width = columnsOf(join.right).length;
  const watch =
    keys.length === 0
      ? new HeapWatch('The held side of a join with no equality', 'Add an equality to its condition')
      : new HeapWatch("The rows that share one key on a join's held side", 'Filter or group them first');
  const canSpill = keys.length > 0 && depth < MAX_DEPTH;
  const held: Batch[] = [];
  let [rows, bytes] = [0, 0];
  let spilled: Partitions | undefined;
  for await (const batch of right) {
    held.push(batch);
    rows += batch.length;
    bytes += sizeOfBatch(batch) + batch.length * JOIN_BYTES;
    if (!spilled && holds(bytes) && rows < MAX_KEYS) continue;
    if (!canSpill) {
      watch.checkRows(held, rows, 8 * width);
      continue;
    }
    spilled ??= partitionsOf('right');
    for (const each of held.splice(0)) spilled.add(each);
    holds(0);
  }

  async function* byPartition(rightFiles: readonly SpillFile[]): AsyncGenerator<Batch> {
    const left = partitionsOf('left');
    for await (const batch of execution.collect(await openLeft())) left.add(batch);
    for (const [at, file] of left.finish().entries()) {
      const part = async (): Promise<Pipeline> => over(join.left, file.drain());
      yield* execution.collect(await hashJoin(join, rightFiles[at]?.drain() ?? [], part, execution, depth + 1));
    }
  }
  if (spilled) return over(join, byPartition(spilled.finish()));

  const table = new JoinTable(
    concatenate(held.splice(0), width),
    keys.map(({ right, nullSafe }) => ({ column: positionOf(right, join.right), type: right.type, nullSafe })),
  );
  return probing(join, table, () => holds(0), await openLeft(), execution);
}

function probing(
  join: RelationOf<'join'>,
  table: JoinTable,
  free: () => void,
  input: Pipeline,
  execution: Execution,
): Pipeline {
  const fanOut = input.tables.reduce((rows, each) => rows * Math.max(1, each.table.longestChain), table.longestChain);
  const left = input.tables.length > 0 && fanOut > MAX_FAN_OUT ? over(join.left, execution.collect(input)) : input;
  const pipeline = { ...left, steps: [...left.steps, join], tables: [...left.tables, { table, free }] };
  async function* withUnmatched(): AsyncGenerator<Batch> {
    yield* execution.collect(pipeline);
    yield* table.unmatched(columnsOf(join.left).length);
  }
  return join.type === 'right' || join.type === 'full' ? over(join, withUnmatched()) : pipeline;
}
