import { gzipSync } from 'node:zlib';
import type { Context } from './task.js';

/** Text goes to the sink in blocks of about this many characters. */
const BLOCK = 64 * 1024;

/** Takes what a format writes to a node's file sink. */
export class PartBytes {
  private pending = '';

  constructor(
    private readonly context: Pick<Context<unknown>, 'write'>,
    private readonly isGzip: boolean,
  ) {}

  readonly write = (data: string | Uint8Array): void => {
    if (typeof data === 'string') this.pending += data;
    if (typeof data !== 'string' || this.pending.length >= BLOCK) this.flush();
    if (typeof data !== 'string') this.put(data);
  };

  readonly flush = (): void => {
    if (this.pending !== '') this.end();
  };

  /** Sends even no bytes, so that an empty part has a file. */
  end(): void {
    this.put(Buffer.from(this.pending));
    this.pending = '';
  }

  private put(bytes: Uint8Array): void {
    this.context.write(this.isGzip ? gzipSync(bytes) : bytes);
  }
}
