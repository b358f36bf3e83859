import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { hasCode } from '../../../catalog/file-errors.js';
import { makeFolder } from '../../../connectors/file/folders.js';
import { inFile, TableError } from '../table-error.js';
import { syncFolder } from './durable.js';
import { DATA_FILE, History } from './history.js';
import { isAbandoned, ownedName } from './owners.js';
import { EMPTY, filesOf, type State } from './state.js';

/** One statement's use of a warehouse. The files of the state that it began with stay until it ends. */
export interface Transaction {
  /** As it was at the start, or after the last commit. */
  readonly state: State;
  /** The path for a new file, which is removed unless a commit names it. `label` only helps people who look. */
  newFile(label: string, extension: string): string;
  /** `change` gets the newest state, and may be called more than once. */
  commit(change: (state: State) => State): void;
  end(): void;
}

export class Warehouse {
  readonly dataFolder: string;
  readonly leaseFolder: string;
  readonly history: History;

  /** Nothing is made until something is written. */
  constructor(readonly folder: string) {
    this.dataFolder = path.join(folder, 'data');
    this.leaseFolder = path.join(folder, 'leases');
    this.history = new History(folder);
  }

  begin(): Transaction {
    return this.guarded(() => new LeasedTransaction(this));
  }

  guarded<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw error instanceof Error && 'syscall' in error ? inFile(this.folder, error) : error;
    }
  }

  /**
   * Removes the files that no table needs, unless some statement is running. The order matters: whoever made a listed
   * file has ended if there is no lease, and whoever starts after that sees a state that has not changed.
   */
  sweep(): void {
    const files = namesIn(this.dataFolder).filter((name) => DATA_FILE.test(name));
    const revisions = this.history.names('.json');
    const current = this.history.read();
    for (const name of namesIn(this.leaseFolder)) {
      const lease = path.join(this.leaseFolder, name);
      if (!/^\d+\.[\w-]*\.[\da-f-]{36}$/.test(name)) continue;
      if (!isAbandoned(lease, name)) return;
      rmSync(lease, { force: true });
    }
    if (this.history.read().name !== current.name) return;
    const needed = new Set(filesOf(current.state));
    for (const name of files) if (!needed.has(name)) rmSync(path.join(this.dataFolder, name), { force: true });
    for (const name of revisions) if (name !== current.name) this.history.remove(name);
  }
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

class LeasedTransaction implements Transaction {
  state = EMPTY;
  private lease: string | undefined;
  private made: string[] = [];
  private hasWritten = false;

  constructor(private readonly warehouse: Warehouse) {
    if (!warehouse.history.exists()) return;
    warehouse.history.checkVersion();
    try {
      this.takeLease();
    } catch (error) {
      // Someone who may only read can still query.
      if (!hasCode(error, 'EACCES', 'EPERM', 'EROFS', 'ENOSPC')) throw error;
    }
    try {
      this.state = warehouse.history.read().state;
    } catch (error) {
      this.end();
      throw error;
    }
  }

  newFile(label: string, extension: string): string {
    this.warehouse.guarded(() => this.prepare());
    const name = `${label.replace(/\W/g, '_').slice(0, 40) || '_'}-${randomUUID()}${/^\.\w+$/.exec(extension) ?? ''}`;
    const file = path.join(this.warehouse.dataFolder, name);
    this.made.push(file);
    return file;
  }

  commit(change: (state: State) => State): void {
    this.warehouse.guarded(() => {
      this.prepare();
      if (!this.made.every(existsSync))
        throw new TableError('Files were removed from the warehouse while they were written');
      if (this.made.length > 0) syncFolder(this.warehouse.dataFolder);
      // If the commit fails it may still have counted, so from here on only a sweep may remove the files.
      this.made = [];
      this.state = this.warehouse.history.commit(change);
    });
  }

  end(): void {
    const { lease, hasWritten } = this;
    [this.lease, this.hasWritten] = [undefined, false];
    try {
      for (const file of [...this.made.splice(0), ...(lease ? [lease] : [])]) rmSync(file, { force: true });
      if (hasWritten) this.warehouse.sweep();
    } catch {
      // The statement's outcome stands, and the next sweep tries again.
    }
  }

  private prepare(): void {
    if (this.hasWritten) return;
    const { history, dataFolder } = this.warehouse;
    if (!history.exists()) history.create();
    history.checkVersion();
    makeFolder(dataFolder);
    if (!this.lease) this.takeLease();
    this.hasWritten = true;
  }

  private takeLease(): void {
    const lease = path.join(this.warehouse.leaseFolder, ownedName());
    makeFolder(this.warehouse.leaseFolder);
    writeFileSync(lease, '');
    this.lease = lease;
  }
}
