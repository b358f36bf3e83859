import { expect, test } from 'vitest';
import { open, valuesOf } from '../batch/support.js';

const tables = { t: [{ k: 1, a: null }], e: [] };

test.each([
  ['select sum(a), max(a) + 1, count(a) from t', [[null, null, 0]]],
  ['select upper(a), coalesce(a, 5) from t', [[null, 5]]],
  ['select a, count(*) from t group by a order by a', [[null, 1]]],
  ['select a from t union all select k from t', [[null], [1]]],
  ['select count(*) from t join t u using (a)', [[0]]],
  ['select count(*), sum(x) from e', [[0, null]]],
  ['select * from e', []],
  ['select x from e where y > 1 order by z', []],
  ['select x, avg(y) from e group by x', []],
  ['select k, e.x from t left join e on e.k = t.k', [[1, null]]],
  ['select k from t where k not in (select x from e) and not exists (select * from e where e.k = t.k)', [[1]]],
])('without a schema, %s', async (sql, rows) => {
  expect(await valuesOf(await open(tables), sql)).toEqual(rows);
});

test('an empty table lends no column to another', async () => {
  await expect((await open(tables)).query('select t.x from t, e')).rejects.toThrow('t has no column "x"');
});
