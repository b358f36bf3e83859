import { constants, copyFileSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { makeFolder } from './folders.js';
import type { FilePosition } from './follower.js';
import { look } from './listing.js';
import type { SourceOptions } from './options.js';
import { codeOf, freePath, pathOf } from './paths.js';

/** Does `action.after.process` to the files that a committed position has as read, unless they have changed since. */
export function clearAway(options: SourceOptions, { files }: FilePosition): void {
  const { 'action.after.process': action, 'move.after.process': target = '' } = options;
  if (action !== 'delete' && action !== 'move') return;
  for (const [id, { path, offset, finished, skips, isFlawed }] of Object.entries(files)) {
    const file = look(path);
    if (skips || isFlawed || file?.id !== id || file.size !== offset || file.changed !== finished) continue;
    if (action === 'delete') rmSync(path);
    else move(path, pathOf(target));
  }
}

function move(path: string, folder: string): void {
  makeFolder(folder);
  const target = freePath(join(folder, basename(path)));
  try {
    renameSync(path, target);
  } catch (error) {
    if (codeOf(error) !== 'EXDEV') throw error;
    copyFileSync(path, target, constants.COPYFILE_EXCL);
    rmSync(path);
  }
}
