import { Program } from '../../engine/batch/program.js';
import type { Batch } from '../../plan/relational/table-source.js';
import type { Awaitable } from '../../sdk/index.js';
import type { JobNode } from '../job.js';
import { loadShard, saveShard } from '../rows/saved.js';
import type { Task, TaskContext } from '../worker/task.js';
import { relationOf } from './exchange.js';
import { executing } from './execution.js';
import type { QueryGraph } from './graph.js';
import { ParcelFile } from './parcel-file.js';
import { batchesIn, type FiledParcel, Sender } from './parcels.js';
import type { Stage } from './stage.js';

/** One file of the result. */
export interface ResultPart {
  write(batch: Batch): void;
  end(): void;
}

interface Shard {
  parcels: FiledParcel[];
  /** How many of them Flink has in its state. */
  kept: number;
  isDone: boolean;
  /** Whether Flink's state says as much. */
  isSaved: boolean;
}

/**
 * A shard keeps its parcels until all have come, and then runs its stage between two checkpoints. So parcels are all
 * the state that there is, and no operator of the batch engine has to be saved. A checkpoint takes each parcel once,
 * as an addition to its shard's state.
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
    const saved = loadShard<Pick<Shard, 'isDone'>>(name, layout, bytes);
    shards.set(index, { parcels: [], kept: 0, isDone: saved?.isDone ?? false, isSaved: saved !== undefined });
  }
  const file = new ParcelFile();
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
    recall(index, bytes) {
      const shard = shards.get(index) as Shard;
      shard.kept = shard.parcels.push(file.add(bytes));
    },
    receive(index, bytes) {
      shards.get(index)?.parcels.push(file.add(bytes));
    },
    advance() {},
    *checkpoint() {
      for (const [index, shard] of shards) {
        if (!shard.isSaved) yield [index, saveShard(layout, { isDone: shard.isDone }), false] as const;
        for (const parcel of shard.parcels.slice(shard.kept)) yield [index, parcel.read(), true] as const;
        shard.isSaved = true;
        shard.kept = shard.parcels.length;
      }
    },
    async end() {
      for (const [index, shard] of shards) {
        if (shard.isDone) continue;
        if (writes && index === 0) part ??= await begin();
        await run(shard);
        shards.set(index, { parcels: [], kept: 0, isDone: true, isSaved: false });
      }
      file.clear();
      part?.end();
      part = undefined;
    },
    close: () => file.clear(),
  };
}
