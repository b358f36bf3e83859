import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import {
  ArgumentError,
  type ConnectionContext,
  type Outgoing,
  type Payload,
  type SinkContext,
  UnavailableError,
} from '../../sdk/index.js';
import { headersOf, isPassingStatus, type SinkOptions } from './options.js';

const USUAL_TIMEOUT = 30_000;
/** So much of a refusal's body goes into its error record. */
const LONGEST_QUOTE = 200;

type Message = Outgoing<SinkOptions>;

/** One HTTP sink. It has one request under way at a time, which keeps events in order. */
export class Publisher {
  private readonly client: typeof http | typeof https;
  private readonly agent: http.Agent;
  private readonly contentType: string;

  constructor({ options, mapping, signal }: ConnectionContext<SinkOptions>) {
    if ((options['batch.size'] ?? 1) > 1 && mapping.name !== 'json')
      throw new ArgumentError('batch.size', 'needs the mapping json, as a batch is a JSON array');
    const ca = options['tls.ca'];
    this.client = /^https:/i.test(options['publisher.url']) ? https : http;
    this.agent = new this.client.Agent({ keepAlive: true, ...(ca !== undefined && { ca: readFileSync(ca) }) });
    this.contentType = mapping.contentType;
    signal.addEventListener('abort', () => this.close());
  }

  async send(ctx: SinkContext<SinkOptions>, messages: readonly Message[]): Promise<void> {
    const size = ctx.options['batch.size'] ?? 1;
    for (const group of groupsOf(messages, size)) {
      const [{ options, payload }] = group;
      ctx.signal.throwIfAborted();
      try {
        await this.request(options, size > 1 ? `[${group.map((message) => message.payload).join()}]` : payload);
        for (const message of group) ctx.accept(message);
      } catch (error) {
        if (error instanceof UnavailableError) throw error;
        for (const message of group) ctx.reject(message, error);
      }
    }
  }

  close(): void {
    this.agent.destroy();
  }

  private request(options: SinkOptions, body: Payload): Promise<void> {
    const { method = 'POST', 'socket.idle.timeout': timeout = USUAL_TIMEOUT } = options;
    const url = new URL(options['publisher.url']);
    const sent = method === 'GET' ? '' : body;
    const headers = {
      'content-type': this.contentType,
      ...headersOf(options),
      'content-length': Buffer.byteLength(sent),
    };
    return new Promise((resolve, reject) => {
      const lost = (cause: NodeJS.ErrnoException): void =>
        reject(new UnavailableError(`${url.host}: ${cause.message || cause.code}`, { cause }));
      const request = this.client.request(url, { method, headers, agent: this.agent, timeout: Math.max(timeout, 0) });
      request.on('error', lost).on('timeout', () => request.destroy(new Error(`no answer within ${timeout} ms`)));
      request.on('response', (response) => {
        const { statusCode = 0 } = response;
        let quote = '';
        response.on('data', (chunk) => {
          if (quote.length < LONGEST_QUOTE) quote += chunk;
        });
        response.on('close', () => {
          if (statusCode >= 200 && statusCode < 300) return resolve();
          const message = `${url.host} answered ${statusCode} ${quote.slice(0, LONGEST_QUOTE)}`.trim();
          reject(isPassingStatus(statusCode) ? new UnavailableError(message) : new Error(message));
        });
      });
      request.end(sent);
    });
  }
}

/** Runs of messages for one URL, with the same headers. */
function groupsOf(messages: readonly Message[], size: number): [Message, ...Message[]][] {
  const groups: [Message, ...Message[]][] = [];
  for (const message of messages) {
    const last = groups.at(-1);
    const isAlike = (name: 'publisher.url' | 'headers'): boolean => last?.[0].options[name] === message.options[name];
    if (last && last.length < size && isAlike('publisher.url') && isAlike('headers')) last.push(message);
    else groups.push([message]);
  }
  return groups;
}
