import { PipelineRecord, type Value } from '../../library/el/record/index.js';
import { type Flow, NOWHERE } from '../../pipeline/flow.js';
import { layoutFor, type RowLayout } from '../../pipeline/io/rows.js';
import type { Field, NamedRow, Writer } from '../../sdk/index.js';
import type { JobNode } from '../job.js';
import { loadShard, saveShard } from '../rows/saved.js';
import type { PartBytes } from '../worker/part-bytes.js';
import type { Task, TaskContext } from '../worker/task.js';
import { itemsOfBlock, takeReady } from './blocks.js';
import { knownLayout, type Output } from './layout.js';
import type { Departure } from './processor.js';

interface Saved {
  readonly blocks: Buffer[];
  /** Those that the first record gave. */
  readonly columns: readonly string[] | undefined;
  readonly hasWritten: boolean;
}

export interface Destination extends Output {
  readonly flow: Flow;
  readonly bytes: PartBytes;
  /** Starts a file. */
  begin(fields: readonly Field[]): Promise<Writer>;
}

/** Puts one destination's blocks in order and writes them, a file for each checkpoint. */
export function openRecordWriter(context: TaskContext<unknown>, destination: Destination): Task {
  const { flow, stage, format, bytes, begin } = destination;
  const { name } = context.job.nodes[context.node] as JobNode;
  const saved = loadShard<Saved>(name, format.name, context.shards.get(0));
  const known = knownLayout(destination);
  const layoutOf = (columns: readonly string[]): RowLayout =>
    layoutFor(format, undefined, new Map(columns.map((column) => [column, null])));
  const blocks = saved?.blocks ?? [];
  let hasWritten = saved?.hasWritten ?? false;
  let layout = known ?? (saved?.columns && layoutOf(saved.columns));
  let part: Writer | undefined;
  // The stages that read this lane run in other tasks.
  stage.errorLane.readers.length = 0;
  flow.onHalt = (halt) => {
    throw halt;
  };

  /** What `work` throws is dealt with as the destination's `onError` says. */
  function attempt([value, provenance]: Departure, work: () => void): void {
    try {
      work();
    } catch (error) {
      const fail = (): never => {
        throw error;
      };
      flow.resume({ ...NOWHERE, ...provenance }, () => stage.hold(new PipelineRecord(value as Value))(fail));
    }
  }
  async function write(departures: readonly Departure[]): Promise<void> {
    for (const departure of departures) {
      const value = departure[0] as Value;
      if (!layout)
        attempt(departure, () => {
          layout = layoutFor(format, undefined, value);
        });
      if (!layout) continue;
      const { fields, rowOf } = layout;
      part ??= await begin(fields);
      attempt(departure, () => part?.write(known ? (value as NamedRow) : rowOf(value)));
    }
  }
  async function advance(watermark: number): Promise<void> {
    for (const block of takeReady(blocks, watermark)) await write(itemsOfBlock(block));
    bytes.flush();
  }
  function endPart(): void {
    if (!part) return;
    part.end?.();
    bytes.end();
    part = undefined;
    hasWritten = true;
  }

  return {
    receive: (_shard, block) => void blocks.push(block),
    advance,
    checkpoint() {
      endPart();
      const columns = known ? undefined : layout?.fields.map((field) => field.name);
      return [[0, saveShard(format.name, { blocks, columns, hasWritten } satisfies Saved)]];
    },
    async end() {
      await advance(Number.POSITIVE_INFINITY);
      if (!hasWritten) part ??= await begin(layout?.fields ?? []);
      endPart();
    },
  };
}
