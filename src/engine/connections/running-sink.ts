import {
  ArgumentError,
  isPassing,
  isPromise,
  messageOf,
  type NamedRow,
  type Sink,
  type SinkContext,
} from '../../sdk/index.js';
import type { Recipient } from '../recipients.js';
import type { Config } from './configure.js';
import { type Encoder, encoderFor } from './encoding.js';
import { Link, type LinkServices, type Session } from './link.js';
import { type Batch, Outbox, type Waiting } from './outbox.js';
import { Conditions, PATIENCE, unlessAborted, within } from './waiting.js';

/** What may wait for a peer that is down. Sources stop long before; timers, and callers that never drain, do not. */
const MOST_BYTES = 256 * 2 ** 20;
const ON_ERROR = ['WAIT', 'LOG', 'STORE', 'STREAM'];

export interface SinkServices extends LinkServices {
  /** False where a log holds what a stop gives up. */
  readonly reportsAbandoned: boolean;
  toFaultStream(stream: string, event: NamedRow, time: number): void;
}

/** Hands a stream's events to a sink in order, a batch at a time, until each is settled. */
export class RunningSink {
  readonly link: Link;
  /** Set when a new version drops it. What it cannot deliver goes to its heir, or else becomes error records. */
  replacedBy: { readonly heir: RunningSink | undefined } | undefined;
  private readonly encoder: Encoder;
  private readonly onError: string;
  /** Its first batch is the one that is being sent, if any is. */
  private readonly outbox: Outbox;
  private readonly changes = new Conditions();
  private context: { readonly of: Session; readonly value: SinkContext } | undefined;
  private flushed = 0;
  private flushing: Promise<void> = Promise.resolve();
  /** How many were settled when a stop gave up on the rest. */
  private abandonedAt = Number.POSITIVE_INFINITY;
  /** True until it starts, and while `pump` is running or is sure to run. */
  private isBusy = true;

  constructor(
    readonly config: Config<Sink>,
    private readonly services: SinkServices,
    hasFaultStream: boolean,
  ) {
    const { send, batchSize = 1000 } = config.definition.callbacks;
    this.link = new Link(config, services);
    this.encoder = encoderFor(config);
    this.outbox = new Outbox(send ? batchSize : 1);
    this.onError = config.settings.options.get('on.error')?.toUpperCase() ?? 'WAIT';
    if (!ON_ERROR.includes(this.onError)) throw new ArgumentError('on.error', `must be one of ${ON_ERROR.join(', ')}`);
    if (this.onError === 'STREAM' && !hasFaultStream)
      throw new ArgumentError('on.error', "can be STREAM only on a stream with @OnError(action='STREAM')");
  }

  get lag(): number {
    return this.outbox.given - this.outbox.settled;
  }

  get recipient(): Recipient {
    const { fields } = this.config.context;
    const eventOf = (values: readonly unknown[]) =>
      Object.fromEntries(fields.map(({ name }, at) => [name, values[at]]));
    return {
      id: this.id,
      role: 'sink',
      obstacle: () => undefined,
      send: (values, time) => this.take(eventOf(values), time),
    };
  }

  private get id(): string {
    return `sink ${this.config.id}`;
  }

  async start(): Promise<void> {
    try {
      const failure = await this.link.start();
      if (failure) void this.recover(failure.error);
      else this.pump();
    } catch (error) {
      // A new version runs on without it. Its next event tries again, and is an error record if that fails too.
      this.dropAll(this.link.status(0).error);
      this.isBusy = false;
      throw error;
    }
  }

  readonly take = (event: NamedRow, time: number): void => {
    let message: Waiting;
    try {
      if (this.outbox.bytes > MOST_BYTES && !this.link.session) throw new Error('too many events wait for it already');
      const { payloadOf, optionsOf } = this.encoder;
      message = { payload: payloadOf(event), options: optionsOf(event), event, time, isDone: false };
    } catch (error) {
      this.refuse(error, event, time);
      return;
    }
    this.outbox.add(message);
    if (this.isBusy) return;
    this.isBusy = true;
    // Putting it off lets all that one delivery causes go out together.
    if (this.outbox.batchSize > 1) queueMicrotask(() => this.pump());
    else this.pump();
  };

  /** A source may go on while one batch travels and the next fills. */
  room(): Promise<void> | undefined {
    return this.changes.until(() => this.outbox.batches.length <= (this.outbox.batchSize > 1 ? 2 : 0));
  }

  caughtUp(): Promise<void> | undefined {
    const { given } = this.outbox;
    return this.changes.until(() => this.outbox.settled >= given);
  }

