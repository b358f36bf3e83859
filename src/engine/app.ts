import type { TimeUse } from '../codegen/build.js';
import type { AppPlan } from '../plan/app.js';
import type { StateChange } from '../runtime/changes.js';
import { type Metrics, measureState } from '../runtime/counters.js';
import type { ErrorRecord } from '../runtime/error-record.js';
import type { Services } from '../runtime/host.js';
import { SnapshotError, takeSnapshot } from '../runtime/snapshot.js';
import { closeUnits } from '../runtime/units.js';
import { type CallSite, describeValue, type Field, messageOf } from '../sdk/index.js';
import type { App, Event, Input, Listener, Replacement, ReplaceOptions } from './api.js';
import { Doors } from './doors.js';
import { defaultLogger } from './logger.js';
import { planOf, sourceOf } from './planning.js';
import { PreparedVersion } from './replacement.js';
import { TableStores } from './table-stores.js';
import { Version } from './version.js';
import { Wiring } from './wiring.js';

/** An app's life around its generated code: starting, replacing, stopping and the ways in and out. */
export class RunningApp implements App {
  private readonly doors: Doors;
  private readonly stores: TableStores;
  private wiring: Wiring;
  private starting: Promise<void> | undefined;
  /** Settles once the connections of the latest version are open. */
  private rewiring: Promise<void> = Promise.resolve();
  private stopping: Promise<void> | undefined;

  constructor(
    private version: Version,
    readonly restored: readonly StateChange[],
  ) {
    this.doors = new Doors(version.compiled);
    this.stores = new TableStores(version.options.logger ?? defaultLogger);
    this.wiring = this.wire(version);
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
    return fields.map(({ name, type }) => ({ name, type }));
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

  async drain(): Promise<void> {
    await this.rewiring;
    await this.wiring.connections.drain();
  }

  async sourcesEnded(): Promise<void> {
    for (let ended: Wiring | undefined; ended !== this.wiring; ) {
      ended = this.wiring;
      await this.rewiring;
      await ended.connections.sourcesEnded();
    }
  }

  snapshot(): Uint8Array {
    this.requireSettled('A snapshot cannot be taken');
    return takeSnapshot(this.version.compiled.units, this.services.timeline);
  }

  async prepare(text: string, options: ReplaceOptions = {}): Promise<Replacement> {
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
    const wiring = this.wire(next);
    if (this.starting) {
      await this.stores.open(next.environment.plan).catch((error) => {
        next.dispose();
        throw error;
      });
    }
    const print = wiring.print();
    for (const version of [this.version, next]) version.describe();
    return new PreparedVersion(next, {
      estate: () => {
        this.requireSettled('An app cannot be replaced');
        return this.version.estate();
      },
      commit: () => {
        this.switchTo(next);
        return print === this.wiring.print() ? Promise.resolve() : this.rewire(wiring);
      },
    });
  }

  async replace(text: string, options: ReplaceOptions & { dryRun?: boolean } = {}): Promise<StateChange[]> {
    const { dryRun, ...rest } = options;
    const next = await this.prepare(text, rest);
    try {
      const changes = dryRun ? next.dryRun() : next.takeOver();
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

  private wire(version: Version): Wiring {
    return new Wiring(version, this, (record) => this.services.turns.reportNow(record));
  }

  private async begin(): Promise<void> {
    const { wiring } = this;
    this.services.turns.requireNotStopped();
    await this.stores.open(this.plan);
    this.stores.journal.readReceipts();
    await wiring.openSinks();
    this.run();
    await wiring.connections.openSources();
  }

  private run(): void {
    const { turns, timeline } = this.services;
    this.stores.handTo(this.version.environment);
    turns.start();
    turns.take(() => timeline.start());
  }

  private switchTo(next: Version): void {
    const old = this.version;
    const { turns } = this.services;
    const wasRunning = !turns.isNew;
    old.halt();
    this.version = next;
    this.services.turns.errorHandlers = turns.errorHandlers;
    this.doors.leadTo(next.compiled);
    old.dispose();
    // The change has been made, so an error record with no handler must not look like a failure to make it.
    for (const step of [() => wasRunning && this.run(), () => turns.finish()]) {
      try {
        step();
      } catch (error) {
        (next.options.logger ?? defaultLogger).error(messageOf(error));
      }
    }
  }

  /** The old connections close before the new ones open, since both may want one port or file. */
  private rewire(next: Wiring): Promise<void> {
    const old = this.wiring;
    this.wiring = next;
    if (!this.starting) return Promise.resolve();
    old.detach();
    next.hold();
    const opened = Promise.allSettled([this.starting, this.rewiring]).then(async () => {
      try {
        old.detach();
        await old.connections.stop();
      } finally {
        await next.openSinks();
        await next.connections.openSources();
      }
    });
    this.rewiring = opened.catch(() => {});
    return opened;
  }

  private async end(): Promise<void> {
    // This also lets the present turn end, if a listener is stopping the app.
    await this.starting?.catch(() => {});
    this.version.halt();
    try {
      await this.rewiring;
      await this.wiring.connections.stop();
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
