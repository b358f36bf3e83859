// Times reading and writing tables on one thread, beside DuckDB on one thread, in CPU seconds.
//
//   node bench/tables.mjs [ROWS]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { database } from 'millrace';

const rows = Number(process.argv[2] ?? 1_000_000);
const folder = mkdtempSync(join(tmpdir(), 'millrace-bench-'));
const at = (name) => `'${join(folder, name)}'`;
const duck = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();
const db = await database({ workers: 1, warehouse: join(folder, 'warehouse') });

async function seconds(work) {
  let best = Number.POSITIVE_INFINITY;
  for (let round = 0; round < 2; round++) {
    const start = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(start);
    best = Math.min(best, (user + system) / 1e6);
  }
  return Number(best.toFixed(3));
}

try {
  await duck.run(`CREATE TABLE t AS SELECT i AS id, 'S' || hash(i) % 1000 AS symbol, (hash(i + 1) % 100000) / 100 AS price,
    (hash(i + 2) % 500)::BIGINT AS volume, TIMESTAMP '2026-01-01' + to_seconds(i) AS time FROM range(${rows}) r(i)`);
  const results = {};
  const both = async (name, ours, theirs = ours) => {
    results[name] = {
      millrace: await seconds(() => db.query(ours)),
      duckdb: await seconds(() => duck.runAndReadAll(theirs)),
    };
  };
  for (const format of ['csv', 'jsonl', 'parquet']) {
    const file = at(`t.${format}`);
    await duck.run(`COPY t TO ${file}`);
    await both(`${format}: two columns`, `SELECT symbol, sum(price) FROM ${file} GROUP BY symbol`);
    await both(
      `${format}: all columns`,
      `SELECT max(id), max(symbol), sum(price), sum(volume), max(time) FROM ${file}`,
    );
  }
  await both('parquet: one row group', `SELECT sum(price) FROM ${at('t.parquet')} WHERE id < 1000`);
  for (const format of ['csv', 'parquet']) {
    const query = `SELECT * FROM ${at('t.parquet')}`;
    await both(
      `copy to ${format}`,
      `CREATE OR REPLACE TABLE u STORED AS ${format} AS ${query}`,
      `COPY (${query}) TO ${at(`u.${format}`)}`,
    );
  }
  console.log(`${rows} rows`);
  console.table(results);
} finally {
  await db.close();
  rmSync(folder, { recursive: true });
}
