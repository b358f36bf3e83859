import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, QueryArrayResult } from 'pg';
import { type BridgeStart, messageOf, requirePackage } from '../../sdk/index.js';
import type { Server } from './settings.js';

export type Parameter = string | Uint8Array | null | readonly (string | null)[];

export interface Statement {
  readonly text: string;
  readonly values?: readonly Parameter[];
  /** If it then touches no row, it and those before it are undone. */
  readonly needsRow?: boolean;
}

export interface Request {
  /** None closes the connection. */
  readonly statements: readonly Statement[];
  /** Milliseconds to wait first. A thread that waits for its bridge is not taken for stuck, but one that sleeps is. */
  readonly pause?: number;
}

/** The rows of the last statement, as text; or that one touched none; or why it failed, with an SQLSTATE if there is one. */
export type Reply =
  | { readonly rows: readonly (readonly (string | null)[])[] }
  | { readonly untouched: true }
  | { readonly problem: string; readonly code: string | undefined };

const CONNECT_TIMEOUT = 5000;
/** The server gives up on a statement after this long, and on a lock with it. */
const STATEMENT_TIMEOUT = 20_000;
const MOST_PREPARED = 500;
/** Values arrive as text, so the session must spell them alike on every server. */
const SESSION = `SET TimeZone = 'UTC'; SET extra_float_digits = 3; SET default_transaction_isolation = 'read committed';
  SET statement_timeout = ${STATEMENT_TIMEOUT}; SET idle_in_transaction_session_timeout = ${STATEMENT_TIMEOUT}`;

/** As in PostgreSQL's own clients, only the modes that say so verify the server. */
function tlsOptions({ sslMode, tls, host }: Server) {
  const files = Object.entries(tls).flatMap(([key, path]) => (path ? [[key, readFileSync(path)]] : []));
  return {
    ...Object.fromEntries(files),
    host,
    rejectUnauthorized: sslMode.startsWith('verify'),
    ...(sslMode === 'verify-ca' && { checkServerIdentity: () => undefined }),
  };
}

/** Runs each list of statements as one transaction, on a connection that it makes when it has none. */
export const start: BridgeStart<Server, Request, Reply> = async (server) => {
  const pg = requirePackage<typeof import('pg')>('pg', 8);
  const ssl = server.sslMode !== 'disable' && tlsOptions(server);
  const names = new Map<string, string>();
  let client: Client | undefined;

  async function connect(secure: boolean): Promise<Client> {
    const { host, port, database, user, password, searchPath } = server;
    const made = new pg.Client({
      ...{ host, port, database, user, password },
      ssl: secure && ssl,
      application_name: server.application,
      keepAlive: true,
      connectionTimeoutMillis: CONNECT_TIMEOUT,
      query_timeout: STATEMENT_TIMEOUT + CONNECT_TIMEOUT,
      types: { getTypeParser: () => (text: string) => text },
    });
    made.on('error', () => drop(made));
    try {
      await made.connect();
      await made.query(SESSION);
      if (searchPath) await made.query("SELECT set_config('search_path', $1, false)", [searchPath]);
      return made;
    } catch (error) {
      drop(made);
      if (secure && server.sslMode === 'prefer' && messageOf(error).includes('does not support SSL'))
        return connect(false);
      throw error;
    }
  }

  function drop(lost: Client | undefined): void {
    if (client === lost) client = undefined;
    lost?.end().catch(() => {});
  }

  function run(connected: Client, { text, values }: Statement): Promise<QueryArrayResult> {
    if (values && !names.has(text) && names.size < MOST_PREPARED) names.set(text, `s${names.size}`);
    return connected.query({ text, values: values as unknown[], name: names.get(text), rowMode: 'array' });
  }

  async function transact(connected: Client, statements: readonly Statement[]): Promise<Reply> {
    const several = statements.length > 1;
    let reply: Reply = { rows: [] };
    if (several) await connected.query('BEGIN');
    try {
      for (const statement of statements) {
        const { rows, rowCount } = await run(connected, statement);
        reply = statement.needsRow && rowCount === 0 ? { untouched: true } : { rows };
        if ('untouched' in reply) break;
      }
    } catch (error) {
      if (several && error instanceof pg.DatabaseError) await connected.query('ROLLBACK');
      throw error;
    }
    if (several) await connected.query('rows' in reply ? 'COMMIT' : 'ROLLBACK');
    return reply;
  }

  return async ({ statements, pause }) => {
    if (pause) await sleep(pause);
    if (statements.length === 0) {
      await client?.end();
      return { rows: [] };
    }
    try {
      client ??= await connect(ssl !== false);
      return await transact(client, statements);
    } catch (error) {
      if (error instanceof pg.DatabaseError)
        return { problem: [error.message, error.detail].filter(Boolean).join(': '), code: error.code };
      drop(client);
      return { problem: messageOf(error) || String(Reflect.get(Object(error), 'code')), code: undefined };
    }
  };
};
