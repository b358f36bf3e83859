import type { JobNode } from '../job.js';
import { loadShard, saveShard } from '../rows/saved.js';
import type { Task, TaskContext } from '../worker/task.js';
import { contentsOfBlock, takeReady } from './blocks.js';

const LAYOUT = 'messages';

/** Puts the blocks of one sink in order and hands them on. `heading` leads what each checkpoint commits. */
export function openMessageWriter(context: TaskContext<unknown>, heading: string): Task {
  const { name } = context.job.nodes[context.node] as JobNode;
  const blocks = loadShard<Buffer[]>(name, LAYOUT, context.shards.get(0)) ?? [];
  let hasBegun = false;
  function advance(watermark: number): void {
    for (const block of takeReady(blocks, watermark)) {
      context.write(Buffer.from(hasBegun ? '' : heading), contentsOfBlock(block));
      hasBegun = true;
    }
  }
  return {
    receive: (_shard, block) => void blocks.push(block),
    advance,
    checkpoint() {
      hasBegun = false;
      return [[0, saveShard(LAYOUT, blocks)]];
    },
    end: () => advance(Number.POSITIVE_INFINITY),
  };
}
