import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { hasCode, reasonOf } from '../catalog/file-errors.js';
import { isInside, relativePath } from '../catalog/paths.js';
import { replaceFile } from '../catalog/replace-file.js';
import type { FileContents, ProjectListing, SaveRequest } from './api.js';
import { WorkbenchError } from './errors.js';
import { languageOf } from './languages.js';

export const LARGEST_FILE = 4 * 2 ** 20;
const MOST_ENTRIES = 5000;
/** How much of a file is read to tell its language. */
const HEAD = 16_384;
const BYTE_ORDER_MARK = '\ufeff';

/** Dot-files, packages, and the usual names of keys and tokens. */
const PRIVATE_NAME = /^\.|^node_modules$|^tokens?(\.(txt|json|ya?ml))?$|\.(pem|key|p12|pfx|token)$/i;

export interface Survey {
  readonly files: ReadonlyMap<string, fs.Stats>;
  /** Absolute. */
  readonly folders: readonly string[];
  readonly truncated: boolean;
}

/** The files of a project that a client may see. No path and no link leads to any other. */
export class ProjectFiles {
  readonly folder: string;

  /** @param hidden Files and folders to keep out of sight, such as a server's data. */
  constructor(
    folder: string,
    readonly hidden: readonly string[] = [],
  ) {
    this.folder = fs.realpathSync.native(folder);
  }

  /** Where a path from the project really leads. The file need not exist. */
  locate(file: string): string {
    const isPlain = !/[\\\0]|^[a-z]:/i.test(file) && file.split('/').every((name) => name && !PRIVATE_NAME.test(name));
    const real = isPlain ? realLocation(path.join(this.folder, file)) : undefined;
    if (real !== undefined && this.isVisible(real)) return real;
    throw new WorkbenchError(`"${file}" is outside the project, or hidden`, 'not-found');
  }

  list(): ProjectListing {
    const { files, truncated } = this.survey();
    const entries = [...files].map(([file, { size }]) => ({
      path: file,
      language: languageOf(file, () => headOf(path.join(this.folder, file))),
      bytes: size,
    }));
    return { name: path.basename(this.folder), files: entries.sort((a, b) => a.path.localeCompare(b.path)), truncated };
  }

  /** Goes level by level, so that the limit cuts off what lies deepest. Links to folders are not followed. */
  survey(): Survey {
    const files = new Map<string, fs.Stats>();
    const folders = [this.folder];
    const hidden = this.realHidden();
    for (const folder of folders) {
      for (const entry of attempt(() => fs.readdirSync(folder, { withFileTypes: true })) ?? []) {
        if (files.size + folders.length > MOST_ENTRIES) return { files, folders, truncated: true };
        const file = path.join(folder, entry.name);
        const real = entry.isSymbolicLink() ? realLocation(file) : file;
        if (PRIVATE_NAME.test(entry.name) || real === undefined || !this.isVisible(real, hidden)) continue;
        if (entry.isDirectory()) folders.push(file);
        const stats = entry.isDirectory() ? undefined : attempt(() => fs.statSync(real));
        if (stats?.isFile()) files.set(relativePath(this.folder, file), stats);
      }
    }
    return { files, folders, truncated: false };
  }

  read(file: string): FileContents {
    const bytes = this.bytesOf(file);
    if (!bytes) throw new WorkbenchError(`There is no file ${file}`, 'not-found');
    if (!isUtf8(bytes) || bytes.includes(0)) throw new WorkbenchError(`${file} is not UTF-8 text`);
    return contentsOf(file, new TextDecoder().decode(bytes), bytes);
  }

  /** It keeps the file's permissions, byte order mark and line ends, which a browser's editor does not. */
  save({ path: file, text, version }: SaveRequest): FileContents {
    const old = this.bytesOf(file);
    if ((old ? versionOf(old) : null) !== version) {
      const what = version === null ? 'exists already' : old ? 'has changed on disk' : 'has been removed';
      throw new WorkbenchError(`${file} ${what}, so nothing was saved`, 'conflict');
    }
    const bytes = Buffer.from(inStyleOf(old?.toString() ?? '', text));
    if (bytes.length > LARGEST_FILE) throw tooLarge(file);
    this.write(file, bytes);
    return contentsOf(file, text, bytes);
  }

  has(file: string): boolean {
    return fs.existsSync(this.locate(file));
  }

  write(file: string, contents: string | Uint8Array): void {
    const real = this.locate(file);
    try {
      if (fs.existsSync(real)) fs.accessSync(real, fs.constants.W_OK);
      replaceFile(real, contents);
    } catch (error) {
      throw new WorkbenchError(`Cannot write ${file}: ${reasonOf(error)}`);
    }
  }

  private bytesOf(file: string): Buffer | undefined {
    const real = this.locate(file);
    const stats = attempt(() => fs.statSync(real));
    if (!stats) return undefined;
    if (!stats.isFile()) throw new WorkbenchError(`${file} is not a file`);
    if (stats.size > LARGEST_FILE) throw tooLarge(file);
    try {
      return fs.readFileSync(real);
    } catch (error) {
      throw new WorkbenchError(`Cannot read ${file}: ${reasonOf(error)}`);
    }
  }

  private realHidden(): string[] {
    return this.hidden.flatMap((each) => realLocation(path.resolve(each)) ?? []);
  }

  private isVisible(real: string, hidden = this.realHidden()): boolean {
    const names = relativePath(this.folder, real).split('/');
    const isHidden = hidden.some((each) => isInside(this.folder, each) && isInside(each, real));
    return isInside(this.folder, real) && !isHidden && !names.some((name) => PRIVATE_NAME.test(name));
  }
}

/** Follows the links in as much of a path as exists. A link that leads nowhere has no location. */
function realLocation(file: string): string | undefined {
  try {
    return fs.realpathSync.native(file);
  } catch (error) {
    if (!hasCode(error, 'ENOENT') || fs.lstatSync(file, { throwIfNoEntry: false })) return undefined;
    const parent = realLocation(path.dirname(file));
    return parent && path.join(parent, path.basename(file));
  }
}

/** Files come and go while they are listed. */
export function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function headOf(file: string): string {
  const descriptor = attempt(() => fs.openSync(file, 'r'));
  if (descriptor === undefined) return '';
  try {
    const buffer = Buffer.alloc(HEAD);
    return buffer.toString('utf8', 0, fs.readSync(descriptor, buffer));
  } finally {
    fs.closeSync(descriptor);
  }
}

function inStyleOf(old: string, text: string): string {
  const mark = old.startsWith(BYTE_ORDER_MARK) && !text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const hasOnlyCrLf = old.includes('\r\n') && !/(?<!\r)\n/.test(old);
  return mark + (hasOnlyCrLf ? text.replace(/\r?\n/g, '\r\n') : text);
}

function versionOf(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('base64url');
}

function contentsOf(file: string, text: string, bytes: Uint8Array): FileContents {
  return { path: file, language: languageOf(file, () => text), text, version: versionOf(bytes) };
}

function tooLarge(file: string): WorkbenchError {
  return new WorkbenchError(
    `${file} is too large to edit here: the limit is ${LARGEST_FILE / 2 ** 20} MB`,
    'too-large',
  );
}
