import { setImmediate } from 'node:timers/promises';
import { PipelineRecord, type Value } from '../../library/el/record/index.js';
import type { CompiledPipeline } from '../../pipeline/compile.js';
import type { Provenance } from '../../pipeline/flow.js';
import { withEpochDates } from '../../pipeline/io/rows.js';
import { fitFlow, saveFlow } from '../../pipeline/saved-state.js';
import { requireAccepted } from '../../runtime/state/snapshot.js';
import { type Payload, parseJson } from '../../sdk/index.js';
import type { JobNode } from '../job.js';
import { loadShard, saveShard } from '../rows/saved.js';
import type { Task, TaskContext } from '../worker/task.js';
import { blockOfMessages, encodeBlock, itemsOfBlock, numberOfBlock } from './blocks.js';
import { FIRST_WRITER, knownLayout, type Outside, reasonForOneTask } from './layout.js';
import type { Arrival } from './reader.js';

/** A row, or where the layout is not yet known a record's value. The rest is for an error record. */
export type Departure = readonly [value: unknown, provenance: Partial<Provenance>];

interface Saved {
  readonly stages: Uint8Array;
  readonly block: number;
  readonly hasEnded: boolean;
}

/** Runs all stages on each block as it comes. Only a pipeline that runs in one task has any state. */
export function openProcessor(
  context: TaskContext<unknown>,
  pipeline: CompiledPipeline,
  { outputs, ends }: Outside,
): Task {
  const { flow } = pipeline;
  const { name } = context.job.nodes[context.node] as JobNode;
  const keepsState = reasonForOneTask(pipeline) !== undefined;
  const saved = loadShard<Saved>(name, '', context.shards.get(0));
  let { block, hasEnded } = saved ?? { block: 0, hasEnded: false };
  if (saved) {
    const { changes, load } = fitFlow(flow, saved.stages, false);
    requireAccepted(changes, 'The pipeline');
    load();
  }
  let halt: unknown;
  flow.onHalt = (error) => {
    halt = error;
  };

  const departures = outputs.map((output) => {
    const { stage, target } = output;
    const layout = knownLayout(output);
    const own: Departure[] = [];
    stage.connect((record) => {
      const value = target.dates === 'epoch' ? withEpochDates(record.value) : record.value;
      const { file, line } = flow.current;
      own.push(layout ? [layout.rowOf(value), { file, line }] : [value, flow.current]);
    });
    return own;
  });
  const messages = ends.sinks.map((sink) => {
    const own: Payload[] = [];
    ends.connect(sink, (message) => own.push(message));
    return own;
  });
  function flush(): void {
    if (halt) throw halt;
    for (const [at, own] of departures.entries())
      if (own.length > 0) context.send(FIRST_WRITER + at, 0, ...encodeBlock(block, own.splice(0)));
    for (const [at, own] of messages.entries())
      if (own.length > 0) context.send(FIRST_WRITER + outputs.length + at, 0, ...blockOfMessages(block, own.splice(0)));
  }
  function take(arrival: Arrival): void {
    if (arrival[2]) {
      const [file, line, , json, value, id, attributes, decimalCommas] = arrival;
      const root = json === undefined ? value : (parseJson(json, false) as Value);
      const record = Object.assign(new PipelineRecord(root, id, flow.origin.name), { attributes, decimalCommas });
      flow.send(record, file, line, json);
    } else flow.reject(new Error(arrival[3]), arrival[4], arrival[0], arrival[1]);
  }

  return {
    receive(_shard, bytes) {
      // The blocks of several readers may come out of turn, and results of state must stay in the order of their making.
      block = Math.max(keepsState ? block : 0, numberOfBlock(bytes));
      for (const arrival of itemsOfBlock<Arrival>(bytes)) take(arrival);
      flush();
    },
    async advance() {
      // A worker waits for its operator outside the event loop, so this is where timers get their turn.
      await setImmediate();
      flush();
    },
    checkpoint() {
      flush();
      return keepsState ? [[0, saveShard('', { stages: saveFlow(flow), block, hasEnded } satisfies Saved)]] : [];
    },
    end() {
      if (!hasEnded) flow.end();
      hasEnded = true;
      flush();
    },
    close: () => flow.release(),
  };
}
