import { createHash, randomUUID } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { makeFolder } from '../../connectors/file/folders.js';
import { filesLike } from '../cluster/installation.js';

/** The folder of Millrace's package.json. */
export const PACKAGE = fileURLToPath(new URL('../../../', import.meta.url));

export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}

/** What `make` gave when these files were last as they are now. Only the latest of each name is kept. */
export function cached(name: string, sources: readonly string[], make: () => Uint8Array): Uint8Array {
  const folder = path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'millrace', 'flink');
  const versions = sources.map((source) => {
    const { size, mtimeMs, ctimeMs } = statSync(source);
    return [source, size, mtimeMs, ctimeMs];
  });
  const file = path.join(folder, `${name}-${digest(versions)}.zip`);
  if (existsSync(file)) return readFileSync(file);
  const bytes = make();
  try {
    makeFolder(folder);
    for (const old of filesLike(folder, new RegExp(`^${name}-\\w+\\.zip$`))) rmSync(old, { force: true });
    const partial = `${file}.${randomUUID()}`;
    writeFileSync(partial, bytes);
    renameSync(partial, file);
  } catch {
    // Where nothing can be kept, as in a read-only home, it is made each time.
  }
  return bytes;
}
