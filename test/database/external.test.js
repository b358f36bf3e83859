import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { extractor, lineReader, outputer, storageHandler } from 'millrace/sdk';
import { expect, test } from 'vitest';
import { inFolder } from './support.js';

const pipes = storageHandler({
  name: 'pipes',
  extractor: extractor({
    name: 'pipes',
    options: { 'comment?': 'string' },
    open: (ctx) =>
      lineReader(ctx, (line) =>
        line.startsWith(ctx.options.comment)
          ? undefined
          : line.split('|').map((cell) => (/^\d+$/.test(cell) ? Number(cell) : cell)),
      ),
  }),
  outputer: outputer({
    name: 'pipes',
    extensions: ['.pipes'],
    options: { 'footer?': 'string' },
    open: (ctx) => ({
      write: (row) => ctx.write(`${Object.values(row).join('|')}\n`),
      end: () => ctx.write(ctx.options.footer ?? ''),
    }),
  }),
});

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => name.replace(/part-[\w-]+/, 'part'))
    .sort();

test('a storage handler reads and writes a table, whose files outlast it', async () => {
  const { db, at, path, read } = await inFolder({ 'd/k=a/old.pipes': '# note\nx|1\n' }, { functions: [pipes] });
  await db.query(`CREATE EXTERNAL TABLE t (s STRING, n INT) PARTITIONED BY (k STRING) STORED BY 'pipes'
    WITH SERDEPROPERTIES ('comment' = '#', 'footer' = '# end') LOCATION ${at('d')};
    INSERT INTO t VALUES ('y', 2, 'a'), ('z', 3, '../..')`);
  expect(await db.values('SELECT * FROM t ORDER BY n')).toEqual([
    ['x', 1, 'a'],
    ['y', 2, 'a'],
    ['z', 3, '../..'],
  ]);
  await db.query("INSERT OVERWRITE t PARTITION (k = 'a') SELECT s, n + 10 FROM t WHERE k = 'a'; DROP TABLE t");
  expect(filesIn(path('d'))).toEqual(['k=%2E.%2F.%2E', 'k=%2E.%2F.%2E/part.pipes', 'k=a', 'k=a/part.pipes']);
  expect(read(`d/k=a/${readdirSync(path('d/k=a'))[0]}`)).toBe('x|11\ny|12\n# end');
});

test.each([
  ['x|1\ny|z\n', 't.pipes:2: n: expected int, got "z"'],
  ['x\n', 't.pipes:1: pipes must emit an array of 2 values'],
])("an extractor's values are checked: %j", async (content, message) => {
  const { db, at } = await inFolder({ 't.pipes': content }, { functions: [pipes] });
  await db.query(`CREATE EXTERNAL TABLE t (s STRING, n INT) STORED BY 'pipes' LOCATION ${at('t.pipes')}`);
  await expect(db.query('SELECT * FROM t')).rejects.toThrow(message);
});

test('rows are added in the dialect of the files that are there', async () => {
  const { db, at } = await inFolder({ 'd/a.csv': 's;x\na;1,5\n' });
  await db.query(`CREATE EXTERNAL TABLE t LOCATION ${at('d')}; INSERT INTO t VALUES ('b', 1.234);
    CREATE TABLE u STORED AS csv TBLPROPERTIES ('delimiter' = ';') AS SELECT * FROM t ORDER BY x`);
  expect(await db.values('SELECT * FROM u')).toEqual([
    ['b', 1.234],
    ['a', 1.5],
  ]);
});

test('one file is made, and overwritten from itself', async () => {
  const { db, at, read, list } = await inFolder();
  await db.query(
    `CREATE EXTERNAL TABLE t LOCATION ${at('t.csv.gz')} AS VALUES (1), (2); INSERT OVERWRITE t SELECT * FROM t LIMIT 1`,
  );
  expect(String(gunzipSync(read('t.csv.gz', null)))).toMatch(/^\w+\n1\n$/);
  await expect(db.query('INSERT INTO t VALUES (3)')).rejects.toThrow('can only be overwritten');
  expect(list()).toEqual(['t.csv.gz', 'warehouse']);
});

