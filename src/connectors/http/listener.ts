// What the sources and sinks that listen have in common.
import { createHash, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { basicAuthorization, type GuardOptions } from './options.js';

const MOST_CONNECTIONS = 512;

export interface Refusal {
  readonly status: number;
  readonly reason: string;
}

export async function listen(host: string, port: number, options: GuardOptions): Promise<Server> {
  const { 'tls.cert': cert, 'tls.key': key } = options;
  const server =
    cert && key ? createSecureServer({ cert: readFileSync(cert), key: readFileSync(key) }) : createServer();
  server.maxConnections = MOST_CONNECTIONS;
  server.listen(port, host === 'localhost' ? '127.0.0.1' : host.replace(/^\[|\]$/g, ''));
  await once(server, 'listening');
  // Such as running out of descriptors for one connection. The server goes on.
  return server.on('error', () => {});
}

export async function shut(server: Server): Promise<void> {
  const closed = new Promise((resolve) => server.close(resolve));
  server.closeAllConnections();
  await closed;
}

const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest();

/** A browser names its page in `Origin` on each POST and each WebSocket, whatever host name that page has. */
export function guardFor(
  options: GuardOptions,
  origins: readonly string[] = [],
): (request: IncomingMessage) => Refusal | undefined {
  const basic = options['basic.auth.enabled'] === false ? undefined : basicAuthorization(options);
  const accepted = [basic, options.token && `Bearer ${options.token}`].flatMap((each) =>
    each ? [digestOf(each)] : [],
  );
  return ({ headers: { origin, authorization = '' } }) => {
    if (origin !== undefined && !origins.includes(origin))
      return { status: 403, reason: 'requests from web pages are not accepted' };
    if (accepted.length === 0 || accepted.some((each) => timingSafeEqual(each, digestOf(authorization))))
      return undefined;
    return { status: 401, reason: 'the Authorization header is missing or wrong' };
  };
}

/** Headers by name, and else the parameters of the query string. */
export function propertiesOf({ headers, url = '' }: IncomingMessage, names: readonly string[]) {
  if (names.length === 0) return undefined;
  const query = new URLSearchParams(/\?(.*)/.exec(url)?.[1]);
  const headerOf = (name: string) => (Object.hasOwn(headers, name) ? String(headers[name]) : undefined);
  return Object.fromEntries(names.map((name) => [name, headerOf(name.toLowerCase()) ?? query.get(name)]));
}
