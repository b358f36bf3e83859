import { chmodSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { makeFolder } from '../connectors/file/folders.js';

/** Writes a file so that a reader sees the old contents or the new, never a part. Its mode and links to it stay. */
export function replaceFile(file: string, contents: string | Uint8Array): void {
  const old = statSync(file, { throwIfNoEntry: false });
  const target = old?.isFile() ? realpathSync(file) : file;
  // The leading dot keeps it out of sight of a project that loads meanwhile.
  const temporary = path.join(path.dirname(target), `.${path.basename(target)}.${process.pid}`);
  makeFolder(path.dirname(target));
  try {
    writeFileSync(temporary, contents, { mode: old?.mode });
    // The umask may have narrowed it.
    if (old) chmodSync(temporary, old.mode);
    renameSync(temporary, target);
  } finally {
    rmSync(temporary, { force: true });
  }
}
