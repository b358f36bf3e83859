import { guessOrList } from '../catalog/suggest.js';
import type { CompiledApp } from '../codegen/app.js';
import type { Environment, TimeUse } from '../codegen/build.js';
import type { AppPlan } from '../plan/app.js';
import type { ErrorRecord } from '../runtime/error-record.js';
import type { Port } from '../runtime/port.js';
import { SnapshotError, takeSnapshot } from '../runtime/snapshot.js';
import { closeUnits, startUnits } from '../runtime/units.js';
import { type CallSite, describeValue, type Field, type Logger } from '../sdk/index.js';
import type { App, Event, Input, Listener } from './api.js';
import { Connections } from './connections.js';
import { OnDemandQueries } from './on-demand.js';

/** An app's life around its generated code: starting, stopping and the ways in and out. */
export class RunningApp implements App {
  readonly plan: AppPlan;
  readonly code: string;
  readonly timeUses: readonly TimeUse[];
  private readonly connections: Connections;
  private readonly onDemand: OnDemandQueries;
  private starting: Promise<void> | undefined;
  private stopping: Promise<void> | undefined;

  constructor(
    private readonly environment: Environment,
    private readonly compiled: CompiledApp<Input>,
    readonly sharingCalls: ReadonlySet<CallSite>,
    logger: Logger,
  ) {
    const { turns, timeline } = environment.services;
    this.plan = environment.plan;
    this.code = compiled.source;
    this.timeUses = compiled.timeUses;
    this.onDemand = new OnDemandQueries(environment, logger);
    this.connections = new Connections(this, { logger, report: (record) => turns.reportNow(record) });
    timeline.onBegin = (first) => startUnits(compiled.units, first);
  }

  schema(name: string): Field[] {
    const { fields } = this.plan.aggregations.get(name) ?? this.port(name);
    return fields.map(({ name, type }) => ({ name, type }));
  }

  on(stream: string, listener: Listener): () => void {
    if (this.plan.tables.has(stream))
      throw new Error(`${stream} is a table, which has no events: read it with app.query()`);
    return this.port(stream).listen(listener);
  }

  onError(handler: (record: ErrorRecord) => void): () => void {
    if (typeof handler !== 'function') throw new TypeError(`A handler is a function, not ${describeValue(handler)}`);
    const { errorHandlers } = this.environment.services.turns;
    errorHandlers.add(handler);
    return () => errorHandlers.delete(handler);
  }

  start(): Promise<void> {
    this.starting ??= this.begin();
    return this.starting;
  }

  input(name: string): Input {
    return this.compiled.inputs.get(this.port(name).name) as Input;
  }

  query(text: string): Event[] {
    if (typeof text !== 'string') throw new TypeError(`query takes the text of a query, not ${describeValue(text)}`);
    this.catchUp();
    return this.onDemand.run(text);
  }

  flush(): void {
    const { turns, timeline } = this.environment.services;
    turns.take(() => {
      timeline.catchUp();
      closeUnits(this.compiled.units);
    });
  }

  drain(): Promise<void> {
    return this.connections.drain();
  }

  sourcesEnded(): Promise<void> {
    return this.connections.sourcesEnded();
  }

  snapshot(): Uint8Array {
    const { turns, timeline } = this.environment.services;
    turns.requireNotStopped();
    if (!turns.isSettled)
      throw new SnapshotError('A snapshot cannot be taken while an event is being processed, as from a listener');
    return takeSnapshot(this.compiled.units, timeline);
  }

  prepare(): never {
    throw new Error('Live replacement is not built yet');
  }

  replace(): never {
    return this.prepare();
  }

  metrics(): never {
    throw new Error('Metrics are not built yet');
  }

  stop(): Promise<void> {
    this.stopping ??= this.end();
    return this.stopping;
  }

  private async begin(): Promise<void> {
    const { turns, timeline } = this.environment.services;
    turns.requireNotStopped();
    await this.connections.openSinks();
    turns.start();
    turns.take(() => timeline.start());
    await this.connections.openSources();
  }

  private async end(): Promise<void> {
    const { turns, timeline } = this.environment.services;
    // This also lets the present turn end, if a listener is stopping the app.
    await this.starting?.catch(() => {});
    turns.stop();
    timeline.stop();
    try {
      await this.connections.stop();
    } finally {
      for (const unit of this.compiled.units) unit.dispose();
      turns.finish();
    }
  }

  /** A wall clock's alarm can be late, but what is read must be up to date. */
  private catchUp(): void {
    const { turns, timeline } = this.environment.services;
    if (!turns.busy) turns.take(() => timeline.catchUp());
  }

  private port(name: string): Port {
    const { ports } = this.compiled;
    const port = ports.get(name);
    if (port) return port;
    throw new Error(
      `The app has no stream, table or window named ${JSON.stringify(name)}. ${guessOrList(name, [...ports.keys()], 'It has')}`,
    );
  }
}
