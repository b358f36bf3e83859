import { writeSync } from 'node:fs';
import { isatty } from 'node:tty';
import { hasCode } from './exit.js';

export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;

/** Whoever read an output has gone. */
export class ClosedPipeError extends Error {}

const sleeper = new Int32Array(new SharedArrayBuffer(4));

/**
 * Returns once all is written. Waiting here is the back-pressure of the command line: it holds up files, sources and
 * timers alike, also in the middle of one event that gives a million rows.
 */
export function writeFully(descriptor: number, data: string | Uint8Array): void {
  // Node's streams are synchronous on a terminal, and know how to speak to a Windows console.
  if ((descriptor === STDOUT || descriptor === STDERR) && isatty(descriptor)) {
    (descriptor === STDOUT ? process.stdout : process.stderr).write(data);
    return;
  }
  const bytes = typeof data === 'string' ? Buffer.from(data) : data;
  for (let offset = 0; offset < bytes.length; ) {
    try {
      offset += writeSync(descriptor, bytes, offset);
    } catch (error) {
      // Many programs, Node among them, give a child a socket for a pipe. One that is closed with data unread is reset.
      if (hasCode(error, 'EPIPE', 'ECONNRESET')) throw new ClosedPipeError('the pipe was closed');
      // A pipe that someone has made non-blocking is full.
      if (!hasCode(error, 'EAGAIN')) throw error;
      Atomics.wait(sleeper, 0, 0, 1);
    }
  }
}
