import { deserialize, serialize } from 'node:v8';
import { PipelineRecord, ScaledDecimal, Typed } from '../library/el/record/index.js';
import type { StateChange } from '../runtime/state/changes.js';
import { type Codec, pack, unpack } from '../runtime/state/packing.js';
import { SnapshotError } from '../runtime/state/snapshot.js';
import { messageOf } from '../sdk/index.js';
import type { Flow } from './flow.js';
import type { StageState } from './stage.js';

const VERSION = 1;

interface Saved {
  readonly version: number;
  /** By name, the stages that hold anything. */
  readonly stages: ReadonlyMap<string, { readonly signature: string; readonly state: unknown }>;
}

/** Records and their boxed values, and whatever else the stage knows how to save. */
export function codecFor({ codec }: Pick<StageState, 'codec'>): Codec {
  return {
    save(value) {
      if (value instanceof ScaledDecimal) return ['scaled', value.value, value.scale];
      if (value instanceof Typed) return ['typed', value.type, value.value];
      if (value instanceof PipelineRecord) return ['record', { ...value }];
      return codec?.save(value);
    },
    load(saved) {
      const [kind, first, second] = saved as [string, never, never];
      if (kind === 'scaled') return new ScaledDecimal(first, second);
      if (kind === 'typed') return new Typed(first, second);
      return kind === 'record' ? Object.assign(new PipelineRecord(null), first) : codec?.load(saved);
    },
  };
}

/** What a flow's stages remember, between two records. */
export function saveFlow(flow: Flow): Uint8Array {
  const stages = new Map();
  for (const { name, processor } of flow.stages) {
    const { state } = processor;
    try {
      const saved = state?.save();
      if (state && saved !== undefined)
        stages.set(name, { signature: state.signature, state: pack(saved, codecFor(state)) });
    } catch (cause) {
      throw new SnapshotError(`The state of stage ${name} cannot be saved: ${messageOf(cause)}`, { cause });
    }
  }
  return serialize({ version: VERSION, stages } satisfies Saved);
}

/** Says what becomes of saved state in this flow. `load` puts in what fits. */
export function fitFlow(flow: Flow, bytes: Uint8Array, discard: readonly string[] | boolean) {
  const { version, stages }: Saved = deserialize(new Uint8Array(bytes));
  if (version !== VERSION)
    throw new SnapshotError(
      `The pipeline's state has format version ${version}, but this Millrace reads only ${VERSION}`,
    );
  const loads: (() => void)[] = [];
  const changes = [...stages].map(([name, saved]): StateChange => {
    const id = `stage ${name}`;
    const stage = flow.stages.find((each) => each.name === name);
    const state = stage?.processor.state;
    const isNamed = Array.isArray(discard) && discard.includes(id);
    if (state?.signature === saved.signature && !isNamed) {
      loads.push(() => state.load(unpack(saved.state, codecFor(state)) as never));
      return { id, outcome: 'kept', reason: 'it has not changed' };
    }
    if (isNamed || discard === true) return { id, outcome: 'dropped', reason: 'its state is discarded, as asked' };
    return {
      id,
      outcome: 'refused',
      reason: `it holds state, and has been ${stage ? 'changed' : 'renamed or removed'}`,
    };
  });
  return { changes, load: () => loads.forEach((load) => void load()) };
}
