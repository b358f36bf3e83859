import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { ApiError } from '../errors.js';
import { API_HEADERS } from './guard.js';

export const JSON_TYPE = 'application/json';
export const JSON_LINES = 'application/x-ndjson';
export const TEXT = 'text/plain; charset=utf-8';

/** Writes straight to Node's response, at a fraction of the cost of making a `Response`. */
export function send(
  response: ServerResponse,
  type: string,
  body: string,
  status = 200,
  more?: OutgoingHttpHeaders,
): void {
  const length = Buffer.byteLength(body);
  response.writeHead(status, { ...API_HEADERS, 'content-type': type, 'content-length': length, ...more }).end(body);
}

export function beginStream(response: ServerResponse, type: string): void {
  // The last header keeps nginx from holding pieces back.
  response.writeHead(200, { ...API_HEADERS, 'content-type': type, 'x-accel-buffering': 'no' });
}

/** Resolves when the client can take more, or has gone. One that takes nothing for `patience` ms is cut off. */
export function write(response: ServerResponse, text: string, patience: number): Promise<void> | undefined {
  if (response.destroyed || response.writableEnded || response.write(text)) return undefined;
  return new Promise((resolve) => {
    const timer = setTimeout(() => response.destroy(), patience);
    const done = (): void => {
      clearTimeout(timer);
      response.off('drain', done).off('close', done);
      resolve();
    };
    response.on('drain', done).on('close', done);
  });
}

/** Aborts when the client leaves before the reply is complete. */
export function departureOf(response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  const leave = () => response.writableFinished || controller.abort(new ApiError('invalid', 'The client has left'));
  if (response.destroyed) leave();
  else response.once('close', leave);
  return controller.signal;
}
