import { readSync, writeSync } from 'node:fs';
import type { Place } from './store/entries.js';

/**
 * A worker's last words go to a nameless file that its supervisor holds open. Unlike a message, a write to it needs no
 * event loop, and any thread can make one. It holds a place, as two doubles, and then a reason.
 */
export const LAST_WORDS_FD = 4;
export const LAST_WORDS_LENGTH = 2048;
const PLACE_LENGTH = 16;

export interface LastWords {
  readonly place: Place | undefined;
  readonly reason: string | undefined;
}

/** `place` is an entry's number and an index, with 0 for no entry. */
export function writeLastWords(place: Float64Array, reason?: string): void {
  try {
    writeSync(LAST_WORDS_FD, place, 0, PLACE_LENGTH, 0);
    if (reason !== undefined) writeSync(LAST_WORDS_FD, reason.slice(0, 600), PLACE_LENGTH);
  } catch {
    // On a full disk there may be no such file. The supervisor then knows only how the process ended.
  }
}

export function readLastWords(fd: number): LastWords {
  const bytes = Buffer.alloc(LAST_WORDS_LENGTH);
  readSync(fd, bytes, 0, bytes.length, 0);
  const [entry = 0, index = 0] = new Float64Array(bytes.buffer, 0, 2);
  const reason = bytes.toString('utf8', PLACE_LENGTH).replace(/\0.*/s, '');
  return { place: entry > 0 ? { entry, index } : undefined, reason: reason || undefined };
}
