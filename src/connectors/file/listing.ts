import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

export interface Listed {
  /** Stays the same when the file is renamed. */
  readonly id: string;
  readonly path: string;
  readonly size: number;
  /** In epoch milliseconds. */
  readonly changed: number;
}

/** Nothing if there is no file there. */
export function look(path: string): Listed | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  return { id: `${stats.ino}`, path, size: Number(stats.size), changed: Number(stats.mtimeNs / 1000n) / 1000 };
}

/** Oldest first. Hidden files are left out. */
export function list(folder: string, wanted: (name: string) => boolean): Listed[] {
  return readdirSync(folder)
    .filter((name) => !name.startsWith('.') && wanted(name))
    .sort()
    .flatMap((name) => look(join(folder, name)) ?? [])
    .sort((a, b) => a.changed - b.changed);
}

/** What rotation has made of `app.log`, such as `app.log.1` and `app.log-20270101`. */
export function rotated(path: string): Listed[] {
  const name = basename(path);
  return list(dirname(path), (each) => each.startsWith(name) && /^[._-]\d[\dTZ._-]*$/.test(each.slice(name.length)));
}
