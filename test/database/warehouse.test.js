import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Decimal, scalar } from 'millrace/sdk';
import { expect, test } from 'vitest';
import { inFolder, open, times } from './support.js';

const SALES = `CREATE TABLE sales (n INT COMMENT 'units') COMMENT 'by day' PARTITIONED BY (day STRING, shop INT);
  INSERT INTO sales VALUES (1, 'a', 1), (2, 'b', 1), (3, 'a', 2), (4, NULL, 1), (5, 'a', 1)`;
const numbers = async (db, table) => (await db.values(`SELECT n FROM ${table} ORDER BY n`)).flat();

/** A function that runs `action` when a query is set up: after it has seen the tables, and before it has written. */
const meanwhile = (action) =>
  scalar({
    name: 'meanwhile',
    params: { n: 'int' },
    returns: 'int',
    async setup() {
      await action();
      return (n) => n;
    },
  });

test('tables are listed, described, kept and dropped', async () => {
  const { db, path } = await inFolder();
  await db.query(SALES);
  const later = await open({ warehouse: path('warehouse') });
  expect(await later.values("SHOW TABLES LIKE 'S%'")).toEqual([['sales', 'managed', 'parquet', 5, null, 'by day']]);
  expect(await later.values('DESCRIBE SALES')).toEqual([
    ['n', 'int', false, 'units'],
    ['day', 'string', true, null],
    ['shop', 'int', true, null],
  ]);
  expect((await later.values('SHOW PARTITIONS sales')).flat()).toEqual([
    'day=__HIVE_DEFAULT_PARTITION__/shop=1',
    'day=a/shop=1',
    'day=a/shop=2',
    'day=b/shop=1',
  ]);
  await later.query('CREATE TABLE IF NOT EXISTS sales (x INT); DROP TABLE sales; DROP TABLE IF EXISTS sales');
  await expect(db.query('SELECT * FROM sales')).rejects.toThrow('There is no table "sales"');
  expect(readdirSync(path('warehouse/data'))).toEqual([]);
});

test.each([
  ["INSERT INTO sales PARTITION (day = 'a', shop = 1) VALUES (9)", [1, 2, 3, 4, 5, 9]],
  ["INSERT OVERWRITE sales PARTITION (day = 'a', shop = 1) VALUES (9)", [2, 3, 4, 9]],
  ["INSERT OVERWRITE sales PARTITION (day = 'a', shop = 1) SELECT 9 WHERE false", [2, 3, 4]],
  ["INSERT OVERWRITE sales PARTITION (day = 'a', shop) VALUES (9, 2)", [1, 2, 4, 5, 9]],
  ['INSERT OVERWRITE sales VALUES (9, NULL, 1)', [1, 2, 3, 5, 9]],
  ['INSERT OVERWRITE sales SELECT n * 10, day, shop FROM sales', [10, 20, 30, 40, 50]],
  ["CREATE OR REPLACE TABLE sales STORED AS csv AS SELECT n FROM sales WHERE day = 'a'", [1, 3, 5]],
])('%s', async (statement, expected) => {
  const { db } = await inFolder();
  await db.query(`${SALES}; ${statement}`);
  expect(await numbers(db, 'sales')).toEqual(expected);
});

test.each([
  ['CREATE TABLE Sales (n INT)', 'There is a table "Sales" already'],
  ['CREATE TABLE u', 'needs a column'],
  ['CREATE TABLE u (n INT) PARTITIONED BY (k ARRAY<INT>)', 'cannot be of the type array<int>'],
  ['CREATE TABLE u PARTITIONED BY (k) AS SELECT 1 AS n', 'The query has no column "k"'],
  ['CREATE TABLE u (n INT) STORED AS parket', 'Did you mean "parquet"?'],
  ["CREATE TABLE u (n INT) STORED AS csv TBLPROPERTIES ('quote' = 'x')", 'quote is not an option of csv'],
  ['INSERT INTO sale VALUES (1)', 'Did you mean "sales"?'],
  ["INSERT INTO 'a.csv' VALUES (1)", 'can only be read'],
])('%s is refused', async (statement, message) => {
  const { db } = await inFolder();
  await expect(db.query(`CREATE TABLE sales (n INT); ${statement}`)).rejects.toThrow(message);
});

test('a write that fails leaves the old table, and no file', async () => {
  const { db, path } = await inFolder();
  await db.register(
    'many',
    times(10_000, (n) => ({ n: n < 9999 ? `${n}` : 'x' })),
  );
  await db.query('CREATE TABLE t AS SELECT 1 AS n');
  const files = readdirSync(path('warehouse/data'));
  await expect(db.query('INSERT OVERWRITE t SELECT CAST(n AS INT) FROM many')).rejects.toThrow('"x"');
  expect(await numbers(db, 't')).toEqual([1]);
  expect(readdirSync(path('warehouse/data'))).toEqual(files);
});

