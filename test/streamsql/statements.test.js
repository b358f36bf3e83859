import { scalar } from 'millrace/sdk';
import { expect, test } from 'vitest';
import { ssql } from './ssql.js';

test.each([
  ['i / 2', 3],
  ['i / 2.0', 3.5],
  ['-i % 4 + 1 * 2', -1],
  ["\"n\" + i + '\\'s'", "n7's"],
  ['i == 7 && !(d > 3) || false', true],
  ['NOT i = 7 OR d BETWEEN 2 AND 3', true],
  ['i IN [1, 7]', true],
  ['if i > 9 then "big" else if i > 5 then "middling" else "small"', 'middling'],
  ['isnull(none) && notnull(s)', true],
  ['none == 1', null],
  ['int(d) + int("12") + int(-d)', 12],
  ['int("2.7") * 10 + long(string(-d))', 18],
  ['double(i) / 2', 3.5],
  ['string(i) + string(true)', '7true'],
  ['isnull(int()) AND isnull(double(null))', true],
  ['substr(s, 0, 4) + strlen(s) + length(l)', 'mill82'],
  ['max(i, d, 1)', 7],
  ['l[0] + p.x + S.p.x', 5],
  ['tuple(i, d * 2 AS twice)', { i: 7, twice: 5.5 }],
  ['list(1, 2.5)', [1, 2.5]],
  ['to_seconds(t + minutes(1) - seconds(0.5))', 60.5],
  ['t - t < seconds(1)', true],
  ['#"from" + 1', 2],
  ['calljava("java.lang.Math", "abs", -d)', 2.75],
  ['str:upper(s)', 'MILLRACE'],
])('%s', async (expression, expected) => {
  const run = await ssql(`CREATE SCHEMA Point (x int);
    CREATE INPUT STREAM S (i int, d double, s string(20), none int, l list(int), p Point, t timestamp, #"from" long);
    SELECT ${expression} AS v FROM S => CREATE OUTPUT STREAM Out;`);
  run.send('S', [7, 2.75, 'millrace', null, [1, 2], { x: 2 }, new Date(1000), 1]);
  expect([run.rows, run.messages]).toEqual([[[expected]], []]);
});

const TWO = 'CREATE INPUT STREAM A (k string, x int); CREATE INPUT STREAM B (k string, x int);';

test("a user's function hides one of StreamBase's", async () => {
  const strlen = scalar({ name: 'strlen', params: { text: 'string' }, returns: 'int', call: () => -1 });
  const run = await ssql(`${TWO} CREATE OUTPUT STREAM Out AS SELECT strlen(k) n FROM A`, { functions: [strlen] });
  expect(run.send('A', ['a', 1]).rows).toEqual([[-1]]);
});

test('UNION, subqueries and "=>" match fields by name', async () => {
  const run = await ssql(`${TWO} CREATE OUTPUT STREAM Out (x double, k string);
    A UNION (SELECT x * 10 AS x, k FROM (SELECT * FROM B WHERE x > 1)) => SELECT k, x + 1 AS x WHERE x < 99 INTO Out;`);
  expect(run.send('A', ['a', 1]).send('B', ['b', 1], ['c', 2], ['d', 10]).rows).toEqual([
    [2, 'a'],
    [21, 'c'],
  ]);
});

test('FOREACH gives a tuple for each element', async () => {
  const run = await ssql(`CREATE INPUT STREAM S (id int, xs list(int)); CREATE OUTPUT STREAM Out;
    SELECT id, x FROM S FOREACH xs AS x WHERE x > 1 ORDER BY x DESC LIMIT 2 INTO Out;`);
  expect(run.send('S', [1, [1, 2, 4, 3]], [2, []], [3, null]).rows).toEqual([
    [1, 4],
    [1, 3],
  ]);
});

test.each([
  '(k string PRIMARY KEY USING HASH, x int)',
  '(k string, x int, PRIMARY KEY (k) USING BTREE)',
  '((k string, x int) PRIMARY KEY (k))',
  '(Pair PRIMARY KEY (k))',
  'Pair PRIMARY KEY (k)',
])('CREATE TABLE T %s has a key', async (definition) => {
  const run = await ssql(`${TWO} CREATE SCHEMA Pair (k string, x int); CREATE MEMORY TABLE T ${definition};
    INSERT INTO T SELECT * FROM A; REPLACE INTO T (x, k) SELECT x + 1, k FROM B;`);
  run.send('A', ['a', 1], ['a', 2], ['b', 3]).send('B', ['b', 4], ['c', 5]);
  expect(run.query('from T select k, x')).toEqual([
    ['a', 1],
    ['b', 5],
    ['c', 6],
  ]);
  expect(run.errors).toHaveLength(1);
});

test('ON DUPLICATE KEY UPDATE, UPDATE and DELETE see the tuple and the row', async () => {
  const run = await ssql(`${TWO} CREATE TABLE T (k string PRIMARY KEY, total int, x int, note string);
    CREATE INDEX ByTotal ON T (total);
    INSERT INTO T (k, total) SELECT k, x * 100 FROM A ON DUPLICATE KEY UPDATE total = total + x, x = x;
    UPDATE T USING B SET note = B.k + T.k WHERE total > B.x;
    DELETE FROM T USING (SELECT x FROM B WHERE k == "drop") AS gone WHERE total == gone.x;`);
  run.send('A', ['a', 1], ['a', 2], ['b', 3], ['c', 4]).send('B', ['big', 200], ['drop', 400]);
  await run.restart();
  expect(run.query('from T select *')).toEqual([
    ['a', 102, 2, null],
    ['b', 300, null, 'bigb'],
  ]);
});

