import { once } from 'node:events';
import { type IncomingMessage, type Server, STATUS_CODES } from 'node:http';
import { WebSocketServer } from 'ws';
import type { ConnectionContext, Outgoing, SourceContext } from '../../sdk/index.js';
import { guardFor, listen, propertiesOf, shut } from '../http/listener.js';
import { LARGEST_BODY } from '../http/options.js';
import { type ListeningOptions, listOf } from './options.js';
import { Peer } from './peer.js';

/** A client that takes longer to read one batch is dropped, so that it cannot hold up the others. In milliseconds. */
const SLOWEST_READ = 3000;

/** A WebSocket server and its clients. */
export class Hub {
  private readonly peers = new Map<Peer, IncomingMessage>();
  private source: SourceContext<ListeningOptions> | undefined;

  private constructor(private readonly server: Server) {}

  static async open({ options, log, stream }: ConnectionContext<ListeningOptions>, receives: boolean): Promise<Hub> {
    const hub = new Hub(await listen(options.host ?? 'localhost', options.port, options));
    const guard = guardFor(options, listOf(options['allowed.origins']));
    const protocols = listOf(options['sub.protocol']);
    const upgrader = new WebSocketServer({
      noServer: true,
      clientTracking: false,
      maxPayload: options['max.body.size'] ?? LARGEST_BODY,
      handleProtocols: (offered) => protocols.find((protocol) => offered.has(protocol)) ?? false,
    });
    hub.server.on('request', (_, response) => response.writeHead(426, { upgrade: 'websocket' }).end());
    hub.server.on('upgrade', (request, wire, head) => {
      const status = hub.server.listening ? guard(request)?.status : 503;
      if (status) {
        const refusal = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`;
        wire.on('error', () => {}).end(refusal, () => wire.destroy());
        return;
      }
      upgrader.handleUpgrade(request, wire, head, (socket) => {
        socket.on('error', ({ message }) => log.warn(`A WebSocket client of ${stream} was dropped: ${message}`));
        hub.admit(new Peer(socket, wire, receives), request);
      });
    });
    return hub;
  }

  async receive(ctx: SourceContext<ListeningOptions>): Promise<void> {
    this.source = ctx;
    for (const [peer, request] of this.peers) this.hear(peer, request);
    if (!ctx.signal.aborted) await once(ctx.signal, 'abort');
  }

  async broadcast(messages: readonly Outgoing<ListeningOptions>[]): Promise<void> {
    const sendTo = async (peer: Peer): Promise<void> => {
      const timer = setTimeout(() => peer.drop(), SLOWEST_READ);
      await peer.send(messages).catch(() => {});
      clearTimeout(timer);
    };
    await Promise.all([...this.peers.keys()].map(sendTo));
  }

  async close(): Promise<void> {
    await Promise.all([shut(this.server), ...[...this.peers.keys()].map((peer) => peer.close())]);
  }

  private admit(peer: Peer, request: IncomingMessage): void {
    this.peers.set(peer, request);
    void peer.gone.then(() => this.peers.delete(peer));
    this.hear(peer, request);
  }

  private hear(peer: Peer, request: IncomingMessage): void {
    if (this.source) peer.pipeTo(this.source, propertiesOf(request, this.source.wantedProperties));
  }
}
