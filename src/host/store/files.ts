import { existsSync } from 'node:fs';
import { open, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { reasonOf } from '../../catalog/file-errors.js';
import { makeFolder as makeUnsynced } from '../../connectors/file/folders.js';
import { HostError } from '../api.js';

export const UNFINISHED = '.part';

/** After a crash or a power cut the file has its old contents or the new; once this resolves, the new. */
export async function writeDurably(file: string, parts: readonly Uint8Array[]): Promise<void> {
  const temporary = file + UNFINISHED;
  try {
    await writeFile(temporary, parts, { flush: true, mode: 0o600 });
    await rename(temporary, file);
    await syncFolder(path.dirname(file));
  } catch (error) {
    await rm(temporary, { force: true });
    throw storageError(file, error);
  }
}

export async function makeFolder(folder: string): Promise<void> {
  try {
    const missing: string[] = [];
    for (let each = path.resolve(folder); !existsSync(each) && !missing.includes(each); each = path.dirname(each))
      missing.push(each);
    makeUnsynced(folder);
    for (const made of missing) await syncFolder(path.dirname(made));
  } catch (error) {
    throw storageError(folder, error);
  }
}

/** A new name is on disk only once its folder is. Windows cannot open a folder, and journals names itself. */
export async function syncFolder(folder: string): Promise<void> {
  if (process.platform === 'win32') return;
  const handle = await open(folder, 'r');
  await handle.sync().finally(() => handle.close());
}

export function storageError(file: string, cause: unknown): HostError {
  return new HostError('storage', `Cannot write ${file}: ${reasonOf(cause)}`);
}
