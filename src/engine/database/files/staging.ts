import { existsSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { hasCode } from '../../../catalog/file-errors.js';
import { isInside } from '../../../catalog/paths.js';
import { makeFolder } from '../../../connectors/file/folders.js';
import { TableError } from '../table-error.js';
import { syncFolder, writeDurably } from '../warehouse/durable.js';
import { isAbandoned, ownedName } from '../warehouse/owners.js';

/*
 * An external table is a plain folder, so several files cannot change in one step. A write puts its files in a hidden
 * folder, and counts from the moment that a note there lists the moves and removals. Should it die after that, readers
 * see the folder as the note says, and the next writer finishes the work.
 */

const PREFIX = '_millrace-';
const NOTE = 'commit.json';
const VERSION = 1;

interface Note {
  readonly version: number;
  /** Staged files by the name that each is to have. */
  readonly add: readonly (readonly [name: string, staged: string])[];
  readonly remove: readonly string[];
}

export class Stage {
  private readonly folder: string;
  private readonly added: [name: string, staged: string][] = [];

  constructor(private readonly root: string) {
    this.folder = path.join(root, PREFIX + ownedName());
    makeFolder(this.folder);
  }

  /** Where to write the file that is to have this name. */
  pathFor(name: string): string {
    const staged = String(this.added.length);
    this.added.push([name, staged]);
    return path.join(this.folder, staged);
  }

  commit(remove: readonly string[]): void {
    // A name that the file system refuses must fail before the write counts.
    for (const [name] of this.added) makeFolder(path.dirname(path.join(this.root, name)));
    const note: Note = { version: VERSION, add: this.added, remove };
    writeDurably(path.join(this.folder, 'note'), JSON.stringify(note));
    renameSync(path.join(this.folder, 'note'), path.join(this.folder, NOTE));
    syncFolder(this.folder);
    finish(this.root, this.folder, note);
  }

  /** Removes what was staged, unless it has been committed. */
  close(): void {
    if (!existsSync(path.join(this.folder, NOTE))) rmSync(this.folder, { recursive: true, force: true });
  }
}

/** Finishes or removes what killed writers have left. */
export function tidyStages(root: string): void {
  for (const folder of stagesIn(root)) {
    if (!isAbandoned(folder, path.basename(folder).slice(PREFIX.length))) continue;
    const note = noteIn(root, folder);
    if (note) finish(root, folder, note);
    else rmSync(folder, { recursive: true, force: true });
  }
}

/** The paths of a folder's files by name, as they will be once the writes that count have been finished. */
export function withUnfinished(root: string, names: readonly string[]): Map<string, string> {
  const paths = new Map(names.map((name) => [name, path.join(root, name)]));
  for (const folder of stagesIn(root)) {
    const { add = [], remove = [] } = noteIn(root, folder) ?? {};
    for (const name of remove) paths.delete(name);
    for (const [name, staged] of add) {
      const found = [path.join(folder, staged), path.join(root, name)].find(existsSync);
      if (found) paths.set(name, found);
    }
  }
  return paths;
}

function stagesIn(root: string): string[] {
  const names = existsSync(root) ? readdirSync(root) : [];
  return names.filter((name) => name.startsWith(PREFIX)).map((name) => path.join(root, name));
}

function noteIn(root: string, folder: string): Note | undefined {
  const file = path.join(folder, NOTE);
  try {
    const note: Note = JSON.parse(readFileSync(file, 'utf8'));
    const staysInside = [...note.add.flat(), ...note.remove].every((name) => isInside(root, path.join(root, name)));
    if (note.version === VERSION && staysInside) return note;
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
  }
  throw new TableError(`${file} notes an unfinished write, but is damaged or from a newer Millrace`);
}

function finish(root: string, folder: string, { add, remove }: Note): void {
  for (const [name, staged] of add) {
    if (existsSync(path.join(folder, staged))) renameSync(path.join(folder, staged), path.join(root, name));
  }
  for (const name of remove) rmSync(path.join(root, name), { force: true });
  const parents = new Set([...add.map(([name]) => name), ...remove].map((name) => path.dirname(path.join(root, name))));
  for (const parent of [...parents].filter(existsSync)) {
    if (parent !== root && readdirSync(parent).length === 0) rmdirSync(parent);
    else syncFolder(parent);
  }
  rmSync(folder, { recursive: true, force: true });
}
