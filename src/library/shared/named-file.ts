import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { ArgumentError } from '../../sdk/index.js';

/** The file that an argument names. A relative path starts at the current folder. */
export function namedFile(parameter: string, path: string): Buffer {
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) return readFileSync(path);
  throw new ArgumentError(parameter, `names no file: there is none at ${resolve(path)}`);
}

export function namedText(parameter: string, path: string): string {
  const bytes = namedFile(parameter, path);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new ArgumentError(parameter, `"${path}" is not UTF-8 text. Save it as UTF-8`);
  }
}
