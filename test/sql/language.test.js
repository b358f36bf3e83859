import { Decimal } from 'millrace/sdk';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { spelt, twins } from './oracle.js';
import { randomTables } from './random-queries.js';
import { sampleDatabase, valuesOf } from './support.js';

describe("what the generator does not write also gives DuckDB's results", () => {
  let db;
  beforeAll(async () => {
    db = await twins(randomTables(3));
  });
  afterAll(() => db.close());

  test.each([
    'SELECT * FROM t1 FULL JOIN t2 USING (k) RIGHT JOIN t3 USING (k)',
    'SELECT k, t1.k, t2.k, count(*) FROM t1 RIGHT JOIN t2 USING (k) GROUP BY k, t1.k, t2.k',
    'SELECT k, count(*) FROM t1 JOIN t2 USING (k) GROUP BY t1.k',
    'SELECT * FROM (SELECT k, s FROM t1) a NATURAL LEFT JOIN (SELECT n, k FROM t2) b',
    'SELECT t3.id, t1.id, t2.id FROM t3, t1 RIGHT JOIN t2 ON t1.k = t2.n',
    'SELECT t3.id, t1.id, t2.id FROM t3, t1 LEFT JOIN t2 ON t3.k = t2.n',
    'SELECT t1.id, t2.id, t3.id FROM t1 LEFT JOIN (t2 JOIN t3 ON t2.k = t3.k) ON t1.n = t3.n',
    'SELECT t1.id, t2.id FROM t1 LEFT JOIN t2 ON t1.k = t2.k AND t2.n IN (SELECT n FROM t3)',
    'SELECT t1.id, l.id FROM t1, LATERAL (SELECT id FROM t2 WHERE t2.k = t1.k ORDER BY id LIMIT 2) l',
    'SELECT * EXCLUDE (id, s), t3.* FROM t3',
    'SELECT k % 2 AS odd, sum(n) AS total FROM t1 WHERE odd IS NOT NULL GROUP BY odd HAVING total > 0',
    'SELECT k + 1, T1.B, count(*) + 1 FROM t1 GROUP BY 2, t1.K + 1',
    'SELECT k, b, count(*) FROM t1 GROUP BY ALL ORDER BY ALL DESC',
    'SELECT k, b, grouping(k, b), sum(n) FROM t1 GROUP BY GROUPING SETS ((k, b), b, ())',
    'SELECT k, count(*), sum(n) FROM nothing GROUP BY ROLLUP (k)',
    'SELECT k, (SELECT count(*) FROM t2 WHERE t2.k = t1.k) FROM t1 GROUP BY k HAVING sum(n) > (SELECT min(n) FROM t3)',
    'SELECT id FROM t1 ORDER BY -id % 3, length(s) DESC, id LIMIT 5 OFFSET 1',
    'SELECT k FROM t1 GROUP BY k ORDER BY sum(id), k OFFSET 1 ROWS FETCH FIRST 2 ROWS ONLY',
    'SELECT id FROM t1 QUALIFY row_number() OVER (PARTITION BY k ORDER BY id DESC) = 1',
    'SELECT id, sum(n) OVER (w ROWS 1 PRECEDING), rank() OVER w FROM t1 WINDOW p AS (PARTITION BY k), w AS (p ORDER BY id)',
    'SELECT id, count(*) OVER (ORDER BY dt RANGE BETWEEN INTERVAL 1 MONTH PRECEDING AND CURRENT ROW) FROM t1',
    'SELECT id, (SELECT max(x) FROM (WITH w AS (SELECT n AS x FROM t2 WHERE t2.k = t1.k) SELECT * FROM w) s) FROM t1',
    'SELECT id FROM t1 WHERE (k, b) IN (SELECT k, b FROM t2 WHERE k IS NOT NULL AND b IS NOT NULL)',
    'WITH RECURSIVE r (i, f) AS (SELECT 1, 1::bigint UNION ALL SELECT i + 1, f * (i + 1) FROM r WHERE i < 20) SELECT * FROM r',
    'WITH RECURSIVE r AS (SELECT 0 AS i UNION SELECT (i + k) % 7 FROM r, t1 WHERE k > 0) SELECT * FROM r',
    'WITH t1 AS (SELECT id + 1 AS id FROM t1) SELECT * FROM t1',
    '(SELECT k FROM t1 ORDER BY id LIMIT 2) UNION ALL (SELECT d FROM t2) UNION SELECT NULL ORDER BY 1',
    "SELECT '007' UNION ALL SELECT 2 UNION ALL SELECT NULL UNION ALL SELECT true UNION ALL SELECT DATE '2024-01-31'",
    "SELECT k, s FROM t1 UNION SELECT '01', m FROM t1",
    'SELECT ((SELECT 1) + 2), 1 IN ((SELECT 1) UNION (SELECT 2))',
    "SELECT * FROM (VALUES (1, 'a'), (2.5, NULL)) v (x, y)",
    'SELECT 0.1 + 0.2 = 0.3, 7 / 2, -7 // 2, -7 % 3, 6 & 3, 6 | 3, ~5, - -1, -9223372036854775808, 1_000',
    "SELECT k = '1', dt < '2024-01-02', m = 0.15, d IN (0.25, 1), m BETWEEN 0.1 AND 0.2 + 0.7 FROM t1",
    "SELECT m::varchar, (m * m)::varchar, (m + 1.005)::varchar, d::varchar, m || '!', round(m, 1)::varchar FROM t1",
    "SELECT TRY_CAST(x AS int), TRY_CAST(x AS boolean), TRY_CAST(x AS decimal(3,1)) FROM (VALUES (' 7 '), ('2.55'), ('yes'), ('3000000000'), ('')) v (x)",
    "SELECT (TIMESTAMP '2024-01-31 23:00:00.5' + INTERVAL '2 hours')::varchar, dt + INTERVAL (k) WEEK FROM t3",
    "SELECT date_diff('month', dt, DATE '2025-01-01'), dayofyear(dt), isodow(dt), epoch(dt), make_date(2024, 2, id + 1) FROM t1",
    "SELECT trim(LEADING 'a' FROM s), substring(s FROM 2 FOR 1), position('b' IN s), s LIKE '%!%' ESCAPE '!', E'a\\tb' FROM t1",
    "SELECT split_part(s, 'b', 1), translate(s, 'ab', 'x'), repeat(s, k), rpad(s, 3, 'é'), md5(s), concat_ws('-', s, k), string_split(s, 'b') FROM t1",
    "SELECT substr('a🌊b', 2, 1), length('a🌊b'), instr('🌊b', 'b'), '🌊' LIKE '_', right('a🌊', 1)",
    "SELECT string_agg(s, '|' ORDER BY id DESC), array_agg(k ORDER BY id), arg_max(s, id), first(n ORDER BY id), count_if(b) FROM t1",
    'SELECT stddev(d), var_pop(n), corr(d, n), covar_samp(d, n), quantile_cont(d, 0.3), quantile_disc(n, 0.3) FROM t1',
    'SELECT percentile_cont(0.25) WITHIN GROUP (ORDER BY d), stddev(1), max(NULL), sum(NULL) FROM one',
  ])('%s', async (sql) => {
    const isOrdered = /ORDER BY [^()]*(\(\w+\)[^()]*)?$/.test(sql);
    expect(spelt(await db.ours(sql), isOrdered)).toEqual(spelt(await db.theirs(sql), isOrdered));
  });
});

