import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import { type Message, type Payload, type SourceContext, UnavailableError } from '../../sdk/index.js';

/** How long a peer may be silent before it is pinged, and again before it counts as gone, in milliseconds. */
const SILENCE = 15_000;
const CLOSING_TIME = 1000;

/** One open WebSocket, at either end. */
export class Peer {
  /** Resolves when the connection is gone, to the reason. */
  readonly gone: Promise<UnavailableError>;
  private reason: UnavailableError | undefined;
  private receipt: { readonly id: string; settle(error?: Error): void } | undefined;
  private pings = 0;

  /** @param receives If so, nothing is read until `pipeTo`. */
  constructor(
    private readonly socket: WebSocket,
    private readonly wire: Duplex,
    receives: boolean,
  ) {
    let problem = 'the connection was closed';
    let silences = 0;
    const watch = setInterval(() => {
      if (socket.isPaused) silences = 0;
      else if (++silences === 2) socket.ping();
      else if (silences > 2) socket.terminate();
    }, SILENCE).unref();
    const heard = (): void => {
      silences = 0;
    };
    socket.on('message', heard).on('error', ({ message }) => {
      problem = message;
    });
    socket.on('pong', (data) => {
      heard();
      if (this.receipt?.id === String(data)) this.receipt.settle();
    });
    this.gone = new Promise((resolve) => {
      socket.on('close', () => {
        clearInterval(watch);
        this.reason = new UnavailableError(problem);
        this.receipt?.settle(this.reason);
        resolve(this.reason);
      });
    });
    if (receives) socket.pause();
  }

  /** Delivers what arrives together as one batch, and reads on when there is room. */
  pipeTo(ctx: Pick<SourceContext, 'deliver' | 'drain'>, properties?: Message['properties']): void {
    const { socket } = this;
    const batch: Message[] = [];
    const deliver = (): void => {
      ctx.deliver(batch.splice(0));
      socket.pause();
      ctx.drain().then(
        () => socket.resume(),
        () => {},
      );
    };
    socket.on('message', (data: Buffer, isBinary) => {
      if (batch.push({ payload: isBinary ? data : data.toString(), properties }) === 1) queueMicrotask(deliver);
    });
    socket.resume();
  }

  /** Resolves once the peer has read them. It answers a ping only after all that came before it. */
  send(messages: readonly { readonly payload: Payload }[]): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.reason) return reject(this.reason);
      this.receipt = { id: String(++this.pings), settle: (error) => (error ? reject(error) : resolve()) };
      this.wire.cork();
      for (const { payload } of messages) this.socket.send(payload);
      this.socket.ping(this.receipt.id);
      this.wire.uncork();
    });
  }

  drop(): void {
    this.socket.terminate();
  }

  async close(): Promise<void> {
    const timer = setTimeout(() => this.drop(), CLOSING_TIME);
    this.socket.resume();
    this.socket.close(1001);
    await this.gone;
    clearTimeout(timer);
  }
}
