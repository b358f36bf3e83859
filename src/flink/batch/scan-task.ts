import type { Batches, Execution } from '../../engine/batch/execution.js';
import { Grouping } from '../../engine/batch/group-by.js';
import { Program } from '../../engine/batch/program.js';
import type { Relation, RelationOf } from '../../plan/relational/relation.js';
import type { Batch } from '../../plan/relational/table-source.js';
import { hasEffects, inputsOf } from '../../plan/relational/traverse.js';
import { BATCH_ROWS, slice } from '../../runtime/batch/batches.js';
import type { SplitContext } from '../worker/task.js';
import { executing } from './execution.js';
import type { QueryGraph, Share } from './graph.js';
import { Sender } from './parcels.js';
import type { Stage } from './stage.js';

/** A position counts the splits that are done in steps of this, and then the rows that the next has sent. */
const MOST_ROWS_OF_SPLIT = 2 ** 33;
/** The JVM holds a few rounds at once in its heap, so one of wide rows ends early. */
const ROUND_BYTES = 2 ** 24;

/**
 * Runs a source's stage on each split of one share. A split that was begun before a restore is run again, and the rows
 * that had been sent are passed over. So one that could give other rows the second time is sent in one round.
 */
export async function readShare(context: SplitContext<unknown>, graph: QueryGraph): Promise<void> {
  const { round, memory } = graph.work;
  const stage = graph.cut.stages[context.node] as Stage;
  const { branch, splits, before } = (await graph.sharesOf(stage))[context.split] as Share;
  const { relation, table } = branch;
  const sender = new Sender(context, stage, graph.edgesFrom(stage), context.split);
  const isRepeatable = !hasEffects(relation);
  const partial = stage.isPartial && relation.kind === 'aggregate' ? relation : undefined;

  function endRound(position: number): void {
    sender.flush();
    sender.bytesSent = 0;
    context.endRound(position, 0);
  }
  async function send(batches: Batches, start: number): Promise<void> {
    let [position, roundStart] = [start, Math.max(start, context.position)];
    for await (const batch of batches) {
      const from = Math.max(0, context.position - position);
      if (from < batch.length)
        sender.send(slice(batch, from, batch.length), before * MOST_ROWS_OF_SPLIT + position + from);
      // States are released when the next batch is asked for.
      if (partial) sender.flush();
      position += batch.length;
      const isFull = position - roundStart >= round || sender.bytesSent >= ROUND_BYTES;
      if (!isFull || !isRepeatable) continue;
      roundStart = position;
      endRound(position);
    }
    endRound(start + MOST_ROWS_OF_SPLIT);
  }

  await executing(new Program(relation, graph.cut.query), memory, async (execution) => {
    for (let node: Relation | undefined = relation; node && splits.length > 1; [node] = inputsOf(node))
      if (node.kind === 'join') await execution.keep(node.right);
    for (const [at, split] of splits.entries()) {
      if (at < Math.floor(context.position / MOST_ROWS_OF_SPLIT)) continue;
      if (table) execution.splits.set(table, [split]);
      await send(
        partial ? partialGroups(partial, round, execution) : execution.batches(relation),
        at * MOST_ROWS_OF_SPLIT,
      );
    }
  });
}

/** The keys and saved states of each stretch of `rows` rows of the table. */
async function* partialGroups(
  aggregate: RelationOf<'aggregate'>,
  rows: number,
  execution: Execution,
): AsyncGenerator<Batch> {
  const pipeline = await execution.pipeline(aggregate.input);
  for (const batches of stretchesOf(pipeline.batches, rows)) {
    const grouping = new Grouping(aggregate, execution);
    try {
      const { keys, states } = await grouping.addAllAndSave({ ...pipeline, batches });
      for (let from = 0; from < states.length; from += BATCH_ROWS) {
        const some = states.slice(from, from + BATCH_ROWS);
        const columns = [
          ...slice({ length: states.length, columns: keys }, from, from + some.length).columns,
          ...aggregate.measures.map((_, at) => some.map((saved) => saved[at])),
        ];
        yield { length: some.length, columns };
      }
    } finally {
      grouping.close();
    }
  }
}

/** Cuts by the count of rows, so that the cuts are the same however a file was read. Each must be read before the next. */
function* stretchesOf(batches: Batches, rows: number): Generator<Batches> {
  const iterator = (async function* () {
    yield* batches;
  })();
  let rest: Batch | undefined;
  let hasEnded = false;
  async function* stretch(): AsyncGenerator<Batch> {
    for (let left = rows; left > 0; ) {
      const batch = rest ?? (await iterator.next()).value;
      hasEnded = !batch;
      if (!batch) return;
      const taken = Math.min(left, batch.length);
      rest = taken < batch.length ? slice(batch, taken, batch.length) : undefined;
      left -= taken;
      yield slice(batch, 0, taken);
    }
  }
  while (!hasEnded) yield stretch();
}
