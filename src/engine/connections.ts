import { combineErrors } from '../runtime/errors/error-record.js';
import type { Awaitable } from '../sdk/index.js';
import type { Listener } from './api.js';
import type {
  ConnectionControl,
  ConnectionHost,
  ConnectionStatus,
  Positions,
  SourceDelivery,
} from './connections/api.js';
import { isFromSink } from './connections/api.js';
import { type Config, configureAll, type Declarations } from './connections/configure.js';
import type { LinkServices } from './connections/link.js';
import { RunningSink, type SinkServices } from './connections/running-sink.js';
import { RunningSource, type SourceInput, type SourceServices } from './connections/running-source.js';
import { type Ends, heirOf, succession } from './connections/succession.js';
import { allOf, allSettled, PATIENCE, within } from './connections/waiting.js';
import type { Recipient } from './recipients.js';

export { ConnectorError } from './connections/configure.js';

/** What sources feed and sinks follow: an app, or the ends of a pipeline. */
export interface Streams extends Declarations {
  readonly plan: Declarations['plan'] & { readonly streams?: ReadonlyMap<string, unknown> };
  input(name: string): SourceInput;
  /** Returns a function that removes the listener. */
  on(stream: string, listener: Listener): () => void;
}

/** How often positions are committed where there is no host, in milliseconds. */
const COMMIT_INTERVAL = 1000;

/** An app's sources and sinks, from their annotations to their closing, through all versions of the app. */
export class Connections implements ConnectionControl {
  private ends: Ends;
  /** Sinks of earlier versions that still have something to deliver. */
  private retiring: RunningSink[] = [];
  private readonly removers = new Map<RunningSink, () => void>();
  private readonly outputs: (() => Awaitable<void>)[] = [];
  private readonly services: SourceServices & SinkServices;
  private readonly host: ConnectionHost | undefined;
  private reached: Record<string, unknown> = {};
  private hasOpenSinks = false;
  private hasOpenSources = false;
  /** Settles once the connections of the latest version are open. */
  private changing: Promise<unknown> = Promise.resolve();
  private commitTimer: NodeJS.Timeout | undefined;
  /** What `report` threw where no caller could catch it. The next `drain` or `stop` throws it. */
  private readonly unhandled: unknown[] = [];

  /** Throws a `ConnectorError` for an annotation that asks for something that its connector does not do. */
  constructor(
    private readonly app: Streams,
    { logger, report, host }: LinkServices & { readonly host?: ConnectionHost | undefined },
  ) {
    const keep = (error: unknown): void => void this.unhandled.push(error);
    this.host = host;
    this.services = {
      logger,
      keep,
      report(record) {
        try {
          report(record);
        } catch (error) {
          keep(error);
        }
      },
      reportsAbandoned: !host,
      input: (stream) => app.input(stream),
      toFaultStream: (stream, payload, timestamp) =>
        this.services.take({ source: `!${stream}`, messages: [{ payload, timestamp }] }),
      take: (delivery) => (host ? host.take(delivery) : this.feed(delivery)),
      stored: () => host?.stored() ?? this.delivered(),
      drain: () => allOf([host?.drain?.(), ...this.ends.sinks.map((sink) => sink.room())]),
    };
    this.ends = this.endsOf(app);
  }

  async openSinks(): Promise<void> {
    this.hasOpenSinks = true;
    for (const sink of this.ends.sinks) this.listen(sink);
    await this.startSinks(this.ends.sinks);
  }

  /** Rejects as starting the sources would. They deliver nothing until they are started. */
  async connectSources(): Promise<void> {
    await within(PATIENCE, allSettled(this.ends.sources.map((source) => source.connect())));
  }

  /** A host starts them itself. */
  async openSources(): Promise<void> {
    if (this.host) return;
    this.commitSoon();
    await this.startSources();
  }

  async startSources(positions: Positions = {}): Promise<void> {
    this.reached = { ...positions, ...this.reached };
    this.hasOpenSources = true;
    await this.start(this.ends.sources);
  }

  async stopSources(): Promise<void> {
    this.hasOpenSources = false;
    await Promise.all(this.ends.sources.map((source) => source.stop()));
  }

  feed(delivery: SourceDelivery): void {
    if (isFromSink(delivery)) {
      const input = this.app.input(delivery.source);
      for (const { payload, timestamp } of delivery.messages) input.send(payload as object, timestamp);
      return;
    }
    const source = this.ends.sources.find(({ config }) => config.id === delivery.source);
    if (!source) throw new Error(`There is no source ${delivery.source}`);
    source.feed(delivery);
    if (delivery.position !== undefined) this.reached[delivery.source] = delivery.position;
  }

  positions(): Positions {
    return { ...this.reached };
  }

  async delivered(): Promise<void> {
    await Promise.all([...this.retiring, ...this.ends.sinks].map((sink) => sink.delivered()));
    for (const flush of this.outputs) await flush();
  }

  addOutput(flush: () => Awaitable<void>): void {
    this.outputs.push(flush);
  }

