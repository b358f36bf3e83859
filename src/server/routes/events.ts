import { z } from '../../vendor/zod.js';
import { ApiError } from '../errors.js';
import { textOf } from '../http/body.js';
import { JSON_LINES, JSON_TYPE, send } from '../http/reply.js';
import { tail } from '../http/tail.js';
import { requireReading } from '../on-demand.js';
import { type Route, route } from '../route.js';
import { mapMessages } from '../secrets.js';
import type { Services } from '../services.js';
import * as schemas from './schemas.js';

const STREAM = '/api/apps/:name/streams/:stream';
const ERRORS = '/api/apps/:name/errors';
const LONGEST_KEY = 200;

const ids = z.strictObject({ ids: z.array(z.int()).optional().describe('The default is all') });

export function eventRoutes(services: Services): Route[] {
  const { apps, deployer, limits, secrets } = services;
  return [
    route({
      method: 'POST',
      path: STREAM,
      scope: 'send',
      summary: 'Send events, as a JSON array or JSON lines',
      description:
        'All are taken or none, and the reply comes once they are on disk. An `Idempotency-Key` header makes a retry safe.',
      accepts: [JSON_TYPE, JSON_LINES],
      bodyLimit: limits.events,
      reply: schemas.receipt,
      handle({ param, body, context }) {
        const key = context.env.incoming.headers['idempotency-key']?.toString() || undefined;
        if (key && key.length > LONGEST_KEY)
          throw new ApiError('invalid', `An Idempotency-Key has at most ${LONGEST_KEY} characters`);
        return apps.host(param('name')).send(param('stream'), body, { key });
      },
    }),
    route({
      method: 'GET',
      path: STREAM,
      scope: 'read',
      summary: "Follow a stream, or a pipeline's stage, as server-sent events",
      description:
        'A `missed` event counts those left out by `sample` or for a slow reader, and `end` says why there are no more.',
      query: z.object({ sample: schemas.whole.min(1).optional().describe('The most events to send each second') }),
      produces: ['text/event-stream'],
      handle: ({ param, query, context }) =>
        tail(apps.host(param('name')), { stream: param('stream'), ...query }, context.env.outgoing, services),
    }),
    route({
      method: 'POST',
      path: '/api/apps/:name/query',
      scope: 'read',
      summary: "Run an on-demand query on an app's tables, windows and aggregations",
      description: 'One that writes, or calls a built-in that reads a file or runs R, needs the scope `deploy`.',
      accepts: ['text/plain'],
      reply: schemas.rows,
      async handle({ param, body, scopes, context }) {
        const [host, text] = [apps.host(param('name')), textOf(body)];
        if (!scopes.includes('deploy')) requireReading(text, scopes);
        await deployer.prepareFor(param('name'), text);
        send(context.env.outgoing, JSON_TYPE, await host.query(text));
      },
    }),
    route({
      method: 'GET',
      path: ERRORS,
      scope: 'read',
      summary: "List an app's error records, the oldest first",
      query: z.object({
        after: schemas.whole.optional().describe('The id to go on from'),
        limit: schemas.whole.max(1000).optional(),
      }),
      reply: schemas.errorRecords,
      handle: async ({ param, query }) =>
        mapMessages(await apps.host(param('name')).errors(query), (text) => secrets.hide(text)),
    }),
    route({
      method: 'POST',
      path: `${ERRORS}/resend`,
      scope: 'deploy',
      summary: "Send error records' events to what failed on them, and forget the records",
      json: ids,
      reply: schemas.count,
      handle: async ({ param, json }) => ({ count: await apps.host(param('name')).resendErrors(json.ids) }),
    }),
    route({
      method: 'POST',
      path: `${ERRORS}/discard`,
      scope: 'deploy',
      summary: 'Forget error records',
      json: ids,
      reply: schemas.count,
      handle: async ({ param, json }) => ({ count: await apps.host(param('name')).discardErrors(json.ids) }),
    }),
  ];
}
