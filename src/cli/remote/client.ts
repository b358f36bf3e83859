import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import type { ErrorReply, Routes } from '../../server/api.js';
import { ApiError } from '../../server/errors.js';
import { CommandError, EXIT, hasCode, reasonOf } from '../exit.js';
import { type ServerFlags, type Target, targetOf } from './target.js';

type Part<Route, Key extends string> = Route extends Record<Key, infer Value> ? Value : never;

interface Request<Route> {
  readonly name?: string;
  readonly stream?: string;
  readonly query?: { readonly [Key in keyof Part<Route, 'query'>]: Part<Route, 'query'>[Key] | undefined };
  readonly body?: Part<Route, 'body'>;
  readonly accept?: string;
  readonly signal?: AbortSignal;
}

/** Calls a server's routes, and throws its refusals as `ApiError`s. It is not `fetch`, which gives up after 5 minutes. */
export class Client {
  private readonly target: Target;

  constructor(flags: ServerFlags) {
    this.target = targetOf(flags);
  }

  async call<Key extends keyof Routes>(route: Key, request: Request<Routes[Key]> = {}): Promise<Routes[Key]['reply']> {
    const response = await this.open(route, request);
    const body = await text(response).catch((error) => this.lost(error));
    return response.headers['content-type']?.includes('json') ? JSON.parse(body) : body;
  }

  /** The lines of a reply, in runs as they arrive. A reply that is cut short is an error. */
  async *lines<Key extends keyof Routes>(route: Key, request: Request<Routes[Key]>): AsyncGenerator<string[]> {
    const response = await this.open(route, request);
    let rest = '';
    try {
      for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
        const lines = chunk.split('\n');
        lines[0] = rest + lines[0];
        rest = lines.pop() ?? '';
        yield lines;
      }
    } catch (error) {
      this.lost(error);
    }
  }

  private async open<Key extends keyof Routes>(route: Key, request: Request<Routes[Key]>): Promise<IncomingMessage> {
    const { query = {}, body, accept = '*/*', signal } = request;
    const [method, pattern = ''] = route.split(' ');
    const path = pattern.replace(/:(name|stream)/g, (_, key: 'name' | 'stream') =>
      encodeURIComponent(request[key] ?? ''),
    );
    const url = new URL(this.target.url + path);
    for (const [key, given] of Object.entries(query))
      for (const value of [given ?? []].flat()) url.searchParams.append(key, String(value));
    const [type, payload] = encode(body);
    const headers = { authorization: `Bearer ${this.target.token}`, accept, 'content-type': type };
    const sent = (url.protocol === 'https:' ? https : http).request(url, { method, headers, signal }).end(payload);
    const [response] = (await once(sent, 'response').catch((error) => this.lost(error))) as [IncomingMessage];
    // From here on, the response reports what goes wrong.
    sent.on('error', () => {});
    if (response.statusCode === 200) return response;
    throw this.refusal(response, await text(response));
  }

  private refusal({ statusCode, statusMessage }: IncomingMessage, body: string): Error {
    try {
      const { error }: ErrorReply = JSON.parse(body);
      if (typeof error.message === 'string') return ApiError.from(error);
    } catch {
      // It comes from a proxy or another program.
    }
    return new CommandError(
      `${this.target.url} answered ${statusCode} ${statusMessage}, not as Millrace does`,
      EXIT.errors,
    );
  }

  private lost(error: unknown): never {
    const reason = hasCode(error, 'ECONNRESET')
      ? 'it closed the connection'
      : reasonOf(error instanceof AggregateError ? error.errors[0] : error);
    const hint = /certificate/.test(reason) ? '. To trust a certificate, name its file in NODE_EXTRA_CA_CERTS' : '';
    throw new CommandError(`no answer from ${this.target.url}: ${reason}${hint}`, EXIT.errors);
  }
}

function encode(body: unknown): [type: string, payload: string | Uint8Array] {
  if (body instanceof Uint8Array) return ['application/octet-stream', body];
  return typeof body === 'object' ? ['application/json', JSON.stringify(body)] : ['text/plain', String(body ?? '')];
}
