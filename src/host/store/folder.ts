import { existsSync, statSync } from 'node:fs';
import { readdir, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { checkpointFile } from './checkpoint.js';
import { syncFolder } from './files.js';
import { FILE_HEADER_LENGTH } from './frames.js';
import { segmentFile, segmentsIn } from './log.js';

/** The checkpoint takes this name first, so that half a removal is not taken for damage. */
const REMOVED = 'removed';

/** False for what a crash left of a first start or of a removal. A log that has lost its checkpoint still counts. */
export function holdsApp(folder: string): boolean {
  if (existsSync(path.join(folder, REMOVED))) return false;
  const isUsed = (first: number) => first > 1 || statSync(segmentFile(folder, first)).size > FILE_HEADER_LENGTH;
  return existsSync(checkpointFile(folder)) || segmentsIn(folder).some(isUsed);
}

export async function removeFolder(folder: string): Promise<void> {
  if (!existsSync(folder)) return;
  if (existsSync(checkpointFile(folder))) await rename(checkpointFile(folder), path.join(folder, REMOVED));
  await syncFolder(folder);
  for (const name of await readdir(folder))
    if (name !== REMOVED) await rm(path.join(folder, name), { recursive: true, force: true });
  await rm(folder, { recursive: true, force: true });
}
