import { setImmediate as nextTurn } from 'node:timers/promises';
import { isPassing, type Message, messageOf, type Source, type SourceContext } from '../../sdk/index.js';
import type { Input } from '../api.js';
import type { ConnectionHost, SourceDelivery } from './api.js';
import type { Config } from './configure.js';
import { type Decoded, type Decoder, decoderFor } from './decoding.js';
import { Link, type LinkServices, type Session } from './link.js';
import { PATIENCE, unlessAborted, within } from './waiting.js';

/** How long a source that never really waits may keep timers and signals from being handled, in milliseconds. */
const LONGEST_TURN = 10;

export type SourceInput = Pick<Input, 'send' | 'sendValues'>;

export interface SourceServices extends LinkServices, Required<ConnectionHost> {
  input(stream: string): SourceInput;
  /** Gets what a send threw, which no caller could catch. */
  keep(error: unknown): void;
}

/** Runs a source until it ends, again after each passing failure, and maps what it delivers. */
export class RunningSource {
  readonly link: Link;
  lag: number | undefined;
  ended: Promise<void> = Promise.resolve();
  private readonly decoder: Decoder;
  private connecting: ReturnType<Link['start']> | undefined;
  private position: unknown;
  private context: SourceContext | undefined;
  private committed: unknown;
  private committing: Promise<void> = Promise.resolve();
  /** Saves mapping a message again that was checked a moment ago. */
  private offered: { readonly message: Message; readonly decoded: Decoded } | undefined;

  constructor(
    readonly config: Config<Source>,
    private readonly services: SourceServices,
  ) {
    this.link = new Link(config, services);
    this.decoder = decoderFor(config.mapping);
  }

  /** Makes the first attempt to connect, ahead of `start`. */
  connect(): ReturnType<Link['start']> {
    this.connecting = this.link.start();
    return this.connecting;
  }

  /** Connects, unless that has been tried, and delivers once `ready` resolves. */
  start(position: unknown, ready: Promise<unknown>): Promise<unknown> {
    this.position = position;
    const starting = this.connecting ?? this.link.start();
    this.connecting = undefined;
    this.ended = Promise.all([starting, ready]).then(
      ([failure]) => this.run(failure),
      () => {},
    );
    return starting;
  }

  feed({ messages }: SourceDelivery): void {
    const { link, services, offered } = this;
    const input = services.input(this.config.stream);
    this.offered = undefined;
    for (const message of messages) {
      const { rows, faults } = offered?.message === message ? offered.decoded : this.decoder.decode(message);
      for (const fault of faults) link.report(fault.reason, fault.input);
      for (const row of rows) {
        try {
          if (Array.isArray(row)) input.sendValues(row, message.timestamp);
          else input.send(row, message.timestamp);
        } catch (error) {
          services.keep(error);
        }
      }
    }
  }

  commit(position: unknown): Promise<void> {
    this.committing = this.committing.then(async () => {
      const { context, link } = this;
      if (position === undefined || position === this.committed || !context || !link.session) return;
      try {
        const commit = async (): Promise<void> => {
          await this.config.definition.callbacks.commit?.(context, position);
          this.committed = position;
        };
        await within(PATIENCE, commit());
      } catch (error) {
        link.warn(`could not commit its position: ${messageOf(error)}`);
      }
    });
    return this.committing;
  }

  async stop(): Promise<void> {
    this.link.end();
    await within(PATIENCE, this.ended);
    this.ended = Promise.resolve();
  }

  private async run(first: { readonly error: unknown } | undefined): Promise<void> {
    const { link } = this;
    // The first event must not arrive before `start` has returned.
    await (first ? link.backOff(first.error) : nextTurn());
    while (!link.isEnded) {
      let signal: AbortSignal | undefined;
      try {
        const session = link.session ?? (await link.open());
        signal = session.context.signal;
        this.context = this.contextOf(session);
        await this.config.definition.callbacks.run(this.context);
        signal.throwIfAborted();
        link.state = 'ended';
        return;
      } catch (error) {
        this.context = link.isEnded ? this.context : undefined;
        if (link.isEnded && (isPassing(error) || (error instanceof Error && error.name === 'AbortError'))) return;
        if (!link.isEnded && (signal?.aborted || isPassing(error))) await link.backOff(signal?.reason ?? error);
        else {
          link.fail(error);
          return link.report(error);
        }
      }
    }
  }

  private contextOf({ context, controller }: Session): SourceContext {
    const { link, services, decoder } = this;
    const { signal } = controller;
    const position = (): unknown => this.position;
    let turnStart = performance.now();
    const deliver: SourceContext['deliver'] = (given, reached) => {
      if (signal.aborted) return;
      const messages: readonly Message[] = Array.isArray(given) ? given : [given];
      const position = reached === undefined ? undefined : structuredClone(reached);
      try {
        services.take({ source: this.config.id, messages, position });
      } catch (error) {
        // Nothing after a gap may be taken, so the source starts again from its last position.
        controller.abort(error);
        return;
      }
      this.position = position ?? this.position;
      link.messages += messages.length;
      link.succeeded();
    };
    return {
      ...context,
      get position() {
        return position();
      },
      wantedProperties: decoder.properties,
      deliver,
      offer: (message) => {
        const decoded = decoder.decode(message);
        const [fault] = decoded.faults;
        if (fault) return messageOf(fault.reason);
        this.offered = { message, decoded };
        deliver(message);
        return undefined;
      },
      emit: (payload, timestamp) => deliver({ payload, timestamp }),
      reject: (message, input) => link.report(message, input),
      async drain() {
        const room = services.drain();
        if (room) await unlessAborted(signal, room);
        if (performance.now() - turnStart > LONGEST_TURN) {
          await nextTurn();
          turnStart = performance.now();
        }
        signal.throwIfAborted();
      },
      async stored() {
        signal.throwIfAborted();
        await services.stored();
      },
      reportLag: (lag) => {
        this.lag = lag;
      },
    };
  }
}
