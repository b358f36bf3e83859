import path from 'node:path';
import { displayPath } from '../../catalog/paths.js';
import type { SqlTable, TableName } from '../../languages/sql/index.js';
import type { FileOptions } from './api.js';
import { type FileSet, fileTable } from './files/file-table.js';
import { type Listing, listFiles } from './files/listing.js';
import { type Declared, survey } from './files/survey.js';
import { fieldsOf } from './schema.js';
import { TableError } from './table-error.js';
import type { Task } from './task.js';
import { named, type StoredTable } from './warehouse/state.js';

const MOST_SURVEYS = 64;

/** Files that have not changed give the same set, and so the same table, by which a kept plan is known to hold. */
const tablesOver = new WeakMap<FileSet, Map<string, SqlTable>>();

export function declareFiles(location: string, { format, options = {}, types }: FileOptions = {}): Declared {
  const properties = Object.fromEntries(Object.entries(options).map(([key, value]) => [key, String(value)]));
  return { location: path.resolve(location), format, using: [], properties, types: types && fieldsOf(types) };
}

/** Finds the tables of one statement. Each is looked up once, so a query that names it twice sees the same files. */
export class Tables {
  private readonly found = new Map<string, Promise<SqlTable | undefined>>();

  constructor(private readonly task: Task) {}

  names(): string[] {
    return [...this.task.scope.registered, ...this.task.transaction.state.tables].map(({ name }) => name);
  }

  find({ text, isPath }: Pick<TableName, 'text' | 'isPath'>): Promise<SqlTable | undefined> {
    const key = `${isPath} ${isPath ? text : text.toLowerCase()}`;
    const table = this.found.get(key) ?? (isPath ? this.atPath(text) : this.named(text));
    this.found.set(key, table);
    return table;
  }

  /** The files of a table in the warehouse, as they are now. */
  async filesOf(table: StoredTable): Promise<FileSet> {
    const { columns, partitionedBy, format, files } = table;
    const { functions, session } = this.task;
    const location = this.locationOf(table);
    if (location !== undefined) {
      const declared = { ...format, format: format.name, location, columns, partitionedBy };
      return this.surveyed(await listFiles(location, session.permits), declared);
    }
    return {
      columns,
      partitionedBy,
      format: functions.format(format),
      files: files.map(({ file, size, partition }) => ({
        path: path.join(session.warehouse.dataFolder, file),
        size,
        partition,
      })),
      estimatedRows: files.reduce((sum, { rows }) => sum + rows, 0),
    };
  }

  locationOf({ location }: StoredTable): string | undefined {
    return location === undefined ? undefined : path.resolve(this.task.session.warehouse.folder, location);
  }

  /** Throws if there are none. */
  async registeredFiles(declared: Declared): Promise<FileSet> {
    const listing = await listFiles(declared.location);
    if (listing.files.length > 0) return this.surveyed(listing, declared);
    const problem = listing.kind === 'missing' ? 'There is no file' : 'There are no files in';
    throw new TableError(`${problem} ${displayPath(declared.location)}`);
  }

  async surveyed(listing: Listing, declared: Declared): Promise<FileSet> {
    const { session, functions, transaction } = this.task;
    const { surveys } = session;
    const key = JSON.stringify(declared);
    const signature = JSON.stringify([listing, transaction.state.resources, transaction.state.functions]);
    const known = surveys.get(key);
    if (known?.listing === signature) return known.set;
    const set = await survey(listing, declared, functions, session.logger);
    if (surveys.size >= MOST_SURVEYS) surveys.clear();
    surveys.set(key, { listing: signature, set });
    return set;
  }

  private async named(name: string): Promise<SqlTable | undefined> {
    const registered = named(this.task.scope.registered, name);
    if (registered && 'table' in registered) return registered.table;
    if (registered) return this.over(registered.name, await this.registeredFiles(registered.files));
    const stored = named(this.task.transaction.state.tables, name);
    return stored && this.over(stored.name, await this.filesOf(stored));
  }

  private async atPath(text: string): Promise<SqlTable | undefined> {
    const declared = declareFiles(text, this.task.session.options.files);
    const listing = await listFiles(declared.location, this.task.session.permits);
    return listing.files.length > 0 ? this.over(text, await this.surveyed(listing, declared)) : undefined;
  }

  private over(name: string, set: FileSet): SqlTable {
    const byName = tablesOver.get(set) ?? new Map<string, SqlTable>();
    const table = byName.get(name) ?? fileTable(name, set, this.task.session.options.workers);
    tablesOver.set(set, byName.set(name, table));
    return table;
  }
}