test.each([
  ["CREATE EXTERNAL TABLE t (n INT) STORED AS csv LOCATION '@/d'; INSERT OVERWRITE t VALUES (2)", 'that would delete'],
  ["CREATE EXTERNAL TABLE t (n INT) LOCATION '@/d/*.csv'; INSERT OVERWRITE t VALUES (2)", 'its location is a glob'],
  [
    "CREATE EXTERNAL TABLE t (n INT) STORED AS csv LOCATION '@'; INSERT OVERWRITE t VALUES (2)",
    'overlaps the warehouse',
  ],
  ["CREATE EXTERNAL TABLE t LOCATION '@/d/a.csv'; INSERT OVERWRITE t VALUES ('x')", '"x"'],
  ["CREATE EXTERNAL TABLE t LOCATION '@/d/a.csv' AS SELECT 2 AS n", 'There are files at this location already'],
  ["CREATE EXTERNAL TABLE t (n INT) LOCATION 'oss://bucket/d'", 'a path on this machine'],
  ['CREATE EXTERNAL TABLE t (n INT)', 'needs LOCATION'],
])('%s changes no file', async (script, message) => {
  const { db, path, read } = await inFolder({ 'd/a.csv': 'n\n1\n', 'd/thesis.doc': 'n\n' });
  await expect(db.query(script.replace('@', path('')))).rejects.toThrow(message);
  expect(filesIn(path('d'))).toEqual(['a.csv', 'thesis.doc']);
  expect(read('d/a.csv')).toBe('n\n1\n');
});

test.each([1, 3])('a writer killed at its rename number %i leaves all old rows or all new ones', async (fatal) => {
  const { db, at, path } = await inFolder({ 'd/k=1/a.csv': 'n\n1\n', 'd/k=2/a.csv': 'n\n2\n' });
  await db.query(`CREATE EXTERNAL TABLE t LOCATION ${at('d')}`);
  const program = `import fs from 'node:fs';
    import { syncBuiltinESMExports } from 'node:module';
    const { renameSync } = fs;
    let count = 0;
    fs.renameSync = (...args) => (++count === ${fatal} ? process.kill(process.pid, 'SIGKILL') : renameSync(...args));
    syncBuiltinESMExports();
    const db = await (await import('millrace')).database({ warehouse: process.argv[1] });
    await db.query('INSERT OVERWRITE t SELECT n * 10, k FROM t');`;
  expect(spawnSync(process.execPath, ['--input-type=module', '-e', program, path('warehouse')]).signal).toBe('SIGKILL');
  const expected = fatal === 1 ? [[1], [2]] : [[10], [20]];
  expect(await db.values('SELECT n FROM t')).toEqual(expected);
  await db.query('INSERT INTO t VALUES (0, 3)');
  expect(await db.values('SELECT n FROM t WHERE k < 3')).toEqual(expected);
  expect(readdirSync(path('d')).sort()).toEqual(['k=1', 'k=2', 'k=3']);
});

test("a user's format may have an index, by which parts are skipped", async () => {
  const read = [];
  const bytes = extractor({
    name: 'bytes',
    extensions: ['.u8'],
    index: (file) => ({
      fields: [{ name: 'n', type: 'int' }],
      parts: [0, 2].map((start) => ({
        rows: 2,
        range: () => [...file.read(start, start + 2)],
        column: () => read.push(start) && file.read(start, start + 2),
      })),
    }),
  });
  const { db, at } = await inFolder({ 't.u8': Uint8Array.of(1, 2, 3, 4) }, { functions: [bytes] });
  expect(await db.values(`SELECT n FROM ${at('t.u8')} WHERE n > 3`)).toEqual([[4]]);
  expect(read).toEqual([2]);
});
