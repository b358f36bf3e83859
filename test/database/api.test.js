import { execFileSync } from 'node:child_process';
import { CompileError, database, QueryError } from 'millrace';
import { Decimal, scalar, table } from 'millrace/sdk';
import { expect, test } from 'vitest';
import { inFolder, open, times } from './support.js';

test('types are inferred from rows, and the rows come back as they were', async () => {
  const db = await open();
  const rows = [
    { n: 1, x: 1, big: 2n ** 60n, at: new Date(5), tags: ['a'], place: { lat: 1.5 }, mixed: 1, none: null },
    { n: null, x: 0.5, big: 2, at: null, tags: [], place: null, mixed: '1', none: null },
  ];
  await db.register('t', rows);
  expect(await db.types('t')).toEqual([
    'n long',
    'x double',
    'big long',
    'at timestamp',
    'tags array<string>',
    'place struct<lat:double>',
    'mixed object',
    'none string',
  ]);
  expect(await db.query('SELECT * FROM T')).toEqual(rows);
});

test('a schema rounds decimals, and a row that does not fit it is named', async () => {
  const db = await open();
  await db.register('t', [{ v: new Decimal('1.005') }, {}], { v: 'decimal(4,2)', constructor: 'int' });
  expect(await db.values('SELECT * FROM t')).toEqual([
    [new Decimal('1.01'), null],
    [null, null],
  ]);
  await expect(db.register('t', [{ v: 1 }, { v: 100 }], { v: 'decimal(4,2)' })).rejects.toThrow(
    'Row 2 of t: v: 100 does not fit decimal(4,2)',
  );
  await expect(db.register('t', [{}])).rejects.toThrow('have no columns');
  await expect(db.register('t', 7)).rejects.toThrow(TypeError);
});

test('any name makes a plain property', async () => {
  const [row] = await (await open()).query('SELECT 1 AS "__proto__", 2 AS "a\'});"');
  expect(Object.entries(row)).toEqual([
    ['__proto__', 1],
    ["a'});", 2],
  ]);
});

test('a script gives its last rows, and `columns` runs none of it', async () => {
  const { db, list } = await inFolder();
  const script = 'CREATE TABLE t (n INT); INSERT INTO t VALUES (1), (2); SELECT n FROM t WHERE n > ?';
  expect(await db.columns(script, [1])).toMatchObject([{ name: 'n', type: 'int' }]);
  expect(list()).toEqual([]);
  expect(await db.query(script, [1])).toEqual([{ n: 2 }]);
  await expect(db.query('SELECT m FROM t')).rejects.toThrow(CompileError);
  await expect(db.query("SELECT CAST('x' || n AS INT) FROM t")).rejects.toThrow(QueryError);
});

async function counting() {
  const seen = { calls: 0, released: 0 };
  const copy = table({
    name: 'copy',
    params: { n: 'long' },
    columns: { n: 'long' },
    init: () => ({}),
    release: () => seen.released++,
    process(ctx, n) {
      seen.calls++;
      ctx.emit(n);
    },
  });
  const db = await open({ functions: [copy] });
  await db.register(
    't',
    times(50_000, (n) => ({ n })),
  );
  return { db, seen };
}

test('a stream works only as far as it is read, and leaving it releases its state', async () => {
  const { db, seen } = await counting();
  for await (const row of db.stream('SELECT copy(n) FROM t')) if (row.n === 10) break;
  expect(seen.calls).toBeLessThan(10_000);
  expect(seen.released).toBe(1);
});

test('closing ends a paused stream, which then fails', async () => {
  const { db, seen } = await counting();
  const rows = db.stream('SELECT copy(n) FROM t');
  await rows.next();
  await db.close();
  expect(seen.released).toBe(1);
  await expect(rows.next()).rejects.toThrow('The database is closed');
  await expect(db.query('SELECT 1')).rejects.toThrow('The database is closed');
});

test('a signal cancels a write, which leaves no table', async () => {
  const controller = new AbortController();
  const stop = scalar({
    name: 'stop',
    params: { n: 'long' },
    returns: 'int',
    call: () => controller.abort(new Error('enough')) ?? 1,
  });
  const db = await open({ functions: [stop] });
  await db.register(
    't',
    times(20_000, (n) => ({ n })),
  );
  await expect(db.query('CREATE TABLE u AS SELECT stop(n) AS s FROM t', { signal: controller.signal })).rejects.toThrow(
    'enough',
  );
  expect(await db.values("SHOW TABLES LIKE 'u'")).toEqual([]);
});

test('with no warehouse, tables last until close and leave nothing', async () => {
  const { path, list } = await inFolder();
  const db = await open({ tempFolder: path('') });
  await db.query('SELECT 1');
  expect(list()).toEqual([]);
  expect(await db.values('CREATE TABLE t AS SELECT 1 AS n; SELECT * FROM t')).toEqual([[1]]);
  await db.close();
  expect(list()).toEqual([]);
});

test('importing the package loads neither SQL nor Parquet', () => {
  const hook = `export function load(url, context, next) {
    if (/languages.sql.|hyparquet|database.database/.test(url)) throw new Error(url);
    return next(url, context);
  }`;
  const program = `(await import('node:module')).register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
    console.log(typeof (await import('millrace')).database);`;
  expect(execFileSync(process.execPath, ['--input-type=module', '-e', program], { encoding: 'utf8' })).toBe(
    'function\n',
  );
});

test("LIST is MaxCompute's word for SHOW", async () => {
  const db = await database();
  await db.register('t', [{ a: 1 }]);
  expect(await db.query('LIST TABLES')).toEqual(await db.query('SHOW TABLES'));
  await db.close();
});
