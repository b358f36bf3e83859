import { compilePlan } from '../../engine/compile.js';
import type { Source } from '../../plan/diagnostic.js';
import { spellAll, spellFields } from '../../plan/spell.js';
import type { Logger } from '../../sdk/index.js';
import type { JobNode } from '../job.js';
import type { Stage, StageInput } from '../plan/index.js';
import { loadShard, saveShard } from '../rows/saved.js';
import type { Task, TaskContext } from '../worker/task.js';
import type { Graph } from './graph.js';
import { eventMaker, openOutboxes, valuesReader } from './routing.js';
import { type SavedShard, Shard, type StageParts } from './shard.js';

export interface StageOptions extends Pick<StageParts, 'timekeeping' | 'report'> {
  readonly graph: Graph;
  readonly source: Source;
  readonly logger: Logger;
}

/** The shards of a stage that one worker has. */
export async function openStage(context: TaskContext<unknown>, options: StageOptions): Promise<Task> {
  const { graph, source, logger, timekeeping, report } = options;
  const { plan, inputs } = graph.stageAt(context.node) as Stage;
  const outboxes = await openOutboxes(graph, context, logger);
  const parts: StageParts = {
    timekeeping,
    report,
    compile: (own) => compilePlan(plan, source, { ...own, logger }),
    inputs: inputs.map((input) => {
      const fields = graph.fieldsOf(input.name);
      const types = fields.map(({ type }) => type);
      return { ...input, isTable: plan.tables.has(input.name), types, eventOf: eventMaker(fields) };
    }),
    outputs: [...outboxes].map(([stream, own]) => ({
      stream,
      outboxes: own,
      valuesOf: valuesReader(graph.fieldsOf(stream)),
    })),
  };

  const { name } = context.job.nodes[context.node] as JobNode;
  const layout = `${inputs.map((input) => describe(input, graph)).join('; ')}; time from ${timekeeping.kind}`;
  const shards = new Map<number, Shard>();
  for (const [index, bytes] of context.shards)
    shards.set(index, await Shard.open(index, parts, loadShard<SavedShard>(name, layout, bytes)));

  const inEach = async (work: (shard: Shard) => Promise<void>): Promise<void> => {
    for (const shard of shards.values()) await work(shard);
    for (const outbox of [...outboxes.values()].flat()) outbox.flush();
  };
  return {
    receive: (index, bytes) => shards.get(index)?.inbox.add(bytes),
    advance: (watermark) => inEach((shard) => shard.advance(watermark)),
    end: () => inEach((shard) => shard.end()),
    *checkpoint() {
      for (const [index, shard] of shards) yield [index, saveShard(layout, shard.save())] as const;
    },
    async close() {
      for (const shard of shards.values()) await shard.close();
    },
  };
}

function describe({ name, route }: StageInput, graph: Graph): string {
  const fields = graph.fieldsOf(name);
  const names = { app: graph.plan, columns: fields.map((field) => field.name) };
  return `${name} ${spellFields(fields)} ${route.kind === 'key' ? `by ${spellAll(route.keys, names)}` : `to ${route.kind}`}`;
}