  async commit(positions: Positions): Promise<void> {
    await Promise.all(this.ends.sources.map((source) => source.commit(positions[source.config.id])));
  }

  status(): ConnectionStatus[] {
    return [...this.ends.sources, ...this.ends.sinks].map(({ link, lag }) => link.status(lag));
  }

  /** The sinks of a stream. */
  recipients(stream: string): Recipient[] {
    return this.ends.sinks.flatMap((sink) => (sink.config.stream === stream ? sink.recipient : []));
  }

  /** Resolves once every source has ended, by itself or through `stop`. */
  async sourcesEnded(): Promise<void> {
    for (let awaited: Ends | undefined; awaited !== this.ends; ) {
      awaited = this.ends;
      await this.changing;
      await Promise.all(awaited.sources.map(({ ended }) => ended));
    }
  }

  async drain(): Promise<void> {
    await allOf([...this.retiring, ...this.ends.sinks].map((sink) => sink.caughtUp()));
    if (this.unhandled.length > 0) throw combineErrors(this.unhandled.splice(0));
  }

  /**
   * Checks the connections of a new version, and gives the function to call as that takes over. Those that are declared
   * as before stay open. Its promise resolves once the others have been closed and opened.
   */
  prepare(next: Pick<Streams, 'plan' | 'schema'>): () => Promise<void> {
    const fresh = this.endsOf(next);
    return () => {
      const { ends, gone, added } = succession(this.ends, fresh);
      this.ends = ends;
      for (const { link } of gone.sources) link.end();
      for (const sink of gone.sinks) {
        this.unlisten(sink);
        sink.replacedBy = { heir: heirOf(sink, added) };
      }
      if (!this.hasOpenSinks) return Promise.resolve();
      for (const sink of added.sinks) this.listen(sink);
      this.retiring.push(...gone.sinks);
      // The old close before the new open, since both may want one port or file.
      const changed = this.changing.then(async () => {
        await this.close(gone);
        this.retiring = this.retiring.filter((sink) => !gone.sinks.includes(sink));
        await allSettled([this.startSinks(added.sinks), this.hasOpenSources && this.start(added.sources)]);
      });
      this.changing = changed.catch(() => {});
      return changed;
    };
  }

  /** Stops the sources, lets the sinks finish what they were given, and closes all that is open. */
  async stop(): Promise<void> {
    clearTimeout(this.commitTimer);
    this.commitTimer = undefined;
    this.hasOpenSources = false;
    for (const { link } of this.ends.sources) link.end();
    await this.changing;
    await this.close(this.ends);
    await this.drain();
  }

  private endsOf(app: Pick<Streams, 'plan' | 'schema'>): Ends {
    const { sources, sinks, streams } = app.plan;
    const hasFaults = ({ stream }: Config): boolean => streams?.has(`!${stream}`) ?? false;
    return {
      sinks: configureAll(app, sinks, (config) => new RunningSink(config, this.services, hasFaults(config))),
      sources: configureAll(app, sources, (config) => new RunningSource(config, this.services)),
    };
  }

  private listen(sink: RunningSink): void {
    this.removers.set(sink, this.app.on(sink.config.stream, sink.take));
  }

  private unlisten(sink: RunningSink): void {
    this.removers.get(sink)?.();
    this.removers.delete(sink);
  }

  /** One that is slow to connect goes on doing so, while its events wait. */
  private async startSinks(sinks: readonly RunningSink[]): Promise<void> {
    if (sinks.length > 0) await within(PATIENCE, allSettled(sinks.map((sink) => sink.start())));
  }

  /** No source delivers until all are open, or have had their time. */
  private async start(sources: readonly RunningSource[]): Promise<void> {
    if (sources.length === 0) return;
    const attempts: Promise<unknown>[] = [];
    const ready = Promise.resolve().then(() => within(PATIENCE, allSettled(attempts)));
    attempts.push(...sources.map((source) => source.start(this.reached[source.config.id], ready)));
    await ready;
  }

  private async close({ sources, sinks }: Ends): Promise<void> {
    await Promise.all([...sources.map((source) => source.stop()), ...sinks.map((sink) => sink.finish())]);
    if (!this.host && sources.length > 0) await this.commitDelivered(sources);
    for (const sink of sinks) this.unlisten(sink);
    for (const group of [sources, sinks]) {
      await Promise.all(group.map(({ link }) => link.close().catch((error) => link.report(error))));
      for (const { link } of group) link.end();
    }
  }

  private commitSoon(): void {
    this.commitTimer = setTimeout(async () => {
      await this.commitDelivered(this.ends.sources);
      if (this.commitTimer) this.commitSoon();
    }, COMMIT_INTERVAL).unref();
  }

  private async commitDelivered(sources: readonly RunningSource[]): Promise<void> {
    const positions = this.positions();
    if (Object.keys(positions).length === 0) return;
    const commit = () => Promise.all(sources.map((source) => source.commit(positions[source.config.id])));
    // What was not delivered is not committed, so it comes again in the next run.
    await this.delivered().then(commit, () => {});
  }
}
