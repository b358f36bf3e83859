import { once } from 'node:events';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { finished } from 'node:stream/promises';
import type { ConnectionContext, SourceContext } from '../../sdk/index.js';
import { guardFor, listen, propertiesOf, type Refusal, shut } from './listener.js';
import { LARGEST_BODY, type SourceOptions } from './options.js';

const USUAL_PORT = 9763;
const NOT_STORED: Refusal = { status: 503, reason: 'this could not be stored. Send it again later' };

interface Port {
  readonly server: Promise<Server>;
  readonly receivers: Map<string, Receiver>;
}

/** Sources with one origin share a server, each at its own path. */
const ports = new Map<string, Port>();

function answer(response: ServerResponse, refusal: Refusal | undefined): void {
  if (!refusal) return void response.writeHead(200, { 'content-length': 0 }).end();
  const extra = { 401: { 'www-authenticate': 'Basic' }, 405: { allow: 'POST' }, 503: { 'retry-after': 1 } };
  response.writeHead(refusal.status, { 'content-type': 'application/json', ...extra[refusal.status as 401] });
  response.end(`${JSON.stringify({ error: refusal.reason })}\n`);
}

/** Nothing if it is too large. The rest is then read and dropped, so that the sender gets to see the answer. */
function bodyOf(request: IncomingMessage, limit: number): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= limit) chunks.push(chunk);
      else resolve(undefined);
    });
    request.on('end', () => resolve(Buffer.concat(chunks)));
    request.on('close', () => request.complete || reject(new Error('the sender hung up')));
    if (request.destroyed) reject(new Error('the sender hung up'));
  });
}

/** One HTTP source. */
export class Receiver {
  private readonly guard: ReturnType<typeof guardFor>;
  private readonly pending = new Set<Promise<unknown>>();
  private begin: (ctx: SourceContext<SourceOptions> | undefined) => void = () => {};
  /** Requests wait for the app to have started. */
  private readonly running = new Promise<SourceContext<SourceOptions> | undefined>((resolve) => {
    this.begin = resolve;
  });

  private constructor(
    private readonly url: URL,
    options: SourceOptions,
  ) {
    this.guard = guardFor(options);
  }

  static async open({ app, stream, options }: ConnectionContext<SourceOptions>): Promise<Receiver> {
    const usual = `http://127.0.0.1:${USUAL_PORT}/${app === undefined ? '' : `${app}/`}${stream}`;
    const url = new URL(options['receiver.url'] ?? usual);
    const receiver = new Receiver(url, options);
    const port = ports.get(url.origin) ?? Receiver.portFor(url, options);
    if (port.receivers.has(url.pathname)) throw new Error(`another source listens at ${url.origin}${url.pathname}`);
    port.receivers.set(url.pathname, receiver);
    ports.set(url.origin, port);
    await port.server.catch((error) => {
      ports.delete(url.origin);
      throw error;
    });
    return receiver;
  }

  private static portFor(url: URL, options: SourceOptions): Port {
    const receivers = new Map<string, Receiver>();
    const route = (request: IncomingMessage, response: ServerResponse): void => {
      const receiver = receivers.get(request.url?.split('?', 1)[0] ?? '');
      if (receiver) receiver.serve(request, response);
      else answer(response, { status: 404, reason: 'no source listens at this path' });
    };
    const number = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
    return { receivers, server: listen(url.hostname, number, options).then((server) => server.on('request', route)) };
  }

  async run(ctx: SourceContext<SourceOptions>): Promise<void> {
    this.begin(ctx);
    if (!ctx.signal.aborted) await once(ctx.signal, 'abort');
  }

  async close(): Promise<void> {
    const { origin, pathname } = this.url;
    this.begin(undefined);
    // Those whose events were taken get their answers. One that is still sending does not hold up a stop.
    await Promise.race([Promise.all(this.pending), once(AbortSignal.timeout(1000), 'abort')]);
    const port = ports.get(origin);
    port?.receivers.delete(pathname);
    if (port?.receivers.size !== 0) return;
    ports.delete(origin);
    await shut(await port.server);
  }

  private serve(request: IncomingMessage, response: ServerResponse): void {
    const served: Promise<unknown> = this.take(request)
      .catch(() => NOT_STORED)
      .then((refusal) => {
        answer(response, refusal);
        return finished(response);
      })
      .catch(() => {})
      .then(() => this.pending.delete(served));
    this.pending.add(served);
  }

  private async take(request: IncomingMessage): Promise<Refusal | undefined> {
    const refusal = this.guard(request);
    if (refusal) return refusal;
    if (request.method !== 'POST') return { status: 405, reason: 'only POST is accepted' };
    if ((request.headers['content-encoding'] ?? 'identity') !== 'identity')
      return { status: 415, reason: 'a compressed body is not accepted' };
    const ctx = await this.running;
    if (!ctx) return NOT_STORED;
    const limit = ctx.options['max.body.size'] ?? LARGEST_BODY;
    await ctx.drain();
    const payload = await bodyOf(request, limit);
    if (!payload) return { status: 413, reason: `a body may have at most ${limit} bytes` };
    const reason = ctx.offer({ payload, properties: propertiesOf(request, ctx.wantedProperties) });
    if (reason !== undefined) return { status: 400, reason };
    await ctx.stored();
    return undefined;
  }
}
