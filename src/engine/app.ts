import type { TimeUse } from '../codegen/build.js';
import type { AppPlan } from '../plan/app.js';
import { CompileError } from '../plan/compile-error.js';
import { type Metrics, measureState } from '../runtime/counters.js';
import type { ErrorRecord } from '../runtime/errors/error-record.js';
import type { Services } from '../runtime/host.js';
import type { StateChange } from '../runtime/state/changes.js';
import { requireAccepted, SnapshotError, takeSnapshot } from '../runtime/state/snapshot.js';
import { closeUnits } from '../runtime/state/units.js';
import { type CallSite, describeValue, type Field, messageOf } from '../sdk/index.js';
import type { App, Event, Input, Listener, Replacement, ReplaceOptions } from './api.js';
import { Connections, ConnectorError } from './connections.js';
import { Doors } from './doors.js';
import { defaultLogger } from './logger.js';
import { planOf, sourceOf } from './planning.js';
import type { Recipient } from './recipients.js';
import { PreparedVersion } from './replacement.js';
import { TableStores } from './table-stores.js';
import { Version } from './version.js';

/** An app's life around its generated code: starting, replacing, stopping and the ways in and out. */
export class RunningApp implements App {
  readonly connections: Connections;
  private readonly doors: Doors;
  private readonly stores: TableStores;
  private starting: Promise<void> | undefined;
  private stopping: Promise<void> | undefined;

  constructor(
    private version: Version,
    readonly restored: readonly StateChange[],
  ) {
    this.doors = new Doors(version.compiled);
    const { logger = defaultLogger, connectionHost: host } = version.options;
    const report = (record: ErrorRecord): void => this.services.turns.reportNow(record);
    this.connections = blamingText(version, () => new Connections(this, { logger, report, host }));
    this.stores = new TableStores(logger);
  }

  get plan(): AppPlan {
    return this.version.environment.plan;
  }

  get code(): string {
    return this.version.compiled.source;
  }

  get timeUses(): readonly TimeUse[] {
    return this.version.compiled.timeUses;
  }

  get journal(): App['journal'] {
    return this.stores.journal;
  }

  get sharingCalls(): ReadonlySet<CallSite> {
    return this.version.setups.shared.callers;
  }

  schema(name: string): Field[] {
    const { fields } = this.plan.aggregations.get(name) ?? this.doors.port(name);
    return fields.map(nameAndType);
  }

  on(stream: string, listener: Listener): () => void {
    if (this.plan.tables.has(stream))
      throw new Error(`${stream} is a table, which has no events: read it with app.query()`);
    return this.doors.on(stream, listener);
  }

  onError(handler: (record: ErrorRecord) => void): () => void {
    if (typeof handler !== 'function') throw new TypeError(`A handler is a function, not ${describeValue(handler)}`);
    const { errorHandlers } = this.services.turns;
    errorHandlers.add(handler);
    return () => errorHandlers.delete(handler);
  }

  start(): Promise<void> {
    this.starting ??= this.begin();
    return this.starting;
  }

  input(name: string): Input {
    return this.doors.input(name);
  }

  recipients(stream: string): Recipient[] {
    return [...(this.version.recipients.get(stream) ?? []), ...this.connections.recipients(stream)];
  }

  query(text: string): Event[] {
    if (typeof text !== 'string') throw new TypeError(`query takes the text of a query, not ${describeValue(text)}`);
    this.catchUp();
    return this.version.onDemand.run(text);
  }

  flush(): void {
    const { turns, timeline } = this.services;
    turns.take(() => {
      timeline.catchUp();
      closeUnits(this.version.compiled.units);
    });
  }

  drain(): Promise<void> {
    return this.connections.drain();
  }

  sourcesEnded(): Promise<void> {
    return this.connections.sourcesEnded();
  }

  snapshot(): Uint8Array {
    this.requireSettled('A snapshot cannot be taken');
    return takeSnapshot(this.version.compiled.units, this.services.timeline);
  }

