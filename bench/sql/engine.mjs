// Loads the tables into one engine, on one thread, and times each query up to an array of objects.
import { createRequire } from 'node:module';
import { fee, QUERIES, tables } from './data.mjs';

const MOST_ROUNDS = 7;
/** A query gets no further round once it has had this many milliseconds. */
const ENOUGH = 2000;

const ENGINES = {
  async millrace(data) {
    const [{ database }, { scalar }] = await Promise.all([import('millrace'), import('millrace/sdk')]);
    const functions = [
      scalar({ name: 'fee', params: { price: 'double', volume: 'int' }, returns: 'double', call: fee }),
    ];
    const db = await database({ functions, workers: 1 });
    for (const [name, { rows, types }] of Object.entries(data)) await db.register(name, rows, types);
    return (sql) => db.query(sql);
  },

  alasql(data) {
    const alasql = createRequire(new URL('peers/', import.meta.url))('alasql');
    alasql.fn.fee = fee;
    for (const [name, { rows }] of Object.entries(data)) {
      alasql(`CREATE TABLE ${name}`);
      alasql.tables[name].data = rows;
    }
    return (sql) => alasql(sql);
  },

  async duckdb(data) {
    const { DOUBLE, DuckDBInstance, DuckDBScalarFunction, INTEGER } = await import('@duckdb/node-api');
    const connection = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();
    const APPEND = { int: 'appendInteger', varchar: 'appendVarchar', double: 'appendDouble' };
    for (const [name, { rows, types }] of Object.entries(data)) {
      const columns = Object.entries(types);
      await connection.run(`CREATE TABLE ${name} (${columns.map((column) => column.join(' '))})`);
      const appender = await connection.createAppender(name);
      for (const row of rows) {
        for (const [column, type] of columns) appender[APPEND[type]](row[column]);
        appender.endRow();
      }
      appender.closeSync();
    }
    function mainFunction(_info, input, output) {
      const [prices, volumes, count] = [input.getColumnVector(0), input.getColumnVector(1), input.rowCount];
      for (let row = 0; row < count; row++) output.setItem(row, fee(prices.getItem(row), volumes.getItem(row)));
      output.flush();
    }
    connection.registerScalarFunction(
      DuckDBScalarFunction.create({ name: 'fee', mainFunction, parameterTypes: [DOUBLE, INTEGER], returnType: DOUBLE }),
    );
    return async (sql) => (await connection.runAndReadAll(sql)).getRowObjects();
  },
};

const { engine, rows, cpu } = JSON.parse(process.argv.at(-1));
const now = () => (cpu ? (process.cpuUsage().user + process.cpuUsage().system) / 1000 : performance.now());
const run = await ENGINES[engine](tables(rows));
const results = {};
for (const [name, { sql }] of Object.entries(QUERIES)) {
  const times = [];
  while (times.length < MOST_ROUNDS && times.reduce((sum, time) => sum + time, 0) < ENOUGH) {
    const start = now();
    const result = await run(sql);
    times.push(now() - start);
    const checksum = result.reduce((sum, { checked }) => sum + Number(checked), 0).toPrecision(9);
    results[name] = { first: times[0], best: Math.min(...times), outcome: `${result.length} rows, ${checksum}` };
  }
}
console.log(JSON.stringify(results));
// DuckDB's scalar function would keep the process alive.
process.exit();
