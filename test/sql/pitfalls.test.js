import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { database } from 'millrace';
import { aggregate, scalar, table } from 'millrace/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { sampleDatabase, valuesOf } from './support.js';

const column = (values) => values.map((v) => ({ v }));

function scratch(files) {
  const folder = mkdtempSync(join(tmpdir(), 'millrace-sql-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

test('P5: numbers that arrive as text are added, and one that is none is reported with its line', async () => {
  const folder = scratch({ 'good.csv': 'v\n1.5\n"2.25"\n4\n', 'bad.csv': 'v\n1.5\n"2.25"\n4\nn/a\n' });
  const db = await database();
  await db.register('t', join(folder, 'good.csv'), { v: 'double' });
  expect(await valuesOf(db, 'SELECT sum(v) FROM t')).toEqual([[7.75]]);
  await db.register('t', join(folder, 'bad.csv'), { v: 'double' });
  await expect(db.query('SELECT sum(v) FROM t')).rejects.toThrow(/bad\.csv:5.*n\/a/s);
});

test('P9: splitting the rows changes nothing', async () => {
  const mean = aggregate({
    name: 'mean',
    params: { v: 'double' },
    returns: 'double',
    init: () => ({ sum: 0, count: 0 }),
    add: (state, v) => Object.assign(state, { sum: state.sum + v, count: state.count + 1 }),
    merge: (state, later) => Object.assign(state, { sum: state.sum + later.sum, count: state.count + later.count }),
    result: ({ sum, count }) => sum / count,
  });
  const joined = aggregate({
    name: 'joined',
    params: { v: 'string', separator: 'const string' },
    returns: 'string',
    init: ({ constants }) => ({ parts: [], separator: constants.separator }),
    add: ({ parts }, v) => parts.push(v),
    merge: ({ parts }, later) => parts.push(...later.parts),
    result: ({ parts, separator }) => parts.join(separator),
  });
  const folder = scratch({ '1.csv': 'v,s\n1,a\n2,b\n3,\n', '2.csv': 'v,s\n', '3.csv': 'v,s\n10,c\n' });
  const db = await database({ functions: [mean, joined] });
  await db.register('t', join(folder, '*.csv'));
  expect(await valuesOf(db, "SELECT mean(v), joined(s, '|') FROM t")).toEqual([[4, 'a|b|c']]);
  // A sliding frame of an aggregate with no `remove` is made of merged parts.
  const slid = 'SELECT mean(v) OVER (ORDER BY v ROWS 2 PRECEDING) FROM t ORDER BY v';
  expect(await valuesOf(db, slid)).toEqual([[1], [1.5], [2], [5]]);
});

test('P10: group keys never collide', async () => {
  const rows = [
    ['x:-:y', 'z', 1],
    ['x', 'y:-:z', 10],
    [null, 'z', 100],
    ['null', 'z', 1000],
  ];
  const db = await sampleDatabase(
    {},
    rows.map(([a, b, v]) => ({ a, b, v })),
  );
  expect(await valuesOf(db, 'SELECT a, b, sum(v) FROM t GROUP BY a, b ORDER BY 3')).toEqual(rows);
});

test('P11: a function that is not deterministic is called once for each row', async () => {
  let calls = 0;
  const nextId = scalar({ name: 'next_id', params: {}, returns: 'int', deterministic: false, call: () => ++calls });
  const db = await sampleDatabase({ functions: [nextId] }, column([0, 0, 0, 0]));
  const counted = async (sql) => {
    calls = 0;
    return [(await valuesOf(db, sql)).flat(), calls];
  };
  expect(await counted('SELECT n FROM (SELECT next_id() AS n FROM t) s WHERE n % 2 = 1')).toEqual([[1, 3], 4]);
  expect(await counted('SELECT next_id() AS n FROM t ORDER BY n DESC')).toEqual([[4, 3, 2, 1], 4]);
  expect(await counted('SELECT count(*) FROM t WHERE next_id() BETWEEN 2 AND 3')).toEqual([[2], 4]);
  expect(await counted('SELECT count(*) FROM t WHERE next_id() IN (1, 4)')).toEqual([[2], 4]);
  expect(await counted('WITH s AS (SELECT next_id() AS n FROM t) SELECT count(*) FROM s a JOIN s b USING (n)')).toEqual(
    [[4], 4],
  );
});

test('P12: rows emitted on close count', async () => {
  const pairSums = table({
    name: 'pair_sums',
    signature: 'double->double',
    init: () => [],
    process(ctx, v) {
      if (ctx.state.length > 0) ctx.emit(ctx.state.pop() + v);
      else ctx.state.push(v);
    },
    close(ctx) {
      for (const left of ctx.state) ctx.emit(left);
    },
  });
  const db = await sampleDatabase({ functions: [pairSums] }, column([10, 20, 5]));
  expect(await db.query('SELECT pair_sums(v) AS (s) FROM t')).toEqual([{ s: 30 }, { s: 5 }]);
});

test('P13: rows with empty arrays stay only under OUTER', async () => {
  const db = await sampleDatabase({}, [
    { id: 1, xs: ['p', 'q'] },
    { id: 2, xs: [] },
    { id: 3, xs: null },
  ]);
  const exploded = [
    [1, 'p'],
    [1, 'q'],
  ];
  expect(await valuesOf(db, 'SELECT id, x FROM t LATERAL VIEW explode(xs) e AS x')).toEqual(exploded);
  expect(await valuesOf(db, 'SELECT id, x FROM t LATERAL VIEW OUTER explode(xs) e AS x')).toEqual([
    ...exploded,
    [2, null],
    [3, null],
  ]);
});

test('a constant that is a key of a ROLLUP is null in the total, and an equal constant is not', async () => {
  const sql = "SELECT 'all' AS label, 'all', count(*) FROM t GROUP BY ROLLUP (label) ORDER BY label";
  expect(await valuesOf(await sampleDatabase(), sql)).toEqual([
    ['all', 'all', 3],
    [null, 'all', 3],
  ]);
});

test('aggregates of keys that differ only in letter case are not taken for one', async () => {
  const sql = "SELECT sum(m[0].k), sum(m[0].K) FROM (SELECT array(map('k', a, 'K', 10 * a)) AS m FROM t)";
  expect(await valuesOf(await sampleDatabase(), sql)).toEqual([[5, 50]]);
});
