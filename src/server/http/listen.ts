import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { hasCode, reasonOf } from '../../catalog/file-errors.js';
import { ApiError } from '../errors.js';
import type { Limits } from '../limits.js';

export interface Address {
  readonly host: string;
  /** 0 takes a free one. */
  readonly port: number;
  /** A certificate chain and its key, in PEM. */
  readonly tls?: { readonly cert: Buffer; readonly key: Buffer } | undefined;
}

export interface Listener {
  /** For a client on this machine. */
  readonly url: string;
  /** Lets open requests finish, but not beyond the limit. */
  close(): Promise<void>;
}

const ANY_ADDRESS: Readonly<Record<string, string>> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

export async function listen(address: Address, limits: Limits, listener: http.RequestListener): Promise<Listener> {
  const { host, port, tls } = address;
  const server = createServer(address, limits);
  server.maxConnections = limits.connections;
  // Longer than the minute for which proxies commonly keep a connection, so that they close it first.
  server.keepAliveTimeout = 65_000;
  // This ends a connection on which nothing moves. A request that is being worked on has its own limits.
  server.setTimeout(limits.readerTime);
  server.on('request', listener).on('request', (request, response) => {
    response.on('timeout', () => (response.writableEnded || !request.complete) && response.destroy());
  });
  await once(server.listen(port, host), 'listening').catch((error) => {
    const advice = hasCode(error, 'EADDRINUSE') ? '. Choose another with --port' : '';
    const refusal = new ApiError('conflict', `Cannot listen on port ${port} of ${host}: ${reasonOf(error)}${advice}`);
    throw Object.assign(refusal, { cause: error });
  });

  const bound = server.address() as AddressInfo;
  const name = ANY_ADDRESS[bound.address] ?? host;
  return {
    url: `${tls ? 'https' : 'http'}://${name.includes(':') ? `[${name}]` : name}:${bound.port}`,
    async close() {
      const sweep = setInterval(() => server.closeIdleConnections(), 20);
      const deadline = setTimeout(() => server.closeAllConnections(), limits.stopTime);
      await new Promise((resolve) => server.close(resolve));
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}

function createServer({ tls }: Address, { headersTime, requestTime }: Limits): http.Server {
  const options = { headersTimeout: headersTime, requestTimeout: requestTime, connectionsCheckingInterval: 1000 };
  if (!tls) return http.createServer(options);
  try {
    return https.createServer({ ...options, ...tls, handshakeTimeout: headersTime });
  } catch (error) {
    throw new ApiError('invalid', `The certificate and its key must be PEM files that match: ${reasonOf(error)}`);
  }
}
