import { statSync, utimesSync, writeFileSync } from 'node:fs';
import { aggregate, scalar } from 'millrace/sdk';
import { expect, onTestFinished, test, vi } from 'vitest';
import { inFolder } from '../database/support.js';
import { open, rowsOf, valuesOf } from './support.js';

const t = rowsOf(6, (n) => ({ n, k: n % 2 }));

async function twice(db, sql) {
  return [await valuesOf(db, sql), await valuesOf(db, sql)];
}

test.each([
  'select k, sum(n), max(n), count(distinct n) from t group by k',
  'with u as (select * from t where n > 1) select a.n from u a join u b on a.n = b.n + 1 order by 1 desc limit 2',
  'select n, median(n) over (order by n rows 2 preceding) from t lateral view explode([1, 2]) v as e',
  'with recursive r(n) as (select 1 union all select n + 1 from r where n < 3) select * from r',
])('%s gives the same rows again, also side by side', async (sql) => {
  const db = await open({ t });
  const [first, second] = await twice(db, sql);
  expect([second, ...(await Promise.all([valuesOf(db, sql), valuesOf(db, sql)]))]).toEqual([first, first, first]);
});

test('a query that runs again sees new tables, parameters and the time', async () => {
  const db = await open({ t });
  const sql = 'select count(*) as n from t where n >= ?';
  expect([await db.query(sql, [2]), await db.query(sql, [5])]).toEqual([[{ n: 4 }], [{ n: 1 }]]);
  await db.register('t', [{ n: 7 }, { n: 8 }]);
  expect(await db.query(sql, [5])).toEqual([{ n: 2 }]);

  const now = vi.spyOn(Date, 'now');
  onTestFinished(() => now.mockRestore());
  for (const time of [1000, 2000]) {
    now.mockReturnValue(time);
    expect(await valuesOf(db, 'select now()')).toEqual([[new Date(time)]]);
  }
});

test('a query that runs again sees what has become of its files', async () => {
  const { db, at, path } = await inFolder({ 'parts/a.csv': 'n,k\n1,x\n' });
  await db.register('registered', path('parts'));
  const runs = async () => [
    ...(await twice(db, 'select * from registered')),
    ...(await twice(db, `select * from ${at('parts')}`)),
  ];
  expect(await runs()).toEqual(Array(4).fill([[1, 'x']]));
  writeFileSync(path('parts/a.csv'), 'k;m;n\ny;2,5;z\n');
  expect(await runs()).toEqual(Array(4).fill([['y', 2.5, 'z']]));
  writeFileSync(path('parts/b.csv'), 'k;m;n\nv;3,5;w\n');
  expect(await runs()).toEqual(
    Array(4).fill([
      ['y', 2.5, 'z'],
      ['v', 3.5, 'w'],
    ]),
  );
});

test('a file that is overwritten as by cp -p, with the same size and date, is read afresh', async () => {
  const { db, at, path } = await inFolder({ 'a.csv': 'n,k\n1,x\n' });
  const file = path('a.csv');
  utimesSync(file, 1000, 1000);
  const { ctimeMs } = statSync(file);
  expect(await valuesOf(db, `select * from ${at('a.csv')}`)).toEqual([[1, 'x']]);
  writeFileSync(file, 'k,n\ny,2\n');
  // A file system's clock moves in steps.
  do utimesSync(file, 1000, 1000);
  while (statSync(file).ctimeMs === ctimeMs);
  expect(await valuesOf(db, `select * from ${at('a.csv')}`)).toEqual([['y', 2]]);
});

test('neither what a setup holds nor shared state outlives a run', async () => {
  const setup = () => {
    let calls = 0;
    return () => ++calls;
  };
  const next = scalar({ name: 'next', params: {}, returns: 'int', deterministic: false, setup });
  const tally = aggregate({
    name: 'tally',
    params: {},
    returns: 'int',
    init: (ctx) => ctx.shared('tally', 'a count', () => ({ n: 0 })),
    add: (state) => void state.n++,
    result: ({ n }) => n,
  });
  const db = await open({ t }, { functions: [next, tally] });
  expect(await twice(db, 'select max(next()) from t')).toEqual([[[6]], [[6]]]);
  expect(await twice(db, 'select tally() from t')).toEqual([[[6]], [[6]]]);
});

test('a query that runs again calls the function that has its name now', async () => {
  const giving = (name, value) => scalar({ name, params: {}, returns: 'int', call: () => value });
  const db = await open({}, { functions: [giving('one', 1), giving('two', 2)] });
  await db.query("create function f as 'one'");
  expect(await twice(db, 'select f()')).toEqual([[[1]], [[1]]]);
  await db.query("drop function f; create function f as 'two'");
  expect(await valuesOf(db, 'select f()')).toEqual([[2]]);
});
