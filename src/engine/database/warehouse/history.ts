import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { hasCode } from '../../../catalog/file-errors.js';
import { displayPath } from '../../../catalog/paths.js';
import { makeFolder } from '../../../connectors/file/folders.js';
import { messageOf } from '../../../sdk/index.js';
import { TableError } from '../table-error.js';
import { syncFolder, writeDurably } from './durable.js';
import { EMPTY, filesOf, type State } from './state.js';

/*
 * catalog/ holds the state as REVISION.json, and one empty file, REVISION.head, that says which is current. A commit
 * writes a new state and renames the head. Only one writer can rename a given name, and no name comes back, so there
 * is no lock for a killed process to leave behind.
 */

const FORMAT = 'millrace-warehouse';
const VERSION = 1;
const FORMAT_FILE = 'format.json';
/** A reader can miss the head while it is being renamed, but not so many times in a row. */
const ATTEMPTS = 200;

/** What a data file or a resource's file is called. Nothing that is named otherwise is ever read or removed. */
export const DATA_FILE = /^\w+-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}(?:\.\w+)?$/;
const REVISION = /^(\d+)-[\da-f-]{36}(?=\.(?:head|json)$)/;

export interface Revision {
  readonly name: string;
  readonly state: State;
}

export class History {
  private readonly folder: string;
  private latest: Revision | undefined;

  constructor(private readonly root: string) {
    this.folder = path.join(root, 'catalog');
  }

  exists(): boolean {
    return existsSync(path.join(this.folder, FORMAT_FILE));
  }

  /** Does nothing if another process has been quicker. */
  create(): void {
    if (statSync(this.root, { throwIfNoEntry: false })?.isFile())
      throw this.fault('is a file, and a warehouse is a folder');
    makeFolder(this.root);
    const outer = mkdtempSync(path.join(this.root, '.new-'));
    const draft = path.join(outer, 'catalog');
    const name = `0-${randomUUID()}`;
    try {
      mkdirSync(draft);
      writeDurably(path.join(draft, FORMAT_FILE), spell({ format: FORMAT, version: VERSION }));
      writeDurably(path.join(draft, `${name}.json`), spell(EMPTY));
      writeDurably(path.join(draft, `${name}.head`), '');
      syncFolder(draft);
      renameSync(draft, this.folder);
      syncFolder(this.root);
    } catch (error) {
      if (this.exists()) return;
      throw existsSync(this.folder) ? this.fault('has a folder "catalog" that is not a warehouse\'s') : error;
    } finally {
      rmSync(outer, { recursive: true, force: true });
    }
  }

  checkVersion(): void {
    const { format, version } = this.parse(FORMAT_FILE) as { format?: unknown; version?: unknown };
    if (format !== FORMAT) throw this.fault('is not a Millrace warehouse');
    if (version !== VERSION)
      throw this.fault(
        `is a warehouse of version ${version}, and this Millrace reads version ${VERSION}. Upgrade Millrace`,
      );
  }

  read(): Revision {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const [name, other] = this.names('.head');
      if (name === undefined || other !== undefined) continue;
      try {
        if (this.latest?.name !== name) this.latest = { name, state: this.stateIn(`${name}.json`) };
        return this.latest;
      } catch (error) {
        if (!hasCode(error, 'ENOENT')) throw error;
      }
    }
    throw this.fault('is damaged: its catalog must have one .head file, and a .json file of the same name');
  }

  /** `change` is asked again whenever another writer has got in first. What it throws ends the commit. */
  commit(change: (state: State) => State): State {
    for (;;) {
      const old = this.read();
      const state = change(old.state);
      const name = `${Number.parseInt(old.name, 10) + 1}-${randomUUID()}`;
      writeDurably(path.join(this.folder, `${name}.json`), spell(state));
      syncFolder(this.folder);
      try {
        renameSync(path.join(this.folder, `${old.name}.head`), path.join(this.folder, `${name}.head`));
      } catch (error) {
        this.remove(name);
        if (hasCode(error, 'ENOENT')) continue;
        throw error;
      }
      syncFolder(this.folder);
      this.remove(old.name);
      return state;
    }
  }

  /** The revisions that have a file with this ending. */
  names(ending: '.head' | '.json'): string[] {
    return readdirSync(this.folder).flatMap((file) => (file.endsWith(ending) && REVISION.exec(file)?.[0]) || []);
  }

  remove(name: string): void {
    rmSync(path.join(this.folder, `${name}.json`), { force: true });
  }

  private stateIn(file: string): State {
    const state = this.parse(file) as State;
    const hasLists = [state.tables, state.functions, state.resources].every(Array.isArray);
    if (hasLists && state.tables.every(({ files }) => files) && filesOf(state).every((name) => DATA_FILE.test(name)))
      return state;
    throw this.fault(`is damaged: catalog/${file} is not as Millrace writes it`);
  }

  private parse(file: string): object {
    const text = readFileSync(path.join(this.folder, file), 'utf8');
    try {
      return Object(JSON.parse(text));
    } catch (error) {
      throw this.fault(`is damaged: catalog/${file}: ${messageOf(error)}`);
    }
  }

  private fault(problem: string): TableError {
    return new TableError(`${displayPath(this.root) || '.'} ${problem}`);
  }
}

function spell(value: object): string {
  return `${JSON.stringify(value)}\n`;
}