test('a stream reads a table, in the order of the statements', async () => {
  const run = await ssql(`${TWO} CREATE TABLE T (k string, x int); INSERT INTO T SELECT * FROM A;
    CREATE OUTPUT STREAM Out AS SELECT B.k, T.x FROM B, T WHERE B.k == T.k ORDER BY T.x DESC LIMIT 2;
    CREATE OUTPUT STREAM OutAll AS SELECT B.k, t.x FROM B OUTER JOIN T t WHERE B.k == t.k AND t.x > 2;
    CREATE OUTPUT STREAM OutSum AS SELECT sum(T.x) AS s FROM A, T WHERE A.k == T.k;`);
  run.send('A', ['a', 1], ['a', 3], ['a', 2]).send('B', ['a', 0], ['b', 0]);
  expect(run.rows).toEqual([
    ['a', 3],
    ['a', 2],
  ]);
  expect(run.rowsOf('OutAll')).toEqual([
    ['a', 3],
    ['b', null],
  ]);
  expect(run.rowsOf('OutSum')).toEqual([[1], [4], [6]]);
});

test.each([
  ['SIZE 2 ADVANCE 1 TUPLES', ['2 4', '3 4', '2 9', '3 9']],
  ['SIZE 2 TIME', ['3 4']],
  ['SIZE 3 ON x', ['2 4', '3 4']],
])('two streams join in windows of %s', async (spec, pairs) => {
  const run = await ssql(`${TWO} CREATE WINDOW W (${spec});
    CREATE OUTPUT STREAM Out AS SELECT a.x + " " + b.x AS pair FROM A[W] a, B[W] AS b WHERE a.k == b.k;`);
  for (const [stream, x] of Object.entries({ A: [1, 2, 3], B: [4, 9] }).flatMap(([name, xs]) =>
    xs.map((x) => [name, x]),
  ))
    run.at(x * 1000).send(stream, ['k', x]);
  expect(run.rows.flat()).toEqual(pairs);
});

test('a pattern pairs each first tuple with the next that fits, in time', async () => {
  const run = await ssql(`${TWO} CREATE OUTPUT STREAM Out;
    SELECT a.x, b.x AS y FROM PATTERN (A AS a THEN B AS b) WITHIN 5 TIME WHERE a.k == b.k && a.x > 0 INTO Out;`);
  run.send('A', ['k', 1]).at(4000).send('A', ['k', 2], ['k', 0], ['k', 3]).at(6000);
  expect(run.send('B', ['j', 7], ['k', 8], ['k', 9]).rows).toEqual([
    [2, 8],
    [3, 8],
  ]);
});

test('ERROR INTO takes the errors of its own statement', async () => {
  const run = await ssql(`${TWO} CREATE STREAM OutErrors; CREATE STREAM Out;
    SELECT int(k) AS n FROM A INTO Out ERROR INTO OutErrors;
    SELECT int(k) AS n FROM B INTO Out;`);
  run.at(5).send('A', ['one', 1], ['2', 2]).send('B', ['three', 3]);
  expect(run.rows).toEqual([[2]]);
  expect(run.rowsOf('OutErrors')).toEqual([
    [expect.stringContaining('"one"'), 'A', 'CAST', 2, new Date(5), { k: 'one', x: 1 }],
  ]);
  expect(run.messages).toEqual([expect.stringContaining('"three"')]);
});

test('the ERROR INPUT STREAM takes all other errors, but not those of their handling', async () => {
  const run = await ssql(`${TWO} CREATE TABLE T (k string PRIMARY KEY, x int); INSERT INTO T SELECT * FROM A;
    CREATE ERROR INPUT STREAM Caught; CREATE ERROR OUTPUT STREAM OutErrors; Caught INTO OutErrors;
    CREATE STREAM Failing AS SELECT int(description) AS n FROM Caught;`);
  run.send('A', ['a', 1], ['a', 2]);
  expect(run.rowsOf('OutErrors').map((row) => row.at(-1))).toEqual([{ k: 'a', x: 2 }]);
  expect(run.errors.map((record) => record.stream)).toEqual(['Caught']);
});

test.each([
  ['REPLACE INTO T SELECT k, x FROM A', 5],
  ['INSERT INTO T SELECT k, x FROM A ON DUPLICATE KEY UPDATE X = X + x', 7],
  ['INSERT INTO T SELECT k, x * 10 AS x FROM A ON DUPLICATE KEY UPDATE X = x + A.x', 55],
  ['REPLACE INTO T SELECT x AS x, k AS K FROM A', 5],
  ['REPLACE INTO T SELECT k, x * 10 AS X FROM A HAVING x < 3', 20],
])('a null key finds its row, and each name its value: %s', async (statement, expected) => {
  const run = await ssql(`${TWO} CREATE TABLE T (k string PRIMARY KEY, X int); ${statement};`);
  run.send('A', [null, 2], [null, 5]);
  expect([run.query('from T select *'), run.messages]).toEqual([[[null, expected]], []]);
});

test('the members of lists and tuples fit their fields as plain values do', async () => {
  const run = await ssql(`${TWO} CREATE OUTPUT STREAM Out (none list(int), t tuple(n int, s string, d double));
    SELECT [] AS none, tuple(x AS d, sum(x) AS n, null AS s) AS t FROM A[SIZE 2 TUPLES] INTO Out;`);
  run.send('A', ['a', 1], ['a', 2], ['a', 2 ** 31 - 1], ['a', 1]);
  expect(run.rows).toEqual([[[], { n: 3, s: null, d: 2 }]]);
  expect(run.messages).toEqual([expect.stringContaining('cannot be cast')]);
});
