import { z } from 'zod';
import { failureOf } from '../errors.js';
import { beginStream, JSON_LINES, JSON_TYPE, send, write } from '../http/reply.js';
import { type Route, route } from '../route.js';
import { mapMessages } from '../secrets.js';
import type { Services } from '../services.js';
import type { SqlJob } from '../sql/protocol.js';
import * as schemas from './schemas.js';

export function sqlRoutes({ bundles, limits, secrets, sql }: Services): Route[] {
  return [
    route({
      method: 'POST',
      path: '/api/sql',
      scope: 'read',
      summary: 'Run SQL, and get the rows of its last statement',
      description:
        'Statements that change tables, functions or resources need the scope `deploy`. Closing the request cancels ' +
        'it. With `Accept: application/x-ndjson`, each statement answers in frames that name its columns and types.',
      query: z.object({ limit: schemas.whole.optional().describe('The most rows of each statement') }),
      json: z.strictObject({ sql: z.string(), parameters: z.array(z.unknown()).default([]) }),
      fromText: (text) => ({ sql: text }),
      reply: schemas.rows,
      produces: [JSON_LINES],
      async handle({ json, query: { limit }, scopes, signal, context }) {
        const { incoming, outgoing } = context.env;
        const framed = incoming.headers.accept?.includes(JSON_LINES) ?? false;
        const job: SqlJob = { kind: 'sql', ...json, scopes, framed, limit };
        try {
          for await (const piece of sql.query(job, () => bundles.files(), signal)) {
            if (!outgoing.headersSent) beginStream(outgoing, framed ? JSON_LINES : JSON_TYPE);
            await write(outgoing, piece, limits.readerTime);
          }
          outgoing.end();
        } catch (error) {
          if (!framed || !outgoing.headersSent) throw error;
          outgoing.end(`${JSON.stringify({ error: mapMessages(failureOf(error), (text) => secrets.hide(text)) })}\n`);
        }
      },
    }),
    route({
      method: 'GET',
      path: '/api/tables',
      scope: 'read',
      summary: "List SQL's tables and their columns",
      reply: z.array(schemas.tableInfo),
      async handle({ context }) {
        send(context.env.outgoing, JSON_TYPE, await sql.lookUp({ kind: 'tables' }, bundles.files()));
      },
    }),
  ];
}
