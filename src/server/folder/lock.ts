import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, readlinkSync, rmSync, statSync } from 'node:fs';
import { utimes } from 'node:fs/promises';
import { hostname } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../../catalog/file-errors.js';
import { replaceFile } from '../../catalog/replace-file.js';
import { ApiError } from '../errors.js';

/*
 * Each server writes a claim of its own, and only then looks at the others, so two never both go on. A claim is dead
 * once its process is. Where that cannot be asked, as across containers, it is dead once its heartbeat has stopped.
 */

const HEARTBEAT = 1000;
const SILENCE = 8000;

export interface ProcessId {
  readonly pid: number;
  /** Where the id means this process. */
  readonly space: string;
  /** Tells it from a later process with the same id. Only Linux says. */
  readonly birth?: string | undefined;
}

export function thisProcess(): ProcessId {
  const boot = attempt(() => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim());
  const space = [hostname(), boot, attempt(() => readlinkSync('/proc/self/ns/pid'))].join(' ');
  return { pid: process.pid, space, birth: birthOf(process.pid) };
}

/** `maybe` if the id is in use but may be another's, and `unknown` if it is not of this machine. */
export function lifeOf({ pid, space, birth }: ProcessId): 'alive' | 'dead' | 'maybe' | 'unknown' {
  if (space !== thisProcess().space) return 'unknown';
  if (birth !== undefined) return birthOf(pid) === birth ? 'alive' : 'dead';
  try {
    process.kill(pid, 0);
    return 'maybe';
  } catch (error) {
    return hasCode(error, 'ESRCH') ? 'dead' : 'maybe';
  }
}

/** Gives the function that unlocks. */
export async function lockFolder({ root, locks }: { readonly root: string; readonly locks: string }) {
  const own = path.join(locks, randomUUID());
  replaceFile(own, JSON.stringify(thisProcess()));
  // A failed beat matters only to a rival, and the disk's trouble shows elsewhere.
  const heart = setInterval(() => utimes(own, new Date(), new Date()).catch(() => {}), HEARTBEAT).unref();
  const unlock = (): void => {
    clearInterval(heart);
    rmSync(own, { force: true });
  };
  for (const claim of readdirSync(locks).map((name) => path.join(locks, name))) {
    if (claim === own || path.basename(claim).startsWith('.')) continue;
    const owner = attempt((): ProcessId => JSON.parse(readFileSync(claim, 'utf8')));
    const life = owner ? lifeOf(owner) : 'dead';
    if (life === 'alive' || (life !== 'dead' && (await isBeating(claim)))) {
      unlock();
      throw new ApiError('conflict', `The data folder ${root} is locked: it is in use by process ${owner?.pid}`);
    }
    rmSync(claim, { force: true });
  }
  return unlock;
}

async function isBeating(claim: string): Promise<boolean> {
  const lastBeat = () => statSync(claim, { throwIfNoEntry: false })?.mtimeMs;
  const first = lastBeat() ?? 0;
  const deadline = Math.min(first, Date.now()) + SILENCE;
  while (lastBeat() === first && Date.now() < deadline) await sleep(HEARTBEAT / 4);
  return (lastBeat() ?? first) !== first;
}

/** See proc(5): after the command's name come its state and, 19 fields on, its start time. A zombie has ended. */
function birthOf(pid: number): string | undefined {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields?.[0] === 'Z' ? undefined : fields?.[19];
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
