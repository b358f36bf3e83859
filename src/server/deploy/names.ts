import path from 'node:path';
import { guessOrList } from '../../catalog/suggest.js';
import { ApiError } from '../errors.js';

const NAME = /^\w(?:[\w.-]{0,62}\w)?$/;

export function isName(text: string): boolean {
  return NAME.test(text);
}

/** A new name becomes a file's, so it must not be a path, nor the same file as another on a disk that ignores case. */
export function checkName(kind: 'app' | 'bundle', name: string, taken: readonly string[]): void {
  if (!isName(name)) {
    const rule = 'up to 64 ASCII letters, digits and "_", with "-" or "." between them';
    throw new ApiError('invalid', `${JSON.stringify(name.slice(0, 80))} cannot be the ${kind}'s name. Use ${rule}`);
  }
  const twin = taken.find((other) => other !== name && other.toLowerCase() === name.toLowerCase());
  if (twin) throw new ApiError('conflict', `"${name}" differs only in case from the ${kind} "${twin}"`);
}

/** The nearest name to a file's or a folder's. */
function nameFrom(text: string): string {
  return text
    .replace(/[^\w.-]+/g, '-')
    .slice(0, 64)
    .replace(/^\W+|\W+$/g, '');
}

export function notFound(kind: 'app' | 'bundle', name: string, known: readonly string[]): never {
  const hint = guessOrList(name, known, 'There are') ?? 'None has been deployed.';
  throw new ApiError('not-found', `There is no ${kind} ${JSON.stringify(name.slice(0, 80))}. ${hint}`);
}

export function nameOfFile(file: string): string {
  return nameFrom(path.parse(file).name);
}

export function nameOfProject(folder: string): string {
  return nameFrom(path.basename(folder)) || 'functions';
}
