import { database } from 'millrace';
import { expect, test } from 'vitest';
import { dice } from '../support/dice.js';
import { randomQuery, randomTables } from './random-queries.js';
import { complaintOf, sampleDatabase, valuesOf } from './support.js';

const SEEDS = Number(process.env.SQL_DAMAGED ?? 400);
const SPLINTERS =
  `( ) , . * ' " /* - ? [ ] :: || NULL 0 -1 1e999 99999999999999999999 0.1 'x' é SELECT FROM AS ALL DISTINCT NOT IN OVER
  LATERAL explode(array(1,NULL)) array() map('a',1) struct(1) count(*) rank() rand() grouping(k) (1,2) id dt s INTERVAL __proto__`.split(
    /\s+/,
  );
const OTHER_QUERIES = [
  "SELECT x, pos FROM t1 LATERAL VIEW OUTER posexplode(split(s, ' ')) e AS pos, x DISTRIBUTE BY x SORT BY pos",
  "SELECT explode(map(id, named_struct('a', array(k, n)))) AS (p, q) FROM t3 ORDER BY p",
  "SELECT map('a', d)['a'], struct(k, s).s, array(m, 1.5)[0], try_cast(s AS array<int>), decode(k, 1, 'a', 'b') FROM t2",
  'SELECT * EXCEPT (id) FROM t1 NATURAL FULL JOIN t2, LATERAL (SELECT k + 1 AS z) l QUALIFY rank() OVER (ORDER BY z) = 1',
  "SELECT k, string_agg(s, '|' ORDER BY id), percentile_disc(m, 0.5) FROM t1 GROUP BY GROUPING SETS ((k), ()) ORDER BY ALL",
  "SELECT sum(k) OVER w FROM (VALUES (1, DATE '2024-01-01')) v (k, dt) WINDOW w AS (ORDER BY dt RANGE INTERVAL 1 DAY PRECEDING)",
];

function damaged(seed) {
  const roll = dice(seed);
  const tokens = (roll.chance(0.4) ? roll.pick(OTHER_QUERIES) : randomQuery(seed).sql).match(
    /'[^']*'|[\w.]+|[<>=|/]+|\S/g,
  );
  const at = roll.between(0, tokens.length - 1);
  const values = tokens.flatMap((token, index) => (/^(?:r\d+\.|[\d']|[a-z]{1,2}$)/.test(token) ? [index] : []));
  roll.oneOf(
    () => tokens.splice(at, roll.between(1, 3)),
    () => tokens.splice(at, roll.between(0, 1), roll.pick(SPLINTERS)),
    () => tokens.splice(at, 1, roll.pick(tokens)),
    () => tokens.splice(at + 1),
    // These mostly get past the parser.
    () => tokens.splice(roll.pick(values), 1, tokens[roll.pick(values)]),
    () => tokens.splice(roll.pick(values), 1, roll.pick(SPLINTERS.slice(13))),
  );
  return tokens.join(' ');
}

test('damaged SQL gives a result or a proper error', async () => {
  const db = await database();
  for (const [name, { rows, columns }] of Object.entries(randomTables(0))) await db.register(name, rows, columns);
  const outcomes = new Set();
  const faults = [];
  for (let seed = 0; seed < SEEDS; seed++) {
    const sql = damaged(seed);
    const error = await db.query(sql).then(
      () => undefined,
      (thrown) => thrown,
    );
    outcomes.add(error?.name ?? 'rows');
    const isProper =
      ['CompileError', 'QueryError'].includes(error?.name) &&
      !/undefined|not a function|Cannot read/.test(error.message);
    if (error && !isProper) faults.push(`${sql}\n${error.stack}`);
  }
  expect(faults).toEqual([]);
  expect([...outcomes]).toEqual(expect.arrayContaining(['rows', 'CompileError']));
}, 600_000);

const times = (count, make, separator) => Array.from({ length: count }, (_, index) => make(index)).join(separator);

test.each([
  ['brackets', `SELECT ${'('.repeat(5000)}1${')'.repeat(5000)}`],
  ['signs', `SELECT ${'- '.repeat(5000)}a FROM t`],
  ['operators', `SELECT a${' + 1'.repeat(20_000)} FROM t GROUP BY a + 1`],
  ['casts', `SELECT a${'::int'.repeat(20_000)} FROM t`],
  ['types', `SELECT CAST(a AS ${'array<'.repeat(5000)}`],
  ['subqueries', `${'SELECT * FROM ('.repeat(5000)}t`],
  ['joins', `SELECT 1 FROM ${times(5000, (index) => `t t${index}`, ', ')}`],
  ['unions', times(5000, () => 'SELECT 1', ' UNION ALL ')],
  [
    'named queries',
    `WITH w0 AS (SELECT 1), ${times(5000, (index) => `w${index + 1} AS (SELECT * FROM w${index})`, ', ')} SELECT 1`,
  ],
  [
    'aliases that double',
    `SELECT a AS x0, ${times(60, (index) => `x${index} + x${index} AS x${index + 1}`, ', ')} FROM t`,
  ],
  ['grouping sets', `SELECT 1 FROM t GROUP BY CUBE (${times(40, (index) => `a + ${index}`, ', ')})`],
  ['windows', `SELECT ${times(200, (index) => `rank() OVER (ORDER BY a + ${index})`, ', ')} FROM t`],
])('too many %s are refused', async (_, sql) => {
  expect(await complaintOf(await sampleDatabase(), sql)).toMatchObject({ code: 'limit' });
});

test.each([
  ['operators', `SELECT max(a${' + 1'.repeat(390)}) FROM t`, 392],
  ['alternatives', `SELECT count(*) FROM t WHERE ${times(1000, (index) => `a = ${index + 2}`, ' OR ')}`, 2],
  ['branches', `SELECT max(CASE ${times(1000, (index) => `WHEN a = ${index} THEN ${index}`, ' ')} END) FROM t`, 2],
  ['listed values', `SELECT count(*) FROM t WHERE a IN (${times(9000, (index) => index + 2, ', ')})`, 2],
  ['rows', `SELECT count(*) FROM (VALUES ${times(9000, (index) => `(${index}, 'x')`, ', ')}) v`, 9000],
  ['unions', `SELECT count(*) FROM (${times(400, (index) => `SELECT ${index}`, ' UNION ALL ')}) u`, 400],
  [
    'named queries',
    `WITH w0 AS (SELECT a FROM t), ${times(150, (index) => `w${index + 1} AS (SELECT a + 1 AS a FROM w${index} WHERE a > 0)`, ', ')} SELECT max(a) FROM w150`,
    152,
  ],
  ['joins', `SELECT count(*) FROM t ${times(60, (index) => `JOIN t t${index} ON t${index}.c = t.c`, ' ')}`, 2],
])('many %s within the limits work', async (_, sql, expected) => {
  expect(await valuesOf(await sampleDatabase(), sql)).toEqual([[expected]]);
});

test('no LIKE pattern hangs', async () => {
  const parameters = ['a'.repeat(20_000), `${'%a_'.repeat(200)}%b`];
  expect(await valuesOf(await sampleDatabase(), 'SELECT ? LIKE ?', parameters)).toEqual([[false]]);
});
