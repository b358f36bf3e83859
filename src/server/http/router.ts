import type { RequestListener, ServerResponse } from 'node:http';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { type Context, Hono } from 'hono';
import type { ErrorReply } from '../api.js';
import { ApiError, failureOf, STATUS_OF } from '../errors.js';
import type { Call, Route } from '../route.js';
import { mapMessages } from '../secrets.js';
import type { Surroundings } from '../services.js';
import { requireScope, type Tokens } from '../tokens.js';
import { BodyReader, checked, jsonOf, textOf } from './body.js';
import { API_HEADERS, checkSite, PAGE_HEADERS } from './guard.js';
import { departureOf, JSON_TYPE, send } from './reply.js';

export interface RouterOptions extends Surroundings {
  readonly tokens: Tokens;
  /** The names that the server goes by. */
  readonly hosts: ReadonlySet<string>;
  /** Throws while the server is recovering or stopping. */
  requireReady(): void;
  count(route: Route, status: number): void;
}

type Request = Context<{ Bindings: HttpBindings }>;

const NO_BODY = Buffer.alloc(0);
const MORE_HEADERS: Readonly<Record<number, Record<string, string>>> = {
  401: { 'www-authenticate': 'Bearer' },
  429: { 'retry-after': '1' },
  503: { 'retry-after': '1' },
};

/** Every request passes the same checks, in this order: site, token, scope, readiness, size and shape. */
export function router(routes: readonly Route[], options: RouterOptions): RequestListener {
  const { limits, log, secrets, tokens } = options;
  const bodies = new BodyReader(limits.bodies);

  async function answer(route: Route, context: Request): Promise<unknown> {
    const { incoming, outgoing } = context.env;
    checkSite(incoming.headers, options.hosts);
    const scopes = route.scope === 'public' ? [] : tokens.scopesOf(incoming.headers.authorization);
    if (route.scope !== 'public' && route.scope !== 'any') requireScope(scopes, route.scope);
    if (route.scope !== 'public') options.requireReady();
    const query = route.query && checked(route.query, queryOf(context), "the URL's query");
    const body = route.json || route.accepts ? await bodies.read(incoming, route.bodyLimit ?? limits.text) : NO_BODY;
    try {
      let signal: AbortSignal | undefined;
      const call: Call = {
        param: (name) => context.req.param(name) ?? '',
        query,
        json: route.json && checked(route.json, contentOf(route, body, incoming.headers['content-type']), 'the body'),
        body,
        scopes,
        context,
        get signal() {
          signal ??= departureOf(outgoing);
          return signal;
        },
      };
      return await route.handle(call);
    } finally {
      bodies.release(body);
    }
  }

  function refuse(route: Route, response: ServerResponse, error: unknown): void {
    const reply: ErrorReply = { error: mapMessages(failureOf(error), (text) => secrets.hide(text)) };
    const { code, message } = reply.error;
    const status = STATUS_OF[code];
    const isFault = code === 'internal' || code === 'storage';
    const told = code === 'internal' && error instanceof Error ? (error.stack ?? message) : message;
    log(isFault ? 'error' : 'debug', told, { route: `${route.method} ${route.path}`, status });
    // Half a reply must not look like a whole one.
    if (response.headersSent) response.destroy();
    else send(response, JSON_TYPE, JSON.stringify(reply), status, MORE_HEADERS[status]);
  }

  const handlerOf = (route: Route) => async (context: Request) => {
    const { outgoing } = context.env;
    try {
      const reply = await answer(route, context);
      if (reply instanceof Response) {
        const headers = route.scope === 'public' ? PAGE_HEADERS : API_HEADERS;
        for (const [name, value] of Object.entries(headers)) outgoing.setHeader(name, value);
        options.count(route, reply.status);
        return reply;
      }
      if (!outgoing.headersSent) send(outgoing, JSON_TYPE, JSON.stringify(reply ?? null));
    } catch (error) {
      refuse(route, outgoing, error);
    }
    options.count(route, outgoing.statusCode);
    return RESPONSE_ALREADY_SENT;
  };

  const hono = new Hono<{ Bindings: HttpBindings }>();
  const add = (route: Route) => hono.on(route.method, route.path, handlerOf(route));
  // A public route may take any path, so it comes after the API's own "not found".
  for (const route of routes) if (route.scope !== 'public') add(route);
  hono.all('/api/*', handlerOf(missing('/api/*', 'any')));
  for (const route of routes) if (route.scope === 'public') add(route);
  hono.notFound(handlerOf(missing('/*', 'public')));
  return getRequestListener(hono.fetch, { overrideGlobalObjects: false });
}

function missing(path: string, scope: Route['scope']): Route {
  const handle = ({ context: { req } }: Call): never => {
    throw new ApiError('not-found', `There is no route ${req.method} ${req.path}. GET /api/openapi.json lists them`);
  };
  return { method: 'GET', path, scope, summary: '', handle };
}

function queryOf({ req }: Request): object {
  return Object.fromEntries(Object.entries(req.queries()).map(([key, all]) => [key, all.length > 1 ? all : all[0]]));
}

function contentOf({ fromText }: Route, body: Buffer, type = ''): unknown {
  const text = textOf(body);
  if (fromText && (text === '' || !type.toLowerCase().startsWith(JSON_TYPE))) return fromText(text);
  return text === '' ? {} : jsonOf(text);
}
