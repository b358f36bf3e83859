import { isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { DefinitionError } from '../sdk/index.js';
import { hasCode, reasonOf } from './file-errors.js';
import { displayPath, relativePath } from './paths.js';

export const SOURCE_EXTENSION = /\.m?[jt]s$/;
const NOT_FUNCTIONS = /^[._]|^(node_modules|tests?)$|\.(d|test|spec)\.m?[jt]s$/;

/** The function files in `functions/` and in the extra files and folders, relative to the project, in a fixed order. */
export function findSources(folder: string, extras: readonly string[]): string[] {
  const own = sourcesUnder(path.join(folder, 'functions')).map((file) => relativePath(folder, file));
  return [...new Set([...own, ...namedSources(folder, extras)])];
}

/** As `findSources`, for the extra files and folders alone. */
export function namedSources(folder: string, extras: readonly string[]): string[] {
  return extras.flatMap(extraSources).map((file) => relativePath(folder, file));
}

function extraSources(extra: string): string[] {
  const file = path.resolve(extra);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new DefinitionError(`Cannot load functions from ${displayPath(file)}: no such file or folder`);
  if (stats.isDirectory()) return sourcesUnder(file);
  if (SOURCE_EXTENSION.test(file)) return [file];
  const reason = file.endsWith('.millrace') ? 'a bundle goes in plugins/' : 'it is no .ts, .js, .mts or .mjs file';
  throw new DefinitionError(`Cannot load functions from ${displayPath(file)}: ${reason}`);
}

function sourcesUnder(folder: string): string[] {
  return filesUnder(folder, NOT_FUNCTIONS).filter((file) => SOURCE_EXTENSION.test(file));
}

/** Whether a path from the project is one that `findSources` would give. */
export function isSource(file: string): boolean {
  const [folder, ...rest] = file.split('/');
  return folder === 'functions' && SOURCE_EXTENSION.test(file) && !rest.some((name) => NOT_FUNCTIONS.test(name));
}

/** All files at any depth, sorted, less the files and folders whose names match. None if there is no such folder. */
export function filesUnder(folder: string, skipped: RegExp): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder)
    .filter((name) => !skipped.test(name))
    .sort()
    .map((name) => path.join(folder, name))
    .flatMap((file) => (statSync(file, { throwIfNoEntry: false })?.isFile() ? file : filesUnder(file, skipped)));
}

/** One spelling for all the ways to name a module: `./functions/net/dns.ts` is `net/dns`. */
export function moduleName(file: string): string {
  return file.replace(/^(\.\/)?(functions\/)?/, '').replace(SOURCE_EXTENSION, '');
}

/** What queries call a plain export: `dns:isPrivate` in `functions/dns.ts`, and `dns` for its default export. */
export function plainName(file: string, exportName: string): string {
  const base = moduleName(file).replace(/(^|\/)index$/, '');
  const namespace = path.posix.basename(base).replace(/\W/g, '_');
  if (exportName === 'default') return namespace;
  return namespace ? `${namespace}:${exportName}` : exportName;
}

/** Reads UTF-8, less the mark that Windows editors put first. A lone carriage return ends a line too. */
export function readText(file: string): string {
  const bytes = readBytes(file);
  if (!isUtf8(bytes) || bytes.includes(0))
    throw new DefinitionError(
      `${displayPath(path.resolve(file))} is not UTF-8 text. Save it as UTF-8. --encoding is only for data.`,
    );
  return new TextDecoder().decode(bytes).replace(/\r(?!\n)/g, '\n');
}

function readBytes(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'EPERM')) throw error;
    throw new DefinitionError(`${displayPath(path.resolve(file))} cannot be read: ${reasonOf(error)}`);
  }
}