test('a writer that is killed leaves the old table, and the next write removes its files', async () => {
  const { db, path, start } = await inFolder({
    'functions/hang.js': `import { scalar } from 'millrace/sdk';
      export const hang = scalar({ name: 'hang', params: { n: 'int' }, returns: 'int', call(n) {
        if (n < 30000) return n;
        console.error('midway');
        for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
      } });`,
    'many.csv': `n\n${times(30_001, String).join('\n')}`,
    'write.sql': "INSERT OVERWRITE t SELECT hang(n) FROM 'many.csv'",
  });
  await db.query('CREATE TABLE t AS SELECT 1 AS n');
  const writer = start('sql write.sql');
  await writer.until('stderr', 'midway');
  await db.query('CREATE TABLE other (n INT)');
  expect(readdirSync(path('warehouse/data'))).toHaveLength(2);
  expect(await numbers(db, 't')).toEqual([1]);
  writer.child.kill('SIGKILL');
  await writer.result;
  expect(await numbers(db, 't')).toEqual([1]);
  await db.query('DROP TABLE other');
  expect(readdirSync(path('warehouse/data'))).toHaveLength(1);
  expect(readdirSync(path('warehouse/leases'))).toEqual([]);
});

test('processes that write at once lose no row', async () => {
  const script = (writer) =>
    `CREATE TABLE IF NOT EXISTS t (n INT);${times(15, (n) => `INSERT INTO t VALUES (${15 * writer + n});`).join('')}`;
  const { db, run } = await inFolder();
  const results = await Promise.all(times(3, (writer) => run('sql', script(writer))));
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect(await numbers(db, 't')).toEqual(times(45, Number));
});

test.each([
  ['INSERT OVERWRITE t SELECT meanwhile(n) FROM t', 'INSERT INTO t VALUES (2)', [1, 2]],
  ['CREATE OR REPLACE TABLE t AS SELECT meanwhile(n) AS n FROM t', 'INSERT INTO t VALUES (2)', [1, 2]],
  ['INSERT INTO t SELECT meanwhile(n) FROM t', 'DROP TABLE t; CREATE TABLE t AS SELECT 2 AS n', [2]],
])('%s gives way to %s', async (slow, quick, expected) => {
  const { db, path } = await inFolder();
  await db.query('CREATE TABLE t AS SELECT 1 AS n');
  const other = await open({ warehouse: path('warehouse'), functions: [meanwhile(() => db.query(quick))] });
  await expect(other.query(slow)).rejects.toThrow('another writer changed it');
  expect(await numbers(db, 't')).toEqual(expected);
});

test('a reader keeps the tables that it began with', async () => {
  const { db, path } = await inFolder();
  await db.query(SALES);
  const reader = await open({
    warehouse: path('warehouse'),
    functions: [meanwhile(() => db.query('DROP TABLE sales'))],
  });
  expect(await reader.values('SELECT sum(meanwhile(n)) FROM sales')).toEqual([[15]]);
});

test('names and partition values never become paths', async () => {
  const { db, list, path } = await inFolder();
  const values = ['../../out', '/abs', '..', '', 'a\0b', 'x'.repeat(500), '__HIVE_DEFAULT_PARTITION__', null];
  await db.register(
    'source',
    values.map((k, n) => ({ n, k })),
  );
  await db.query('CREATE TABLE "../../t" PARTITIONED BY (k) AS SELECT * FROM source');
  expect((await db.values('SELECT k FROM "../../t" ORDER BY n')).flat()).toEqual(values);
  expect(list()).toEqual(['warehouse']);
  expect(readdirSync(path('warehouse')).sort()).toEqual(['catalog', 'data', 'leases']);
});

test('a damaged or newer warehouse is refused, and files of others are never removed', async () => {
  const { db, path, read } = await inFolder({ 'warehouse/data/mine.parquet': 'mine' });
  await db.query('CREATE TABLE t AS SELECT 1 AS n');
  const state = path(
    `warehouse/catalog/${readdirSync(path('warehouse/catalog')).find((name) => /^\d.*json$/.test(name))}`,
  );
  writeFileSync(state, readFileSync(state, 'utf8').replace(/"file":"[^"]*"/, '"file":"../data/mine.parquet"'));
  const later = await open({ warehouse: path('warehouse') });
  await expect(later.query('DROP TABLE t')).rejects.toThrow('is damaged');
  writeFileSync(path('warehouse/catalog/format.json'), '{"format":"millrace-warehouse","version":2}');
  await expect(later.query('SELECT 1')).rejects.toThrow('version 2');
  expect(read('warehouse/data/mine.parquet')).toBe('mine');
});

test('a warehouse of version 1 is read and written', async () => {
  const { db, path } = await inFolder();
  cpSync(fileURLToPath(new URL('version-1', import.meta.url)), path(''), { recursive: true });
  await db.query("INSERT INTO sales VALUES ('oil', 11, NULL, '2026-03-04')");
  expect(
    await db.values('SELECT shout(item), amount, tags, day, code FROM sales LEFT JOIN codes USING (item) ORDER BY day'),
  ).toEqual([
    ['TEA', new Decimal('4.5'), ['green'], new Date('2026-03-02'), '00420'],
    ['OIL', new Decimal('11'), null, new Date('2026-03-04'), null],
    ['JAM', new Decimal('2.25'), [], null, null],
  ]);
});
