import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { displayPath, relativePath } from '../../../catalog/paths.js';
import { inFile, TableError } from '../table-error.js';
import { type FileVersion, versionOf } from './bytes.js';
import { withUnfinished } from './staging.js';

export interface ListedFile extends FileVersion {
  /** Its path from the table's folder, with forward slashes. */
  readonly name: string;
}

export interface Listing {
  readonly kind: 'file' | 'folder' | 'glob' | 'missing';
  /** In order of name. */
  readonly files: readonly ListedFile[];
}

/** Other programs keep markers and unfinished work under such names. */
const HIDDEN = /^\.|^_[^=]*$/;
const WILDCARD = /[*?[{]/;

export const OUTSIDE = 'it leads outside the folder for tables';

type Permit = (file: string) => boolean;

/** The files of an absolute path, which may be a folder or a glob. With `permits`, all must be permitted. */
export async function listFiles(location: string, permits?: Permit): Promise<Listing> {
  const check = (file: string): void => {
    if (permits && !permits(file)) throw new TableError(`Cannot use ${displayPath(location)}: ${OUTSIDE}`);
  };
  check(location);
  // Braces can hide a `..` or a root from `path.resolve`.
  if (/[{,](\.\.|\/)|\.\.[,}]/.test(location)) check(path.parse(location).root);
  const listing = await find(location, check);
  for (const file of listing.files) check(file.path);
  return listing;
}

async function find(location: string, check: (file: string) => void): Promise<Listing> {
  try {
    const stats = statSync(location, { throwIfNoEntry: false });
    if (stats?.isFile()) return { kind: 'file', files: [{ ...versionOf(location), name: path.basename(location) }] };
    if (stats?.isDirectory())
      return { kind: 'folder', files: listed(withUnfinished(location, walk(location, '', check))) };
    if (stats) throw new TableError(`${displayPath(location)} is neither a file nor a folder`);
    const [folder, pattern] = splitGlob(location);
    if (!WILDCARD.test(pattern)) return { kind: 'missing', files: [] };
    const { glob } = await import('tinyglobby');
    const names = await glob(pattern.replace(/[()]/g, '\\$&'), { cwd: folder, expandDirectories: false });
    const shown = names.filter((name) => !name.split('/').some((part) => HIDDEN.test(part) && !pattern.includes(part)));
    return { kind: 'glob', files: listed(new Map(shown.map((name) => [name, path.join(folder, name)]))) };
  } catch (error) {
    throw inFile(location, error);
  }
}

function listed(paths: ReadonlyMap<string, string>): ListedFile[] {
  return [...paths].sort(([a], [b]) => (a < b ? -1 : 1)).map(([name, file]) => ({ ...versionOf(file), name }));
}

/** The folder that exists, whatever characters its name has, and the pattern under it. */
function splitGlob(location: string): [folder: string, pattern: string] {
  let folder = location;
  while (!statSync(folder, { throwIfNoEntry: false }) && path.dirname(folder) !== folder) folder = path.dirname(folder);
  return [folder, relativePath(folder, location)];
}

function walk(root: string, prefix: string, check: (file: string) => void): string[] {
  return readdirSync(path.join(root, prefix), { withFileTypes: true }).flatMap((entry) => {
    const name = prefix + entry.name;
    if (HIDDEN.test(entry.name)) return [];
    if (entry.isSymbolicLink()) check(path.join(root, name));
    const target = entry.isSymbolicLink() ? statSync(path.join(root, name)) : entry;
    return target.isDirectory() ? walk(root, `${name}/`, check) : target.isFile() ? [name] : [];
  });
}
