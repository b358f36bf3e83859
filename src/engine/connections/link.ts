import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ErrorRecord } from '../../runtime/errors/error-record.js';
import { type ConnectionContext, isPassing, type Logger, messageOf } from '../../sdk/index.js';
import type { ConnectionStatus } from './api.js';
import { type Config, ConnectorError } from './configure.js';
import { PATIENCE, unlessAborted, within } from './waiting.js';

const FIRST_DELAY = 50;
const LONGEST_DELAY = 4000;

export interface LinkServices {
  readonly logger: Logger;
  report(record: ErrorRecord): void;
}

/** One opening of a connection. */
export interface Session {
  readonly context: ConnectionContext & { readonly state: unknown };
  readonly controller: AbortController;
}

/** The connection of one source or sink: opening it, closing it, and waiting ever longer between attempts. */
export class Link {
  state: ConnectionStatus['state'] = 'idle';
  session: Session | undefined;
  messages = 0;
  private error: string | undefined;
  private retries = 0;
  private delay = FIRST_DELAY;
  private readonly ending = new AbortController();
  private latest: AbortController | undefined;
  private readonly log: Logger;

  constructor(
    readonly config: Config,
    private readonly services: LinkServices,
  ) {
    const at = (level: keyof Logger) => (message: string) => services.logger[level](config.redact(message));
    this.log = { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
  }

  get isEnded(): boolean {
    return this.ending.signal.aborted;
  }

  /** The first attempt, which starts an app. Gives a passing failure, and throws a lasting one. */
  async start(): Promise<{ readonly error: unknown } | undefined> {
    try {
      await this.open();
      return undefined;
    } catch (cause) {
      if (isPassing(cause) || this.isEnded) return { error: cause };
      this.fail(cause);
      const { title, settings } = this.config;
      throw new ConnectorError(`${title} did not open: ${this.error}`, settings.span, { cause: this.safe(cause) });
    }
  }

  async open(): Promise<Session> {
    const { signal: ended } = this.ending;
    ended.throwIfAborted();
    const { callbacks } = this.config.definition;
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    this.latest = controller;
    if (this.state === 'idle') this.state = 'connecting';
    const context = { ...this.config.context, log: this.log, signal: controller.signal };
    const opening = (async () => callbacks.open?.(context))();
    try {
      this.session = { context: { ...context, state: await unlessAborted(ended, opening) }, controller };
    } catch (error) {
      controller.abort();
      // One that opens after it was given up must still be closed.
      opening.then((state) => callbacks.close?.(state)).catch(() => {});
      throw error;
    }
    this.state = 'connected';
    return this.session;
  }

  /** A peer that accepts connections only to drop them has not recovered, so this waits for real work. */
  succeeded(): void {
    if (this.error === undefined) return;
    this.log.info(`${this.config.title} has recovered`);
    this.error = undefined;
    this.delay = FIRST_DELAY;
  }

  fail(error: unknown): void {
    this.state = 'failed';
    this.error = this.config.redact(messageOf(error));
  }

  /** Closes, and waits until it is time to try again. */
  async backOff(cause: unknown): Promise<void> {
    if (this.isEnded) return;
    const error = this.config.redact(messageOf(cause));
    if (error !== this.error) this.warn(`${error}. Trying again until it works`);
    this.state = 'retrying';
    this.error = error;
    this.retries++;
    await this.close().catch(() => {});
    // Chance keeps many clients of one peer from coming back at the same moment.
    await sleep(this.delay * (0.5 + Math.random() / 2), undefined, { signal: this.ending.signal }).catch(() => {});
    this.delay = Math.min(2 * this.delay, LONGEST_DELAY);
  }

  /** No further attempt is made, and the connector's signal is aborted. It stays open. */
  end(): void {
    this.ending.abort();
    this.latest?.abort();
    if (this.state !== 'failed') this.state = 'ended';
  }

  async close(): Promise<void> {
    const { session } = this;
    if (!session) return;
    this.session = undefined;
    try {
      await within(PATIENCE, this.config.definition.callbacks.close?.(session.context.state));
    } finally {
      session.controller.abort();
    }
  }

  warn(message: string): void {
    this.log.warn(`${this.config.title}: ${message}`);
  }

  report(cause: unknown, input?: unknown, time?: number, recipient?: string): void {
    const { stream, entry, title, redact } = this.config;
    const message = redact(`${title}: ${messageOf(cause)}`);
    const blame = { stream, query: undefined, function: entry.name, place: undefined, ...(recipient && { recipient }) };
    this.services.report({ message, input, ...blame, time, cause: this.safe(cause) });
  }

  status(lag: number | undefined): ConnectionStatus {
    const { id, definition, entry, stream } = this.config;
    const { state, messages, retries } = this;
    const error = state === 'connected' ? undefined : this.error;
    return { id, kind: definition.kind, type: entry.name, stream, state, error, messages, retries, lag };
  }

  /** An error that spells out a secret goes no further. */
  private safe(cause: unknown): unknown {
    const message = messageOf(cause);
    return this.config.redact(message) === message ? cause : undefined;
  }
}
