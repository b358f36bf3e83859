import { createRequire } from 'node:module';
import { z } from '../../vendor/zod.js';
import type { ServerInfo } from '../api.js';
import { describeRoutes } from '../http/openapi.js';
import { send } from '../http/reply.js';
import type { Metrics } from '../metrics.js';
import { type Route, route } from '../route.js';
import * as schemas from './schemas.js';

const { version }: { version: string } = createRequire(import.meta.url)('../../../package.json');

/** Adds the routes that tell of the server itself, and of the others. */
export function withServerRoutes(
  others: readonly Route[],
  metrics: Metrics,
  requireReady: () => void,
  projectSql: boolean,
): Route[] {
  const startedAt = Date.now();
  const all: Route[] = [
    route({
      method: 'GET',
      path: '/healthz',
      scope: 'public',
      summary: 'Succeeds from the end of recovery until the server begins to stop',
      reply: z.object({ status: z.literal('ok') }),
      handle() {
        requireReady();
        return { status: 'ok' };
      },
    }),
    route({
      method: 'GET',
      path: '/metrics',
      scope: 'read',
      summary: "Get metrics in Prometheus's text format",
      produces: ['text/plain'],
      handle: async ({ context }) => send(context.env.outgoing, metrics.contentType, await metrics.scrape()),
    }),
    route({
      method: 'GET',
      path: '/api/server',
      scope: 'any',
      summary: "Get the server's version, and what the token may do",
      reply: schemas.serverInfo,
      handle: ({ scopes }): ServerInfo => ({ version, startedAt, scopes, projectSql }),
    }),
    route({
      method: 'GET',
      path: '/api/openapi.json',
      scope: 'any',
      summary: 'Get this description',
      produces: ['application/json'],
      handle: () => describeRoutes(all, version),
    }),
    ...others,
  ];
  return all;
}
