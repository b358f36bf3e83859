// Each rewrite of the optimiser, on data with nulls, ties and an empty table, against DuckDB.
import { DuckDBInstance } from '@duckdb/node-api';
import { database } from 'millrace';
import { beforeAll, expect, test } from 'vitest';
import { bag, random, rowsOf, valuesOf } from './support.js';

const QUERIES = {
  joins: [
    ...['inner', 'left', 'right', 'full'].flatMap((type) => [
      `select * from a ${type} join b on a.k = b.k`,
      `select * from c ${type} join a on a.k = c.k and a.v > 3 and c.v < 7 where a.id is null or a.id > 2`,
      `select * from a ${type} join b on a.k = b.k and a.s = b.s and a.v < b.v where b.v > 2`,
      `select * from a ${type} join b on a.k + 1 = b.k * 2`,
      `select * from a ${type} join c on a.v < c.v`,
      `select * from a ${type} join e on a.k = e.k`,
      `select * from e ${type} join a on a.k = e.k`,
      `select count(*) from a ${type} join b on a.k is not distinct from b.k`,
      `select a.id, b.id, c.id from a ${type} join b on a.k = b.k ${type} join c on b.v = c.v`,
    ]),
    'select a.id, b.id, c.id from a, b, c where a.k = c.k and b.v = c.v and a.s = b.s',
    'select a.id, b.id from a, b where (a.k = b.k and a.v = 1) or (a.k = b.k and b.v = 2)',
    'select a.id, b.id from a, b where a.k = b.k or (a.k = b.k and b.v = 2)',
    'select count(*) from a, b, c where 1 = 0',
  ],
  subqueries: [
    ...['in', 'not in'].flatMap((op) => [
      `select id from a where k ${op} (select k from b)`,
      `select id, k ${op} (select k from b where k is not null and k > 2) from a`,
      `select id, k ${op} (select k from e) from a`,
      `select id, v ${op} (select v from b where b.k = a.k) from a`,
      `select id from a where v ${op} (select max(v) from b where b.k < a.k group by s)`,
    ]),
    'select id, v > all (select v from c where c.k = a.k), v < any (select v from c where c.k <> a.k) from a',
    'select id from a where exists (select * from b where b.k = a.k and b.v <> a.v)',
    'select id from a where not exists (select * from b where b.k = a.k) or v = 1',
    'select id, exists (select * from e), exists (select * from b) from a',
    'select id, (select count(*) from b where b.k = a.k), (select sum(v) + a.v from b where b.k > a.k) from a',
    'select id, (select count(*) from b where a.k is null) from a',
    'select id, (select count(*) from b where b.k = a.k having count(*) < 3) from a',
    'select id, (select v from b where b.id = a.v), (select b.v * 2 from b where b.id = a.v) from a',
    'select id, (select id from b where b.k = a.k order by v desc nulls last, id limit 1 offset 1) from a',
    'select id, (select a.v + 1) from a',
    'select id from a where v < (select avg(v) from b where b.k = a.k and exists (select * from c where c.v = a.v and c.k <> b.k))',
    'select id, (select sum((select count(*) from c where c.k = b.k and c.v < a.v)) from b where b.s = a.s) from a',
    'select id, (select count(*) from (select k from b where v = a.v union select k from c where v > a.v) u) from a',
    'select id, (select count(*) from (select k from b where v > a.v except all select k from c) u) from a',
    'select id, (select count(c.id) from b left join (select * from c where c.v > a.v) c on b.k = c.k) from a',
    'select id, (with w as (select * from b where b.v = a.v) select count(*) from w x, w y where x.k = y.k) from a',
    'select id, (select max(r) from (select rank() over (order by v) r from b where b.k = a.k and v > 0) t) from a',
    'select id, (with recursive r(n) as (select a.v union all select n + 1 from r where n < 6) select sum(n) from r) from a',
    'select k, count(*) from a group by k having count(*) > (select count(*) from c where c.k = a.k)',
    'select a.id, t.* from a, lateral (select b.id, b.v + a.v w from b where b.k = a.k order by b.id limit 2) t',
    'select a.id, t.id from a left join lateral (select * from b where b.k = a.k) t on t.v > 5',
  ],
  'sets and CTEs': [
    ...['union', 'intersect', 'except'].flatMap((op) => [
      `select k, s from a ${op} select k, s from b`,
      `select count(*) from (select k, s from a ${op} all select k, s from b) t where k > 1`,
      `select k from a ${op} all select k from b ${op} all select k from e`,
    ]),
    'with w as (select * from a where v > 2) select x.id, y.s from w x join w y on x.k = y.v',
    'with w as (select * from a), z as (select k, v from w union all select v, id from w) select z.k, y.v from z, z y where z.k = y.k',
    'with recursive r(n) as (select 1 union select b.v from r join b on b.k = r.n) select * from r',
    'with recursive r(n) as (select 1 union all select n + 1 from r) select * from r limit 5',
  ],
  aggregates: [
    'select k, s, count(*), count(v), sum(v), min(s) from a group by k, s',
    'select count(*), sum(v), count(distinct k) from e',
    'select s, count(distinct v) from a group by s',
    'select count(distinct v) from e',
    'select k, count(distinct v), sum(distinct v), count(*) filter (where v > 4), sum(v + 1) filter (where k = 2) from a group by k',
    "select k, string_agg(s, '|' order by v desc nulls first, id) from a group by k",
    'select * from (select k, count(*) n from a group by k) t where k > 2 and n > 1',
    'select 1 from (select count(*) from a) t',
  ],
  windows: [
    'select id, row_number() over w, lag(v) over w, lead(v, 2, -1) over w, ntile(3) over w from a window w as (partition by s order by id)',
    'select id, rank() over w, dense_rank() over w, percent_rank() over w, cume_dist() over w from a window w as (partition by s order by v desc nulls first)',
    'select id, lag(v ignore nulls) over w, last_value(v ignore nulls) over w, nth_value(v, 2) over w, first_value(v) over w from a window w as (partition by k order by id)',
    ...[
      'rows between 2 preceding and 1 following',
      'rows between 3 preceding and 2 preceding',
      'rows between 1 following and unbounded following',
    ].map(
      (frame) =>
        `select id, sum(v) over w, max(v) over w, count(distinct v) over w, count(*) filter (where v > 3) over w, last_value(v) over w from a window w as (partition by s order by id ${frame})`,
    ),
    ...['asc nulls last', 'desc nulls first', 'desc nulls last'].flatMap((order) =>
      [
        '',
        'range between 2 preceding and 1 following',
        'range between current row and 3 following',
        'groups between 1 preceding and 1 following',
      ].map((frame) => `select id, sum(id) over (partition by s order by v ${order} ${frame}) from a`),
    ),
    'select * from (select id, k, v, count(*) over (partition by k) n, sum(v) over () from a) t where k > 1 and v > 2',
  ],
};

let db;
let duck;
beforeAll(async () => {
  db = await database();
  duck = await (await DuckDBInstance.create()).connect();
  const below = random(7);
  const orNull = (value) => (below(6) === 0 ? null : value);
  for (const [name, length] of Object.entries({ a: 60, b: 40, c: 9, e: 0 })) {
    const rows = rowsOf(length, (id) => ({
      id,
      k: orNull(below(8)),
      v: orNull(below(10)),
      s: orNull('xyz'[below(3)]),
    }));
    await db.register(name, rows, { id: 'int', k: 'int', v: 'int', s: 'string' });
    await duck.run(`create table ${name} (id int, k int, v int, s varchar)`);
    for (const row of rows) await duck.run(`insert into ${name} values (?, ?, ?, ?)`, Object.values(row));
  }
  return () => duck.closeSync();
});

for (const [group, queries] of Object.entries(QUERIES)) {
  test.each(queries)(`${group}: %s`, async (sql) => {
    const theirs = (await duck.runAndReadAll(sql)).getRows();
    const expected = theirs.map((row) => row.map((value) => (typeof value === 'bigint' ? Number(value) : value)));
    expect(bag(await valuesOf(db, sql))).toEqual(bag(expected));
  });
}