  async prepare(text: string, { dryRun = false, ...options }: ReplaceOptions = {}): Promise<Replacement> {
    this.services.turns.requireNotStopped();
    const { clock, logger, keepRows, metrics, activity } = this.version.options;
    const given = Object.entries({ ...options, clock, logger, keepRows, metrics, activity });
    const merged = {
      ...this.version.options,
      discardState: false,
      ...Object.fromEntries(given.filter(([, value]) => value !== undefined)),
    };
    const source = sourceOf(text, merged, 'prepare');
    const next = await Version.of(await planOf(source, merged), source, merged, this.version);
    const { plan } = next.environment;
    const schema = (name: string): Field[] => (plan.streams.get(name)?.fields ?? []).map(nameAndType);
    const reconnect = blamingText(next, () => this.connections.prepare({ plan, schema }));
    for (const version of [this.version, next]) version.describe();
    const replacement = new PreparedVersion(next, {
      estate: () => {
        this.requireSettled('An app cannot be replaced');
        return this.version.estate();
      },
      commit: dryRun ? undefined : () => this.switchTo(next, reconnect),
    });
    if (!this.starting || !this.stores.lacksAnyOf(plan)) return replacement;
    try {
      // To open a store may create a table, which a refusal could not take back.
      await this.stores.probe(plan);
      if (dryRun) return replacement;
      requireAccepted(replacement.dryRun(), 'The running version');
      await this.stores.open(plan);
      return replacement;
    } catch (error) {
      next.dispose();
      throw error;
    }
  }

  async replace(text: string, options: ReplaceOptions = {}): Promise<StateChange[]> {
    const next = await this.prepare(text, options);
    try {
      const changes = options.dryRun ? next.dryRun() : next.takeOver();
      await next.connected();
      return changes;
    } finally {
      next.cancel();
    }
  }

  metrics(): Metrics {
    const counts = this.services.counters?.read() ?? { streams: [], queries: [], functions: [] };
    return { ...counts, state: measureState(this.version.compiled.units) };
  }

  stop(): Promise<void> {
    this.stopping ??= this.end();
    return this.stopping;
  }

  private get services(): Services {
    return this.version.environment.services;
  }

  private async begin(): Promise<void> {
    this.services.turns.requireNotStopped();
    // A table that has been created cannot be taken back, so all else that can refuse goes first.
    const createsTable = this.stores.lacksAnyOf(this.plan) && (await this.stores.probe(this.plan));
    if (createsTable) {
      await this.connections.openSinks();
      await this.connections.connectSources();
    }
    await this.stores.open(this.plan);
    if (!createsTable) await this.connections.openSinks();
    this.run();
    await this.connections.openSources();
  }

  private run(): void {
    const { turns, timeline } = this.services;
    this.stores.handTo(this.version.environment);
    turns.start();
    turns.take(() => timeline.start());
  }

  private switchTo(next: Version, reconnect: () => Promise<void>): Promise<void> {
    const old = this.version;
    const { turns } = this.services;
    const wasRunning = !turns.isNew;
    old.halt();
    this.version = next;
    this.services.turns.errorHandlers = turns.errorHandlers;
    this.doors.leadTo(next.compiled);
    old.dispose();
    const connected = reconnect();
    // The change has been made, so an error record with no handler must not look like a failure to make it.
    for (const step of [() => wasRunning && this.run(), () => turns.finish()]) {
      try {
        step();
      } catch (error) {
        (next.options.logger ?? defaultLogger).error(messageOf(error));
      }
    }
    return connected;
  }

  private async end(): Promise<void> {
    // This also lets the present turn end, if a listener is stopping the app.
    await this.starting?.catch(() => {});
    this.version.halt();
    try {
      await this.connections.stop();
    } finally {
      await this.stores.close();
      this.version.dispose();
      this.services.turns.finish();
    }
  }

  private requireSettled(refusal: string): void {
    const { turns } = this.services;
    turns.requireNotStopped();
    if (!turns.isSettled) throw new SnapshotError(`${refusal} while an event is being processed, as from a listener`);
  }

  /** A wall clock's alarm can be late, but what is read must be up to date. */
  private catchUp(): void {
    const { turns, timeline } = this.services;
    if (!turns.busy) turns.take(() => timeline.catchUp());
  }
}

const nameAndType = ({ name, type }: Field): Field => ({ name, type });

/** Turns an annotation that is written wrongly into a `CompileError`. */
function blamingText<T>({ source }: Version, configure: () => T): T {
  try {
    return configure();
  } catch (error) {
    throw error instanceof ConnectorError
      ? new CompileError(source, [{ code: 'connector', message: error.message, span: error.span }])
      : error;
  }
}
