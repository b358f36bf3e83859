import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { hostname } from 'node:os';
import { hasCode } from '../../../catalog/file-errors.js';

/** Whether a process of another machine lives cannot be asked, so it is given this long, in milliseconds. */
const WEEK = 7 * 86_400_000;

const host = hostname().replace(/[^\w-]/g, '-');

/** A name for a file that matters only while this process lives. */
export function ownedName(): string {
  return `${process.pid}.${host}.${randomUUID()}`;
}

export function isAbandoned(file: string, name: string): boolean {
  const [pid, machine] = name.split('.');
  if (machine !== host) return Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > WEEK;
  try {
    // Signal 0 only asks whether the process is there.
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return hasCode(error, 'ESRCH');
  }
}
