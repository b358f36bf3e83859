import { deserialize, serialize } from 'node:v8';
import { guessOrList } from '../../catalog/suggest.js';
import type { Listener } from '../../engine/api.js';
import { Connections } from '../../engine/connections.js';
import { type PipelineRecord, valueToJson } from '../../library/el/record/index.js';
import type { RunningStage } from '../../pipeline/running-stage.js';
import { fitFlow, saveFlow } from '../../pipeline/saved-state.js';
import { requireAccepted } from '../../runtime/state/snapshot.js';
import { HostError, type StateChange } from '../api.js';
import type { Address } from '../store/entries.js';
import { PipelineVersion } from './pipeline-version.js';
import type { Counts, Handover, Inlet, Loaded, Program, Surroundings } from './program.js';

/** A pipeline. Its connections outlast its versions, as an app's do. */
export class PipelineProgram implements Program {
  readonly connections: Connections;
  /** What each open sink is given its records through, by stage. */
  private readonly sinks = new Map<string, Listener>();

  private constructor(
    private version: PipelineVersion,
    private readonly around: Surroundings,
  ) {
    const { plan, schema } = version.streams;
    const on = (name: string, listener: Listener) => {
      this.sinks.set(name, listener);
      this.version.streams.on(name, listener);
      return () => this.sinks.delete(name);
    };
    this.connections = new Connections(
      { plan, schema, on, input: (name) => this.version.streams.input(name) },
      { logger: around.logger, host: around.connectionHost, report: (record) => this.version.streams.report(record) },
    );
  }

  static async compile(loaded: Loaded, around: Surroundings, state: Uint8Array | undefined): Promise<PipelineProgram> {
    const version = await PipelineVersion.compile(loaded, around);
    if (state) {
      const { refusal, stages } = deserialize(state);
      inherit(version, stages, loaded);
      version.refusal = refusal;
    }
    return new PipelineProgram(version, around);
  }

  get refusal(): string | undefined {
    return this.version.refusal;
  }

  start(): Promise<void> {
    return this.connections.openSinks();
  }

  inlet(): Inlet {
    return this.version.inlet;
  }

  inletAgain(stage: string, address: Address | undefined): Inlet {
    return address ? this.version.inletThrough(address) : this.version.inletTo(this.stageNamed(stage));
  }

  writes(): boolean {
    return false;
  }

  query(): never {
    throw new HostError('invalid', 'A pipeline has no tables or windows to query');
  }

  /** An output, named as `from` would name it. Failing that, all that a stage passes on or a destination gets. */
  tap(name: string, listener: (json: string) => void): () => void {
    const named = this.flow.stages.flatMap(({ lanes }) => lanes).filter(({ label }) => label === name);
    const lanes = named.length > 0 ? named : this.stageNamed(name).lanes;
    const watch = (record: PipelineRecord): void => listener(valueToJson(record.value));
    if (lanes.length === 0) return addTo(this.stageNamed(name).observers, { enter: watch });
    const removers = lanes.map(({ watchers }) => addTo(watchers, watch));
    return () => removers.forEach((remove) => void remove());
  }

  async prepare(loaded: Loaded): Promise<Handover> {
    const next = await PipelineVersion.compile(loaded, this.around);
    const reconnect = this.connections.prepare(next.streams);
    let connected = Promise.resolve();
    return {
      dryRun: () => fitFlow(next.pipeline.flow, saveFlow(this.flow), loaded.discardState ?? false).changes,
      takeOver: () => {
        const changes = inherit(next, saveFlow(this.flow), loaded);
        this.flow.release();
        this.version = next;
        connected = reconnect();
        for (const [name, listener] of this.sinks) next.streams.on(name, listener);
        return changes;
      },
      connected: () => connected,
      cancel: () => this.version !== next && next.pipeline.flow.release(),
    };
  }

  drain(): Promise<void> {
    return this.connections.drain();
  }

  snapshot(): Uint8Array {
    return serialize({ refusal: this.refusal, stages: saveFlow(this.flow) });
  }

  describe(): ReturnType<Program['describe']> {
    const schemas = this.flow.stages.map(({ name }) => ({ name, kind: 'stream' as const, fields: [] }));
    return { schemas, calls: [...this.version.pipeline.reading.calls] };
  }

  counts(): Counts {
    const all = this.flow.stages.map((stage) => stage.counts());
    const stages = all.map(({ stage, received, passed, errors }) => ({
      name: stage,
      count: received,
      emitted: passed,
      errors,
    }));
    return { streams: [], queries: [], functions: [], stages };
  }

  stop(): Promise<void> {
    return this.connections.stop().finally(() => this.flow.release());
  }

  private get flow() {
    return this.version.pipeline.flow;
  }

  private stageNamed(name: string): RunningStage {
    const { stages } = this.flow;
    const stage = stages.find((each) => each.name === name);
    if (stage) return stage;
    const hint = guessOrList(
      name,
      stages.map((each) => each.name),
      'It has',
    );
    throw new HostError('not-found', `The pipeline has no stage ${JSON.stringify(name)}. ${hint}`);
  }
}

function inherit({ pipeline }: PipelineVersion, saved: Uint8Array, { discardState = false }: Loaded): StateChange[] {
  const { changes, load } = fitFlow(pipeline.flow, saved, discardState);
  requireAccepted(changes, 'The pipeline');
  load();
  return changes;
}

function addTo<T>(list: T[], member: T): () => void {
  list.push(member);
  return () => void list.splice(list.indexOf(member), 1);
}
