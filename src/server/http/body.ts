import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import { messageOf, parseJson } from '../../sdk/index.js';
import type { z } from '../../vendor/zod.js';
import { ApiError } from '../errors.js';
import { spellSize } from '../limits.js';

/** Counts the bytes of all bodies in memory, so that many large requests at once are refused, not fatal. */
export class BodyReader {
  private held = 0;

  constructor(private readonly capacity: number) {}

  /** Give the body to `release` when it is done with. */
  read(request: IncomingMessage, limit: number): Promise<Buffer> {
    const { 'content-length': declared, 'content-encoding': encoding = 'identity' } = request.headers;
    const tooLarge = () => new ApiError('too-large', `The body has more than ${spellSize(limit)}, which is the limit`);
    if (Number(declared) > limit) throw tooLarge();
    if (encoding !== 'identity') throw new ApiError('invalid', 'Send the body as it is, with no Content-Encoding');
    return new Promise((resolve, reject) => {
      const chunks: Buffer[] = [];
      let size = 0;
      const fail = (error: ApiError): void => {
        request.off('data', take).off('end', finish).off('error', cutShort);
        this.held -= size;
        reject(error);
      };
      const take = (chunk: Buffer): void => {
        chunks.push(chunk);
        size += chunk.length;
        this.held += chunk.length;
        if (size > limit) fail(tooLarge());
        else if (this.held > Math.max(this.capacity, limit))
          fail(new ApiError('busy', 'The server holds too many requests. Try again shortly'));
      };
      const cutShort = (): void => fail(new ApiError('invalid', 'The request was cut short'));
      const finish = (): void => {
        request.off('error', cutShort);
        resolve(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks, size));
      };
      request.on('data', take).on('end', finish).on('error', cutShort);
    });
  }

  release(body: Buffer): void {
    this.held -= body.length;
  }
}

export function textOf(body: Buffer): string {
  if (!isUtf8(body)) throw new ApiError('invalid', 'The body is not UTF-8 text');
  return new TextDecoder().decode(body);
}

export function jsonOf(text: string): unknown {
  try {
    return parseJson(text, false);
  } catch (error) {
    throw new ApiError('invalid', `The body is not JSON: ${messageOf(error)}`);
  }
}

export function checked<T>(schema: z.ZodType<T>, value: unknown, where: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues
    .slice(0, 5)
    .map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  throw new ApiError('invalid', `In ${where}, ${problems.join('; ')}`);
}
