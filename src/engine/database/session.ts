import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Catalog } from '../../catalog/catalog.js';
import { ConfinedCatalog, staysInside } from '../../catalog/confinement.js';
import { type ProjectSource, projectSourceOf } from '../../catalog/project.js';
import { type SqlTable, sqlCatalog } from '../../languages/sql/index.js';
import type { Logger } from '../../sdk/index.js';
import { catalogFor } from '../catalog.js';
import { defaultLogger } from '../logger.js';
import type { DatabaseOptions } from './api.js';
import type { FileSet } from './files/file-table.js';
import type { Declared } from './files/survey.js';
import type { Bundles } from './functions.js';
import type { StoredFunction } from './warehouse/state.js';
import { type Transaction, Warehouse } from './warehouse/warehouse.js';

/** Where the commands keep a project's tables. */
export const DEFAULT_WAREHOUSE = 'warehouse';

/** A table from `register`. */
export type Registered = { readonly name: string } & ({ readonly table: SqlTable } | { readonly files: Declared });

/** What statements change outside the warehouse, and their way into it. */
export interface Scope {
  registered: readonly Registered[];
  temporaryFunctions: readonly StoredFunction[];
  /** Statements are planned and checked, but no rows are read and nothing on disk changes. */
  readonly isRehearsal: boolean;
  begin(): Transaction;
}

/** All that the statements of one database share. */
export class Session implements Scope {
  registered: readonly Registered[] = [];
  temporaryFunctions: readonly StoredFunction[] = [];
  readonly isRehearsal = false;
  /** The caller's functions, and those with SQL's own. */
  readonly given: Catalog;
  readonly catalog: Catalog;
  readonly project: ProjectSource | undefined;
  readonly logger: Logger;
  readonly warehouse: Warehouse;
  readonly bundles: Bundles = new Map();
  /** What was found in files, by what was declared of them. It holds while `listing` is the same. */
  readonly surveys = new Map<string, { readonly listing: string; readonly set: FileSet }>();
  /** Whether a statement may name this path. */
  readonly permits: (file: string) => boolean;
  /** Stands in for a warehouse that was not given. */
  private readonly scratch: string | undefined;

  constructor(readonly options: DatabaseOptions) {
    const { confineTo } = options;
    this.given = confineTo === undefined ? catalogFor(options) : new ConfinedCatalog(catalogFor(options), confineTo);
    this.permits = (file) => confineTo === undefined || staysInside(confineTo, file);
    this.catalog = sqlCatalog(this.given);
    this.project = options.catalog && projectSourceOf(options.catalog);
    this.logger = options.logger ?? defaultLogger;
    const folder = options.warehouse ?? path.join(options.tempFolder ?? tmpdir(), `millrace-${randomUUID()}`);
    this.warehouse = new Warehouse(path.resolve(folder));
    this.scratch = options.warehouse === undefined ? this.warehouse.folder : undefined;
  }

  begin(): Transaction {
    return this.warehouse.begin();
  }

  /** Runs before any statement that may write. */
  prepareToWrite(): void {
    if (!this.scratch || !mkdirSync(this.scratch, { recursive: true, mode: 0o700 })) return;
    if (scratches.size === 0) process.once('exit', removeScratches);
    scratches.add(this.scratch);
  }

  /** A scope whose changes are seen by its own statements alone. */
  rehearse(): Scope & { end(): void } {
    const real = this.begin();
    const pretence = {
      state: real.state,
      newFile: (label: string) => label,
      commit(change: Parameters<Transaction['commit']>[0]) {
        this.state = change(this.state);
      },
      end() {},
    };
    const { registered, temporaryFunctions } = this;
    return { registered, temporaryFunctions, isRehearsal: true, begin: () => pretence, end: () => real.end() };
  }

  close(): void {
    this.registered = [];
    this.surveys.clear();
    if (!this.scratch || !scratches.delete(this.scratch)) return;
    rmSync(this.scratch, { recursive: true, force: true });
    if (scratches.size === 0) process.off('exit', removeScratches);
  }
}

/** Those of databases that have not been closed. */
const scratches = new Set<string>();

function removeScratches(): void {
  for (const folder of scratches) rmSync(folder, { recursive: true, force: true });
}
