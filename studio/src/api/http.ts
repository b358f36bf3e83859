import { signOut, useSession } from './session';
import type { ErrorReply } from './types';

/** The server's refusal. Its message is ready to show. */
export class Refusal extends Error {
  constructor(readonly reply: ErrorReply['error']) {
    super(reply.message);
  }
}

export function isRefusal(error: unknown, code: ErrorReply['error']['code']): error is Refusal {
  return error instanceof Refusal && error.reply.code === code;
}

export interface Call {
  /** Stands for `:name` in the route. */
  readonly name?: string;
  /** Stands for `:stream`. */
  readonly stream?: string;
  readonly query?: object | undefined;
  /** A string is sent as plain text, and anything else as JSON. */
  readonly body?: unknown;
  readonly accept?: string;
  readonly signal?: AbortSignal | undefined;
}

/** The address is relative, so that Studio works under any prefix behind a proxy. */
function addressOf(path: string, { name = '', stream = '', query = {} }: Call): string {
  const filled = path.replace(':name', encodeURIComponent(name)).replace(':stream', encodeURIComponent(stream));
  const pairs = Object.entries(query).flatMap(([key, value]) => [value ?? []].flat().map((one) => [key, String(one)]));
  return pairs.length > 0 ? `.${filled}?${new URLSearchParams(pairs)}` : `.${filled}`;
}

async function failureOf(response: Response): Promise<Error> {
  const reply: Partial<ErrorReply> = await response.json().catch(() => ({}));
  return reply.error ? new Refusal(reply.error) : new Error(`The server answered with status ${response.status}.`);
}

/** Calls a route such as `GET /api/apps/:name`, and rejects unless it succeeds. */
export async function send(route: string, call: Call = {}): Promise<Response> {
  const [method, path = ''] = route.split(' ');
  const { body, accept = '*/*', signal } = call;
  const isText = typeof body === 'string';
  const headers = new Headers({ accept, authorization: `Bearer ${useSession.getState().token}` });
  if (body !== undefined) headers.set('content-type', isText ? 'text/plain' : 'application/json');
  const request = { method, headers, signal, body: isText ? body : JSON.stringify(body) };
  const response = await fetch(addressOf(path, call), request).catch((cause: unknown) => {
    throw signal?.aborted ? cause : new Error('The server does not answer. Is it still running?', { cause });
  });
  if (response.status === 401) signOut({ wasRefused: true });
  if (!response.ok) throw await failureOf(response);
  return response;
}
