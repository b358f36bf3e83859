import { appendFileSync, ftruncateSync, readSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { MAX_RECORD_LENGTH } from '../../sdk/index.js';

/** A kill cuts a write short between two pages. */
const PAGE = 4096;

/**
 * Sees to it that the next line starts by itself. What a kill has left of a line would pass for a whole one, so it is
 * moved to a hidden file. Any other last line is someone's data, and only gets its line end.
 */
export function endLastLine(path: string, descriptor: number, size: number): void {
  const tail = Buffer.alloc(Math.min(size, 1));
  readSync(descriptor, tail, 0, tail.length, size - tail.length);
  if (size === 0 || tail.includes('\n')) return;
  if (size % PAGE !== 0) {
    writeFileSync(descriptor, '\n');
    return;
  }
  const end = Buffer.alloc(Math.min(size, MAX_RECORD_LENGTH));
  readSync(descriptor, end, 0, end.length, size - end.length);
  const torn = end.subarray(end.lastIndexOf('\n') + 1);
  appendFileSync(join(dirname(path), `.${basename(path)}.torn`), Buffer.concat([torn, Buffer.from('\n')]));
  ftruncateSync(descriptor, size - torn.length);
}
