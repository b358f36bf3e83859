import { closeSync, fsyncSync, openSync, writeFileSync } from 'node:fs';

/** Makes a new file, and waits until it is on disk. */
export function writeDurably(file: string, contents: string | Uint8Array): void {
  writeFileSync(file, contents, { flag: 'wx', flush: true });
}

/** Waits until a folder's list of names is on disk. Windows has no such call, and needs none. */
export function syncFolder(folder: string): void {
  if (process.platform === 'win32') return;
  const descriptor = openSync(folder, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
