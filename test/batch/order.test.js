import { Decimal } from 'millrace/sdk';
import { expect, test } from 'vitest';
import { bag, open, valuesOf } from './support.js';

const ORDERED = [
  true,
  1,
  new Decimal('1.5'),
  2,
  2n ** 60n,
  '1',
  'a',
  new Date(0),
  [1],
  [1, 'a'],
  ['a'],
  { a: 1 },
  { b: 5, a: 9 },
  new Map([['a', 10]]),
  { a: 20 },
  null,
];

test('objects of different kinds have one order', async () => {
  const db = await open({});
  const rows = [...ORDERED.toReversed(), ...ORDERED].map((v) => ({ v }));
  await db.register('t', rows, { v: 'object' });
  expect(await valuesOf(db, 'select v from t order by v')).toEqual(ORDERED.flatMap((v) => [[v], [v]]));
});

test.each([
  ['object', [1, 'a', 2, '1', 1, true, { a: 1, b: 2 }, { c: 1, d: 2 }, [1, 2], { b: 2, a: 1 }, 'a', null]],
  ['map<string,int>', [{ a: 1 }, { b: 1 }, { a: 1 }, {}].map((each) => new Map(Object.entries(each)))],
])('the partitions of a column of %s are its groups', async (type, values) => {
  const db = await open({});
  await db.register(
    't',
    values.map((v, id) => ({ id, v })),
    { id: 'int', v: type },
  );
  const groups = await valuesOf(db, 'select min(id), count(*) from t group by v');
  const partitions = 'select distinct min(id) over w, count(*) over w from t window w as (partition by v)';
  expect(bag(await valuesOf(db, partitions))).toEqual(bag(groups));
  const repeats = await db.query('select v from t except all select distinct v from t');
  expect(repeats).toHaveLength(values.length - groups.length);
});

test('the rows of a long recursion can be sorted', async () => {
  const db = await open({});
  const rounds = 'with recursive r (n) as (select 1 union all select n + 1 from r where n < 130000)';
  expect(await valuesOf(db, `${rounds} select n from r order by n desc offset 129998`)).toEqual([[2], [1]]);
});
