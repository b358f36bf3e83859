import { DuckDBInstance } from '@duckdb/node-api';
import { database } from 'millrace';
import { Decimal } from 'millrace/sdk';

function literal(value) {
  if (value === null) return 'NULL';
  return `'${value instanceof Date ? value.toISOString() : String(value).replaceAll("'", "''")}'`;
}

/** The same tables in Millrace and in DuckDB. Each table is `{ columns: { name: type }, rows }`. */
export async function twins(tables, options) {
  const ours = await database(options);
  const instance = await DuckDBInstance.create(':memory:', { threads: '1' });
  const theirs = await instance.connect();
  for (const [name, { columns, rows }] of Object.entries(tables)) {
    await ours.register(name, rows, columns);
    const names = Object.keys(columns);
    await theirs.run(`CREATE TABLE ${name} (${names.map((column) => `${column} ${columns[column]}`)})`);
    const values = rows.map((row) => `(${names.map((column) => literal(row[column]))})`);
    if (rows.length > 0) await theirs.run(`INSERT INTO ${name} VALUES ${values}`);
  }
  return {
    ours: async (sql) => (await ours.query(sql)).map(Object.values),
    theirs: async (sql) => (await theirs.runAndReadAll(sql)).getRowsJS(),
    theirTexts: async (sql) => (await theirs.runAndReadAll(sql)).getRowsJson(),
    async close() {
      await ours.close();
      theirs.closeSync();
      instance.closeSync();
    },
  };
}

function comparable(value) {
  if (Array.isArray(value)) return value.map(comparable);
  if (typeof value === 'bigint' && !Number.isSafeInteger(Number(value))) return String(value);
  if (typeof value !== 'number' && typeof value !== 'bigint' && !Decimal.isDecimal(value)) return value;
  // Through 13 digits first, so that two values a hair either side of a rounding boundary end on the same side.
  const number = Number(value);
  return Number.isInteger(number) ? number + 0 : Number(Number(number.toPrecision(13)).toFixed(8)) + 0;
}

/** Rows as texts that are equal where the engines agree, apart from the last digits of a double. */
export function spelt(rows, isOrdered) {
  const texts = rows.map((row) => JSON.stringify(comparable(row)));
  return isOrdered ? texts : texts.sort();
}
