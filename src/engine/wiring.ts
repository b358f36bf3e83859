import { codePrintOf } from '../catalog/code-print.js';
import { CompileError } from '../plan/compile-error.js';
import { printOf } from '../plan/print.js';
import { spellFields } from '../plan/spell.js';
import type { ErrorRecord } from '../runtime/error-record.js';
import type { App, Event, Listener } from './api.js';
import { Connections, ConnectorError } from './connections.js';
import { defaultLogger } from './logger.js';
import type { Version } from './version.js';

/** The sources and sinks of a version, and of later ones for as long as they declare the same. */
export class Wiring {
  readonly connections: Connections;
  /** Equal for two versions whose connections can stay open from one to the other. */
  readonly print: () => string;
  private readonly sinks: [stream: string, listener: Listener][] = [];
  private readonly streams: readonly string[];
  /** What came out while the sinks were opening. */
  private held: [stream: string, event: Event, time: number][] | undefined = [];
  private removers: (() => void)[] = [];

  /** Throws a `CompileError` for an annotation that is written wrongly. */
  constructor(
    { environment: { plan }, source, options }: Version,
    private readonly app: Pick<App, 'input' | 'on'>,
    report: (record: ErrorRecord) => void,
  ) {
    const schema = (name: string) => [...((plan.streams.get(name) ?? plan.windows.get(name))?.fields ?? [])];
    const on = (stream: string, listener: Listener): void => void this.sinks.push([stream, listener]);
    const declared = [...plan.sources, ...plan.sinks].map(({ stream, entry, settings }) => {
      return () => [
        plan.name,
        stream,
        spellFields(schema(stream)),
        entry.definition.kind,
        codePrintOf(entry),
        settings,
      ];
    });
    this.print = () => printOf(declared.map((describe) => describe()));
    this.streams = [...new Set(plan.sinks.map(({ stream }) => stream))];
    try {
      const services = { logger: options.logger ?? defaultLogger, report };
      this.connections = new Connections({ plan, schema, on, input: (name) => app.input(name) }, services);
    } catch (error) {
      throw error instanceof ConnectorError
        ? new CompileError(source, [{ code: 'connector', message: error.message, span: error.span }])
        : error;
    }
  }

  /** From now on, what the streams give waits for the sinks to open. */
  hold(): void {
    this.removers = this.streams.map((stream) =>
      this.app.on(stream, (event, time) => this.held?.push([stream, event, time])),
    );
  }

  async openSinks(): Promise<void> {
    const { held = [] } = this;
    try {
      await this.connections.openSinks();
    } finally {
      this.detach();
      this.held = undefined;
      for (const [stream, listener] of this.sinks) {
        for (const [from, event, time] of held) if (from === stream) listener({ ...event }, time);
        this.removers.push(this.app.on(stream, listener));
      }
    }
  }

  /** The sinks hear no more. */
  detach(): void {
    for (const remove of this.removers.splice(0)) remove();
  }
}
