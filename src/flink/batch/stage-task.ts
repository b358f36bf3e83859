import { Program } from '../../engine/batch/program.js';
import type { Batch } from '../../plan/relational/table-source.js';
import type { Awaitable } from '../../sdk/index.js';
import type { JobNode } from '../job.js';
import { loadPieces, savePiece } from '../rows/saved.js';
import type { Task, TaskContext } from '../worker/task.js';
import { relationOf } from './exchange.js';
import { executing } from './execution.js';
import type { QueryGraph } from './graph.js';
import { batchesIn, Sender } from './parcels.js';
import type { Stage } from './stage.js';

/** One file of the result. */
export interface ResultPart {
  write(batch: Batch): void;
  end(): void;
}

interface Shard {
  parcels: Buffer[];
  isDone: boolean;
}

/**
 * A shard keeps its parcels until all have come, and then runs its stage between two checkpoints. So parcels are all
 * the state that there is, and no operator of the batch engine has to be saved. A checkpoint adds only the parcels that
 * are new since the last.
 */
export function openQueryStage(
  context: TaskContext<unknown>,
  graph: QueryGraph,
  begin: () => Awaitable<ResultPart>,
): Task {
  const { name } = context.job.nodes[context.node] as JobNode;
  const { layout, cut, work } = graph;
  const stage = cut.stages[context.node] as Stage;
  const writes = stage === cut.stages.at(-1);
  const program = new Program(relationOf(stage), cut.query);
  const sender = new Sender(context, stage, graph.edgesFrom(stage), context.task);
  const shards = new Map<number, Shard>();
  for (const [index, bytes] of context.shards) {
    const pieces = loadPieces<Shard>(name, layout, bytes);
    shards.set(index, { parcels: pieces.flatMap(({ parcels }) => parcels), isDone: pieces[0]?.isDone ?? false });
  }
  /** For each shard that has changed since the last checkpoint, how many of its parcels that holds. */
  const changed = new Map<number, number>();
  let part: ResultPart | undefined;

  const run = ({ parcels }: Shard): Promise<void> =>
    executing(program, work.memory, async (execution) => {
      for (const [input, { from, scan }] of stage.inputs.entries())
        execution.splits.set(scan, [{ read: () => batchesIn(parcels, input, from) }]);
      let count = 0;
      for await (const batch of execution.batches(program.relation)) {
        if (writes) part ??= await begin();
        if (part) part.write(batch);
        else sender.send(batch, count);
        count += batch.length;
      }
      sender.flush();
    });

  return {
    receive(index, bytes) {
      const { parcels } = shards.get(index) as Shard;
      if (!changed.has(index)) changed.set(index, parcels.length);
      parcels.push(bytes);
    },
    advance() {},
    *checkpoint() {
      for (const [index, kept] of changed) {
        const { parcels, isDone } = shards.get(index) as Shard;
        yield [index, savePiece(layout, { parcels: parcels.slice(kept), isDone }), kept > 0] as const;
      }
      changed.clear();
    },
    async end() {
      for (const [index, shard] of shards) {
        if (shard.isDone) continue;
        if (writes && index === 0) part ??= await begin();
        await run(shard);
        shards.set(index, { parcels: [], isDone: true });
        changed.set(index, 0);
      }
      part?.end();
      part = undefined;
    },
  };
}
