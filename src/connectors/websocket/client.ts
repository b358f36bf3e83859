import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { WebSocket } from 'ws';
import { type ConnectionContext, type Outgoing, type SourceContext, UnavailableError } from '../../sdk/index.js';
import { headersOf, isPassingStatus, LARGEST_BODY } from '../http/options.js';
import { type DiallingOptions, listOf } from './options.js';
import { Peer } from './peer.js';

const HANDSHAKE_TIME = 10_000;

/** A connection to a WebSocket server. */
export class Client {
  private constructor(private readonly peer: Peer) {}

  static open({ options, signal }: ConnectionContext<DiallingOptions>, receives: boolean): Promise<Client> {
    const { url, 'tls.ca': ca, 'max.body.size': maxPayload = LARGEST_BODY } = options;
    const { host } = new URL(url);
    const socket = new WebSocket(url, listOf(options['sub.protocol']), {
      headers: headersOf(options),
      handshakeTimeout: HANDSHAKE_TIME,
      perMessageDeflate: false,
      maxPayload,
      ...(ca !== undefined && { ca: readFileSync(ca) }),
    });
    signal.addEventListener('abort', () => socket.readyState === socket.CONNECTING && socket.terminate());
    if (!receives) signal.addEventListener('abort', () => socket.terminate());
    return new Promise((resolve, reject) => {
      socket.on('error', (cause: NodeJS.ErrnoException) =>
        reject(new UnavailableError(`${host}: ${cause.message || cause.code}`, { cause })),
      );
      socket.on('unexpected-response', (_, { statusCode = 0 }) => {
        const message = `${host} answered ${statusCode}`;
        reject(isPassingStatus(statusCode) ? new UnavailableError(message) : new Error(message));
        socket.terminate();
      });
      socket.on('upgrade', (response) =>
        socket.on('open', () => resolve(new Client(new Peer(socket, response.socket, receives)))),
      );
    });
  }

  async receive(ctx: SourceContext<DiallingOptions>): Promise<void> {
    this.peer.pipeTo(ctx);
    const reason = await Promise.race([this.peer.gone, once(ctx.signal, 'abort')]);
    if (reason instanceof Error) throw reason;
  }

  send(messages: readonly Outgoing<DiallingOptions>[]): Promise<void> {
    return this.peer.send(messages);
  }

  close(): Promise<void> {
    return this.peer.close();
  }
}
