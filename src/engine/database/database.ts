import type { Catalog } from '../../catalog/catalog.js';
import {
  matchName,
  parseScript,
  planQuery,
  type QueryPlan,
  type SqlField,
  type SqlTable,
  sqlCatalog,
} from '../../languages/sql/index.js';
import type { Source } from '../../plan/diagnostic.js';
import { explainRelation } from '../../plan/relational/explain.js';
import { execute } from '../batch/execute.js';
import { catalogFor } from '../compile.js';
import type { Database, DatabaseOptions, QueryOptions, Row, Schema } from './api.js';
import { memoryTable } from './memory-table.js';
import { fieldsOf } from './schema.js';

type Given = QueryOptions | readonly unknown[];

export class OpenDatabase implements Database {
  private readonly catalog: Catalog;
  private readonly tables = new Map<string, SqlTable>();

  constructor(private readonly options: DatabaseOptions) {
    this.catalog = sqlCatalog(catalogFor(options));
  }

  async register(name: string, rows: Iterable<object>, schema?: Schema): Promise<void> {
    this.tables.set(name.toLowerCase(), memoryTable(name, [...rows], schema && fieldsOf(schema)));
  }

  async query(sql: string, options: Given = {}): Promise<Row[]> {
    const rows: Row[] = [];
    for await (const some of this.rows(sql, options)) for (const row of some) rows.push(row);
    return rows;
  }

  async *stream(sql: string, options: Given = {}): AsyncGenerator<Row, void> {
    for await (const some of this.rows(sql, options)) yield* some;
  }

  async columns(sql: string, options: Given = {}): Promise<SqlField[]> {
    return [...this.plan(sql, options).columns];
  }

  async close(): Promise<void> {
    this.tables.clear();
  }

  private async *rows(sql: string, given: Given): AsyncGenerator<Row[]> {
    const { relation, columns, source, explains } = this.plan(sql, given);
    if (explains) return yield [{ plan: explainRelation(relation) }];
    const { catalog: _, ...options } = this.options;
    for await (const batch of execute(relation, { ...options, source, signal: (given as QueryOptions).signal })) {
      yield Array.from({ length: batch.length }, (_, row) =>
        Object.fromEntries(columns.map(({ name }, index) => [name, batch.columns[index]?.[row]])),
      );
    }
  }

  private plan(text: string, given: Given): QueryPlan & { source: Source; explains: boolean } {
    const { file = 'query', parameters = [] } = Array.isArray(given) ? { parameters: given } : (given as QueryOptions);
    const source = { name: file, text };
    const [statement] = parseScript(source);
    const query = statement?.kind === 'explain' ? statement.statement : statement;
    if (query?.kind !== 'query') throw new Error('Only queries can be run');
    const tables = [...this.tables.values()];
    const plan = planQuery(source, query, {
      catalog: this.catalog,
      table: ({ text }) => matchName(text, tables, ({ name }) => name)[0],
      tableNames: tables.map(({ name }) => name),
      parameters,
    });
    return { ...plan, source, explains: query !== statement };
  }
}
