import type { AppPlan } from '../plan/app.js';
import { tableOf } from '../plan/search.js';
import type { Rollup } from './aggregation/rollup.js';
import { ExternalTable } from './external/table.js';
import { Table } from './table.js';

/** The rows that all of an app's queries share, on-demand ones included. */
export class Stores {
  private readonly tables = new Map<string, Table>();
  private readonly externals = new Map<string, ExternalTable>();
  /** Filled when the app's module runs. */
  readonly aggregations = new Map<string, Rollup>();

  constructor(private readonly plan: AppPlan) {}

  /** The rows of a table, or those now in a named window. */
  table(name: string): Table {
    const table = this.tables.get(name) ?? new Table(tableOf(this.plan, name));
    this.tables.set(name, table);
    return table;
  }

  /** A table with a `@store`. */
  external(name: string): ExternalTable {
    const table = this.externals.get(name) ?? new ExternalTable(name);
    this.externals.set(name, table);
    return table;
  }
}
