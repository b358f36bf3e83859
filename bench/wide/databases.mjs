// Millrace and DuckDB, each on one thread, in the current folder.
import { DuckDBInstance } from '@duckdb/node-api';
import { database } from 'millrace';

export const duck = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();
export const db = await database({ workers: 1, warehouse: 'warehouse' });

export const duckQuery = async (sql) => (await duck.runAndReadAll(sql)).getRowObjects();

/** Gives both a table of these rows, in memory. */
export async function load(name, rows, types) {
  await db.register(name, rows, types);
  const columns = Object.entries(types);
  await duck.run(`CREATE OR REPLACE TABLE ${name} (${columns.map((column) => column.join(' '))})`);
  const appender = await duck.createAppender(name);
  const APPEND = {
    long: (value) => appender.appendBigInt(BigInt(value)),
    int: (value) => appender.appendInteger(value),
    double: (value) => appender.appendDouble(value),
    string: (value) => appender.appendVarchar(value),
    bool: (value) => appender.appendBoolean(value),
  };
  for (const row of rows) {
    for (const [column, type] of columns) {
      if (row[column] === null) appender.appendNull();
      else APPEND[type](row[column]);
    }
    appender.endRow();
  }
  appender.closeSync();
}