test('columns are named by alias, column or text, and never twice', async () => {
  const db = await sampleDatabase();
  const columns = await db.columns('SELECT A, t.a, b AS "My b", count(  * ) OVER (), struct(c).c, 2 a_1 FROM T');
  expect(columns.map(({ name }) => name)).toEqual(['a', 'a_2', 'My b', 'count( * ) OVER ()', 'c', 'a_1']);
});

test('an exact spelling wins among names that differ only in case', async () => {
  const db = await sampleDatabase({}, [{ v: 1, V: 2 }]);
  expect(await valuesOf(db, 'SELECT v, V FROM t')).toEqual([[1, 2]]);
});

test('decimals keep a scale through casts, arithmetic and aggregates', async () => {
  const db = await sampleDatabase({}, [{ m: new Decimal('1.5') }], { m: 'decimal(10,2)' });
  const columns = await db.columns(
    'SELECT sum(m), sum(m * m), max(m + 0.001), round(sum(m), 1), min(coalesce(m, 0)), avg(m) FROM t',
  );
  expect(columns.map(({ scale }) => scale)).toEqual([2, 4, 3, 1, 2, undefined]);
});

test.each([
  'SELECT 2147483647 + 1',
  'SELECT 9223372036854775807 + a FROM t',
  'SELECT -(-9223372036854775807 - a) FROM t WHERE a = 1',
  'SELECT abs(-9223372036854775807 - a) FROM t WHERE a = 1',
  'SELECT sum(9223372036854775807) FROM t',
  'SELECT CAST(a * 100 AS TINYINT) FROM t',
  'SELECT CAST(a * 50 AS DECIMAL(4,2)) FROM t',
])('overflow is an error: %s', async (sql) => {
  await expect((await sampleDatabase()).query(sql)).rejects.toThrow(/does not fit|cannot be cast/);
});

test('a branch that is not taken is not worked out', async () => {
  const sql =
    'SELECT CASE WHEN a > 0 THEN 0 ELSE CAST(b AS INT) END, coalesce(a, CAST(b AS INT)), if(a > 0, 0, 2147483647 + 1) FROM t LIMIT 1';
  expect(await valuesOf(await sampleDatabase(), sql)).toEqual([[0, 1, 0]]);
});

test('parameters are values, and count through a whole script', async () => {
  const db = await sampleDatabase();
  const values = ["'; DROP TABLE t; --", 2n ** 60n, 0.5, null, new Date(5), new Decimal('1.25'), [1, 2]];
  expect(await valuesOf(db, `SELECT ${values.map(() => '?')}`, values)).toEqual([values]);
  expect(await valuesOf(db, 'SELECT ?; SELECT a FROM t WHERE b = ? LIMIT ?', ['x', 'y', 1])).toEqual([[2]]);
});

test('objects of no declared type have members, and are read as what they meet', async () => {
  const db = await sampleDatabase({}, [{ o: { n: 1.5, list: ['p', 'q'] } }], { o: 'object' });
  const sql = "SELECT o.n * 2, o['list'][1], o.constructor, o.n > 1, round(o.n), CAST(o AS struct<n:int>) FROM t";
  expect(await valuesOf(db, sql)).toEqual([[3, 'q', null, true, 2, { n: 2 }]]);
});

test('decimals compare as decimal.js has it', async () => {
  const texts = [
    '0',
    '-0',
    '1',
    '-1',
    '0.5',
    '1e-30',
    '10000000',
    '10000000.0000001',
    '9999999.9',
    '-10000000.5',
    '1e30',
  ];
  const db = await sampleDatabase(
    {},
    texts.map((text) => ({ m: new Decimal(text) })),
  );
  const rows = await valuesOf(
    db,
    'SELECT a.m, b.m, CASE WHEN a.m < b.m THEN -1 WHEN a.m = b.m THEN 0 ELSE 1 END FROM t a, t b',
  );
  expect(rows.map(([, , order]) => order)).toEqual(rows.map(([a, b]) => a.comparedTo(b) + 0));
});
