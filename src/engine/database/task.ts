import { type PlanOptions, type Query, type SqlField, type SqlTable, tablesIn } from '../../languages/sql/index.js';
import type { Source } from '../../plan/diagnostic.js';
import type { Relation } from '../../plan/relational/relation.js';
import type { Batch } from '../../plan/relational/table-source.js';
import { keyOf } from '../../sdk/index.js';
import { execute } from '../batch/execute.js';
import { prepareCalls } from '../batch/prepare.js';
import type { Row } from './api.js';
import { parsePartition } from './files/partitions.js';
import { Functions } from './functions.js';
import type { TableResource } from './resources.js';
import { rowMaker } from './rows.js';
import type { Scope, Session } from './session.js';
import { TableError } from './table-error.js';
import { Tables } from './tables.js';
import { named } from './warehouse/state.js';
import type { Transaction } from './warehouse/warehouse.js';

/** What a statement gives. One that gives no rows has no columns. */
export interface Result {
  readonly columns: readonly SqlField[];
  readonly batches: Iterable<Batch> | AsyncIterable<Batch>;
  /** What was done, for a person to read. */
  readonly message?: string;
  /** How the statement will run: the result of EXPLAIN, and what a rehearsal adds. */
  readonly plan?: () => string;
}

export function done(message: string): Result {
  return { columns: [], batches: [], message };
}

export interface Request {
  readonly source: Source;
  readonly parameters: readonly unknown[];
  readonly signal: AbortSignal;
}

/** One statement at work, with its view of the tables and functions. */
export class Task {
  readonly transaction: Transaction;
  readonly functions: Functions;
  readonly tables = new Tables(this);

  constructor(
    readonly session: Session,
    readonly scope: Scope,
    readonly request: Request,
  ) {
    this.transaction = scope.begin();
    const { functions, resources } = this.transaction.state;
    const stored = functions.filter(({ name }) => !named(scope.temporaryFunctions, name));
    const registry = {
      folder: session.warehouse.dataFolder,
      project: session.project,
      functions: [...scope.temporaryFunctions, ...stored],
      resources,
    };
    this.functions = new Functions(session.catalog, registry, session.bundles, (resource) => this.rowsOf(resource));
  }

  /** Opens the tables of a query, which the planner cannot wait for. */
  async planOptions(query: Query): Promise<PlanOptions> {
    const opened = new Map<object, SqlTable | undefined>();
    for (const name of tablesIn(query)) opened.set(name, await this.tables.find(name));
    return {
      catalog: this.functions.catalog,
      table: (name) => opened.get(name),
      tableNames: this.tables.names(),
      parameters: this.request.parameters,
    };
  }

  /** In a rehearsal it only sets the functions up. */
  async *execute(relation: Relation): AsyncGenerator<Batch> {
    const { source, signal } = this.request;
    const { logger, options } = this.session;
    const { memory, tempFolder, workers } = options;
    const catalog = this.functions.catalogRecipe;
    if (this.scope.isRehearsal) await prepareCalls(relation, source, logger);
    else yield* execute(relation, { source, signal, logger, memory, tempFolder, workers, catalog });
  }

  private async rowsOf({ name, table: tableName, partition }: TableResource): Promise<Row[]> {
    const table = await this.tables.find({ text: tableName, isPath: false });
    if (!table) throw new TableError(`The table ${tableName} of the resource ${name} is gone`);
    const wanted = partition.map(([column, text]) => {
      const field = named(table.fields, column);
      if (!field) throw new TableError(`The table ${tableName} of the resource ${name} has lost its column ${column}`);
      return { at: table.fields.indexOf(field), key: keyOf(parsePartition([field], [text])[0]) };
    });
    const makeRow = rowMaker(table.fields);
    const rows: Row[] = [];
    const mayMatch = (known: ReadonlyMap<number, unknown>): boolean =>
      wanted.every(({ at, key }) => !known.has(at) || keyOf(known.get(at)) === key);
    for (const split of await table.splits({ columns: [...table.fields.keys()], bounds: [], mayMatch })) {
      for await (const { length, columns } of split.read()) {
        for (let row = 0; row < length; row++)
          if (wanted.every(({ at, key }) => keyOf(columns[at]?.[row]) === key)) rows.push(makeRow(columns, row));
      }
    }
    return rows;
  }
}
