import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ConnectorPlan, Settings } from '../plan/app.js';
import type { Span } from '../plan/diagnostic.js';
import { combineErrors, type ErrorRecord } from '../runtime/error-record.js';
import {
  ArgumentError,
  type ConnectionContext,
  isPromise,
  type Logger,
  messageOf,
  readOptions,
  type Sink,
  type SinkContext,
  type Source,
} from '../sdk/index.js';
import type { App, Event, Input, Listener } from './api.js';

/** A `@source` or `@sink` that is written wrongly or cannot be opened. */
export class ConnectorError extends Error {
  override readonly name = 'ConnectorError';

  constructor(
    message: string,
    readonly span: Span,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

interface Connection<D extends Source | Sink = Source | Sink> extends ConnectorPlan<D> {
  readonly options: ConnectionContext['options'];
}

/** What sources feed and sinks follow: an app, or the ends of a pipeline. */
interface Streams extends Pick<App, 'schema'> {
  readonly plan: Pick<App['plan'], 'name' | 'sources' | 'sinks'>;
  input(name: string): Pick<Input, 'send'>;
  on(stream: string, listener: Listener): void;
}

/** How long a source that never really waits may keep timers and signals from being handled, in milliseconds. */
const LONGEST_TURN = 10;

/** An app's sources and sinks, from their annotations to their closing. */
export class Connections {
  private readonly sinks: readonly Connection<Sink>[];
  private readonly sources: readonly Connection<Source>[];
  private readonly stopping = new AbortController();
  private readonly runs: Promise<void>[] = [];
  /** The last write of each sink that is behind. */
  private readonly backlogs = new Map<Connection, Promise<void>>();
  private readonly closers: (() => Promise<void>)[] = [];
  /** What `report` threw where no caller could catch it. The next `drain` or `stop` throws it. */
  private readonly unhandled: unknown[] = [];

  /** Throws a `ConnectorError` for an annotation that asks for something that its connector does not do. */
  constructor(
    private readonly app: Streams,
    private readonly services: { logger: Logger; report(record: ErrorRecord): void },
  ) {
    this.sinks = app.plan.sinks.map(configure);
    this.sources = app.plan.sources.map(configure);
  }

  async openSinks(): Promise<void> {
    for (const sink of this.sinks) {
      const ctx = await this.open(sink);
      this.app.on(sink.stream, (event, time) => this.deliver(sink, ctx, event, time));
    }
  }

  /** No source delivers until all are open. */
  async openSources(): Promise<void> {
    const opened: [Connection<Source>, SinkContext][] = [];
    for (const source of this.sources) opened.push([source, await this.open(source)]);
    for (const [source, ctx] of opened) this.runs.push(this.run(source, ctx));
  }

  /** Resolves once every source has ended, by itself or through `stop`. */
  async sourcesEnded(): Promise<void> {
    await Promise.all(this.runs);
  }

  async drain(): Promise<void> {
    await Promise.all(this.backlogs.values());
    if (this.unhandled.length > 0) throw combineErrors(this.unhandled.splice(0));
  }

  /** Stops the sources, lets the sinks finish what they were given, and closes all that is open. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await this.sourcesEnded();
    await Promise.all(this.backlogs.values());
    for (const close of this.closers.splice(0).reverse()) await close();
    await this.drain();
  }

  private async open(connection: Connection): Promise<SinkContext> {
    const { stream, entry, options, settings } = connection;
    const { callbacks } = entry.definition;
    const ctx = {
      app: this.app.plan.name,
      stream,
      fields: this.app.schema(stream),
      options,
      log: this.services.logger,
    };
    try {
      const state = await callbacks.open?.(ctx);
      this.closers.push(() => this.attempt(connection, () => callbacks.close?.(state)));
      return { ...ctx, state };
    } catch (cause) {
      throw new ConnectorError(`${describe(connection)} did not open: ${messageOf(cause)}`, settings.span, { cause });
    }
  }

  private deliver(sink: Connection<Sink>, ctx: SinkContext, event: Event, time: number): void {
    if (this.stopping.signal.aborted) return;
    const write = (): unknown => sink.entry.definition.callbacks.write(ctx, event, time);
    const backlog = this.backlogs.get(sink);
    if (backlog) {
      this.wait(
        sink,
        backlog.then(() => this.attempt(sink, write, event, time)),
      );
      return;
    }
    try {
      const written = write();
      if (isPromise(written))
        this.wait(
          sink,
          this.attempt(sink, () => written, event, time),
        );
    } catch (cause) {
      this.services.report(recordOf(sink, cause, event, time));
    }
  }

  private wait(sink: Connection, write: Promise<void>): void {
    const backlog = write.then(() => {
      if (this.backlogs.get(sink) === backlog) this.backlogs.delete(sink);
    });
    this.backlogs.set(sink, backlog);
  }

  private async run(source: Connection<Source>, ctx: SinkContext): Promise<void> {
    const { signal } = this.stopping;
    const input = this.app.input(source.stream);
    let turnStart = performance.now();
    const emit = (event: object, timestamp?: number): void => {
      if (!signal.aborted) this.keepThrown(() => input.send(event, timestamp));
    };
    const reject = (message: string, rejected?: unknown): void =>
      this.keepThrown(() => this.services.report(recordOf(source, message, rejected)));
    const drain = async (): Promise<void> => {
      if (this.backlogs.size > 0) await Promise.all(this.backlogs.values());
      if (performance.now() - turnStart > LONGEST_TURN) {
        await nextTurn();
        turnStart = performance.now();
      }
      signal.throwIfAborted();
    };
    // The first event must not arrive before `start` has returned.
    await nextTurn();
    await this.attempt(source, async () => {
      try {
        if (!signal.aborted) await source.entry.definition.callbacks.run({ ...ctx, signal, emit, reject, drain });
      } catch (error) {
        if (!(signal.aborted && error instanceof Error && error.name === 'AbortError')) throw error;
      }
    });
  }

  /** Makes an error record of a failure, so it never rejects. */
  private async attempt(connection: Connection, action: () => unknown, event?: Event, time?: number): Promise<void> {
    try {
      await action();
    } catch (cause) {
      this.keepThrown(() => this.services.report(recordOf(connection, cause, event, time)));
    }
  }

  private keepThrown(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.unhandled.push(error);
    }
  }
}

function describe({ entry, stream }: ConnectorPlan<Source | Sink>): string {
  return `The ${entry.name} ${entry.definition.kind} of ${stream}`;
}

function recordOf(connection: Connection, cause: unknown, input: unknown, time?: number): ErrorRecord {
  const { stream, entry } = connection;
  const message = `${describe(connection)}: ${messageOf(cause)}`;
  return { message, input, stream, query: undefined, function: entry.name, place: undefined, time, cause };
}

function configure<D extends Source | Sink>(plan: ConnectorPlan<D>): Connection<D> {
  const { elements, nested, options, span } = plan.settings;
  const unsupported = nested.find((annotation) => !isPlainMap(annotation, plan.entry.definition.maps));
  if (unsupported) {
    const type = unsupported.options.get('type');
    const name = `@${unsupported.name}${type === undefined ? '' : `(type='${type}')`}`;
    throw new ConnectorError(`${describe(plan)} does not support ${name}`, unsupported.span);
  }
  const bare = elements.find(({ key }) => key === undefined);
  if (bare) throw new ConnectorError(`${describe(plan)}: '${bare.value}' needs the name of an option`, span);
  try {
    const written = [...options].filter(([key]) => key !== 'type');
    return { ...plan, options: readOptions(plan.entry.definition.options, written) };
  } catch (error) {
    throw error instanceof ArgumentError ? new ConnectorError(`${describe(plan)}: ${error.message}`, span) : error;
  }
}

/** Siddhi's default mapping, which hands events over as they are, or one that the connector does anyway. */
function isPlainMap({ name, options, elements, nested }: Settings, maps: readonly string[]): boolean {
  const type = options.get('type')?.toLowerCase();
  const isKnown = ['passThrough', ...maps].some((each) => each.toLowerCase() === type);
  return isKnown && name.toLowerCase() === 'map' && elements.length === 1 && nested.length === 0;
}