  async delivered(): Promise<void> {
    const { given } = this.outbox;
    await this.caughtUp();
    if (given > this.abandonedAt)
      throw new Error(`${this.config.title} was stopped before it had delivered everything`);
    const flush = async (): Promise<void> => {
      const { link } = this;
      const { settled } = this.outbox;
      if (this.flushed >= given) return;
      if (link.session) await this.config.definition.callbacks.flush?.(this.contextOf(link.session));
      this.flushed = settled;
    };
    // Those who wait together share one flush. After one has failed, nothing can be vouched for.
    this.flushing = this.flushing.then(flush);
    await this.flushing;
    await this.replacedBy?.heir?.delivered();
  }

  /** Waits for as long as messages keep going out, and gives up on the rest. */
  async finish(): Promise<void> {
    const { link, replacedBy } = this;
    const heir = replacedBy?.heir;
    const isWorthWaiting = (): boolean => this.lag > 0 && !(heir && link.state === 'retrying');
    for (let before = -1; isWorthWaiting() && link.messages + this.outbox.settled > before; ) {
      before = link.messages + this.outbox.settled;
      await within(PATIENCE, this.caughtUp());
    }
    if (this.lag === 0) return;
    const { error = 'it does not answer' } = link.status(0);
    const reason = new Error(`stopped before this was delivered: ${error}`);
    link.end();
    if (heir) heir.inherit(this.outbox.waiting());
    if (!replacedBy) this.abandonedAt = this.outbox.settled;
    this.dropAll(heir || (!replacedBy && !this.services.reportsAbandoned) ? undefined : reason);
  }

  /** Before it starts: puts these in front of its own. */
  private inherit(older: readonly Waiting[]): void {
    for (const { event, time } of [...older, ...this.outbox.withdraw()]) this.take(event, time);
  }

  private pump(): void {
    for (let batch = this.outbox.batches[0]; batch && !this.link.isEnded; batch = this.outbox.batches[0]) {
      const { session } = this.link;
      if (!session) return void this.reopen();
      batch.isSealed = true;
      try {
        const sent = this.send(session, batch);
        if (isPromise(sent)) return void this.follow(session, batch, sent);
        this.arrived(batch);
      } catch (error) {
        if (isPassing(error)) return void this.recover(error);
        this.settle(batch, error);
      }
    }
    this.isBusy = false;
  }

  private send(session: Session, { messages }: Batch): unknown {
    const { callbacks } = this.config.definition;
    const context = this.contextOf(session);
    const open = messages.filter(({ isDone }) => !isDone);
    const [first] = open;
    return (
      first && (callbacks.send ? callbacks.send(context, open) : callbacks.write?.(context, first.event, first.time))
    );
  }

  private async follow({ controller }: Session, batch: Batch, sent: unknown): Promise<void> {
    try {
      await unlessAborted(controller.signal, sent);
      this.arrived(batch);
    } catch (error) {
      if (this.link.isEnded) return;
      if (isPassing(error)) return this.recover(error);
      this.settle(batch, error);
    }
    this.pump();
  }

  private async reopen(): Promise<void> {
    try {
      await this.link.open();
    } catch (error) {
      return this.recover(error);
    }
    this.pump();
  }

  private async recover(error: unknown): Promise<void> {
    if (this.link.isEnded) return;
    if (this.onError !== 'WAIT' || !isPassing(error)) this.dropAll(error);
    await this.link.backOff(error);
    // A passing failure is tried again even with nothing to send, so that the status comes right.
    if (isPassing(error)) void this.reopen();
    else this.pump();
  }

  private arrived(batch: Batch): void {
    for (const message of batch.messages) this.accept(message);
    this.settle(batch, undefined);
  }

  private accept(message: Waiting): void {
    if (message.isDone) return;
    message.isDone = true;
    this.link.messages++;
    this.link.succeeded();
  }

  private reject(message: Waiting, reason: unknown): void {
    if (message.isDone) return;
    message.isDone = true;
    if (reason !== undefined) this.refuse(reason, message.event, message.time);
  }

  /** Takes the first batch off the queue. What has not arrived of it is refused, if there is a reason. */
  private settle(batch: Batch, reason: unknown): void {
    this.outbox.settle(batch, (message) => this.reject(message, reason));
    this.changes.notify();
  }

  private dropAll(reason: unknown): void {
    for (const batch of [...this.outbox.batches]) this.settle(batch, reason);
  }

  private refuse(reason: unknown, event: NamedRow, time: number): void {
    const { stream, redact } = this.config;
    if (this.onError !== 'STREAM' || this.link.isEnded) this.link.report(reason, event, time, this.id);
    else
      try {
        this.services.toFaultStream(stream, { ...event, _error: new Error(redact(messageOf(reason))) }, time);
      } catch {
        this.link.report(reason, event, time, this.id);
      }
  }

  private contextOf(session: Session): SinkContext {
    if (this.context?.of !== session) {
      const accept = (message: unknown): void => this.accept(message as Waiting);
      const reject = (message: unknown, reason: unknown): void => this.reject(message as Waiting, reason ?? 'refused');
      this.context = { of: session, value: { ...session.context, heading: this.encoder.heading, accept, reject } };
    }
    return this.context.value;
  }
}
