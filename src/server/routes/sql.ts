import { z } from '../../vendor/zod.js';
import type { Scope } from '../api.js';
import { failureOf } from '../errors.js';
import { beginStream, JSON_LINES, JSON_TYPE, send, write } from '../http/reply.js';
import { type Route, route } from '../route.js';
import { mapMessages } from '../secrets.js';
import type { Services } from '../services.js';
import type { SqlJob } from '../sql/protocol.js';
import { requireScope } from '../tokens.js';
import * as schemas from './schemas.js';

const CSV = 'text/csv';

const inProject = z.object({
  project: z
    .stringbool()
    .optional()
    .describe("Use the project's own functions, files and warehouse, if the server has --project-sql"),
});

export function sqlRoutes({ bundles, limits, projectSql, secrets, sql, workbench }: Services): Route[] {
  function placeFor(project: boolean | undefined, scopes: readonly Scope[]) {
    if (!project || !projectSql) return { pool: sql, functions: () => bundles.files() };
    // Nothing confines what a query reads there.
    requireScope(scopes, 'deploy', 'SQL in the project');
    return { pool: projectSql, functions: () => [workbench.stamp()] };
  }

  return [
    route({
      method: 'POST',
      path: '/api/sql',
      scope: 'read',
      summary: 'Run SQL, and get the rows of its last statement',
      description:
        'Statements that change tables, functions or resources need the scope `deploy`. Closing the request cancels ' +
        'it. With `Accept: application/x-ndjson`, each statement answers in frames that name its columns and types. ' +
        'With `Accept: text/csv`, the reply is CSV.',
      query: inProject.extend({
        limit: schemas.whole.optional().describe('The most rows of each statement'),
        spreadsheet: z
          .stringbool()
          .default(false)
          .describe('In CSV, guard each text that a spreadsheet would take for a formula'),
      }),
      json: z.strictObject({ sql: z.string(), parameters: z.array(z.unknown()).default([]) }),
      fromText: (text) => ({ sql: text }),
      reply: schemas.rows,
      produces: [JSON_LINES, CSV],
      async handle({ json, query: { limit, project, spreadsheet }, scopes, signal, context }) {
        const { incoming, outgoing } = context.env;
        const framed = incoming.headers.accept?.includes(JSON_LINES) ?? false;
        const csv = !framed && incoming.headers.accept?.includes(CSV) ? { spreadsheet } : undefined;
        const type = framed ? JSON_LINES : csv ? `${CSV}; charset=utf-8` : JSON_TYPE;
        const { pool, functions } = placeFor(project, scopes);
        const job: SqlJob = { kind: 'sql', ...json, scopes, framed, csv, limit };
        try {
          for await (const piece of pool.query(job, functions, signal)) {
            if (!outgoing.headersSent) beginStream(outgoing, type);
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
      query: inProject,
      reply: z.array(schemas.tableInfo),
      async handle({ context, query, scopes }) {
        const { pool, functions } = placeFor(query.project, scopes);
        send(context.env.outgoing, JSON_TYPE, await pool.lookUp({ kind: 'tables' }, functions()));
      },
    }),
  ];
}
