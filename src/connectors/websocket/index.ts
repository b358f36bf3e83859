import { type ConnectionContext, type Definition, sink, source } from '../../sdk/index.js';
import { checkGuard, checkUrl, headersOf } from '../http/options.js';
import type { Client } from './client.js';
import type { Hub } from './hub.js';
import { DIALLING_OPTIONS, type DiallingOptions, LISTENING_OPTIONS, type ListeningOptions } from './options.js';

const client = {
  name: 'websocket',
  options: DIALLING_OPTIONS,
  mapping: 'json',
  check(options: DiallingOptions): void {
    checkUrl('url', options.url, 'ws');
    headersOf(options);
  },
  close: (connection: Client) => connection.close(),
} as const;

const server = {
  name: 'websocket-server',
  options: LISTENING_OPTIONS,
  mapping: 'json',
  check: (options: ListeningOptions) => checkGuard(options, options['tls.enabled'] ?? false),
  close: (hub: Hub) => hub.close(),
} as const;

const dialling = (receives: boolean) => async (ctx: ConnectionContext<DiallingOptions>) =>
  (await import('./client.js')).Client.open(ctx, receives);
const listening = (receives: boolean) => async (ctx: ConnectionContext<ListeningOptions>) =>
  (await import('./hub.js')).Hub.open(ctx, receives);

export const webSocketTransports: Definition[] = [
  source({
    ...client,
    description: 'Connects to a WebSocket server, and takes its messages.',
    open: dialling(true),
    run: (ctx) => ctx.state.receive(ctx),
  }),
  sink({
    ...client,
    description: 'Connects to a WebSocket server, and sends it each event.',
    open: dialling(false),
    send: (ctx, messages) => ctx.state.send(messages),
  }),
  source({
    ...server,
    description: 'Takes the messages of the WebSocket clients that connect.',
    open: listening(true),
    run: (ctx) => ctx.state.receive(ctx),
  }),
  sink({
    ...server,
    description: 'Sends each event to the WebSocket clients that are connected.',
    open: listening(false),
    send: (ctx, messages) => ctx.state.broadcast(messages),
  }),
];
