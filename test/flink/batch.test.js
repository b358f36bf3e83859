import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { explainOnFlink } from '../../dist/cli/flink/explain.js';
import { queryJob } from '../../dist/cli/flink/query-job.js';
import { openTask } from '../../dist/flink/kinds/query-stage.js';
import { readSplit } from '../../dist/flink/kinds/scan.js';
import { dice } from '../support/dice.js';
import { enterProject, jobOf, salesProject } from './batch-cases.js';
import { simulateBatch } from './batch-simulation.js';

const table = ['sales', 'shops.csv'];

async function onFlink(given, flags = {}, work = {}) {
  const submission = await queryJob(given, { flags: { table, output: ['out.csv'], ...flags }, shards: 3 });
  const job = await jobOf(submission, { round: 70, ...work });
  return (await simulateBatch(job, dice(given.length))).files();
}

const QUERIES = [
  'SELECT shop, trail(id) AS t, count(DISTINCT amount) AS n, sum(amount) AS s FROM sales GROUP BY shop',
  'SELECT shop, unmerged(id) AS u, unsaved(id) AS n FROM sales GROUP BY shop',
  'SELECT trail(id) AS t, collect_list(shop)[7] AS s FROM sales WHERE amount > 20',
  'SELECT town, trail(id) AS t FROM sales FULL JOIN shops USING (shop) GROUP BY town',
  'SELECT town, unmerged(half) AS u FROM sales JOIN shops USING (shop) LATERAL VIEW halves(id) h AS half GROUP BY town',
  'SELECT id, n FROM sales LATERAL VIEW numbered(id) x AS n WHERE n % 50 = 0',
  'SELECT id, rank() OVER (PARTITION BY shop ORDER BY amount) AS r FROM sales LIMIT 30 OFFSET 100',
  'SELECT id FROM sales WHERE amount > (SELECT avg(amount) FROM sales) ORDER BY amount DESC LIMIT 20',
  `WITH RECURSIVE up (id) AS (SELECT min(id) FROM sales UNION ALL SELECT s.id FROM up JOIN sales s ON s.id = 2 * up.id + 1)
   SELECT id FROM up`,
];

test("queries with users' functions give a local run's rows in its order, with joins shuffled or copied", async () => {
  const { run } = await enterProject({ ...salesProject(400), 'all.sql': QUERIES.join(';\nSELECT 0 AS next;\n') });
  const local = await run('sql all.sql --table sales --table shops.csv --format csv');
  const expected = local.stdout.split('next\n0\n');
  expect(expected, local.stderr).toHaveLength(QUERIES.length);
  for (const [at, query] of QUERIES.entries())
    for (const mostCopiedRows of / JOIN /.test(query) ? [-1, 100] : [-1])
      expect((await onFlink(query, {}, { mostCopiedRows })).join(''), query).toBe(expected[at]);
});

test.each([
  ['wordCount', /key: key.word\n.*merges.*key: key.word/s],
  ['latest', /key: key.shop\n/],
  ['running', /one task: it puts all rows in one order/],
])('the job %s gives the records of a local run', async (name, plan) => {
  const { run } = await enterProject(salesProject(400));
  const flags = { input: ['sales/0.csv', 'sales/'], set: ['most=2'] };
  const local = await run(`job ${name} -i sales/0.csv -i sales/ --set most=2 --format csv`);
  expect(local.code, local.stderr).toBe(0);
  expect((await onFlink(name, flags)).join('')).toBe(local.stdout);
  expect(await explainOnFlink(name, flags)).toMatch(plan);
});

test('the splits of one large file, and of Parquet, keep their order', async () => {
  const lines = Array.from({ length: 90_000 }, (_, id) => `${id},${'x'.repeat(95)}\n`);
  const { run } = await enterProject({ ...salesProject(4), 'big.csv': `id,text\n${lines.join('')}` });
  writeFileSync('trail.sql', 'SELECT id % 3 AS k, trail(id) AS t FROM t GROUP BY 1');
  writeFileSync('ids.sql', "SELECT id FROM 'big.csv'");
  const [local] = await Promise.all([run('sql trail.sql --table t=big.csv -f csv'), run('sql ids.sql -o big.parquet')]);
  const { nodes } = await queryJob('trail.sql', { flags: { table: ['t=big.csv'], output: ['out'] }, shards: 3 });
  expect(nodes[0].source.splits.length).toBeGreaterThan(1);
  for (const file of ['t=big.csv', 't=big.parquet'])
    expect((await onFlink('trail.sql', { table: [file] }, { round: 20_000 })).join('')).toBe(local.stdout);
});

test("a script's declarations and the warehouse's tables reach the workers, and the same job has the same splits", async () => {
  const { run, list } = await enterProject({
    ...salesProject(40),
    'load.sql': "CREATE TABLE kept AS SELECT * FROM 'sales/'",
    'query.sql': "CREATE TEMPORARY FUNCTION own AS 'trail'; SELECT shop, own(id) AS t FROM kept GROUP BY shop",
  });
  await run('sql load.sql');
  expect((await onFlink('query.sql')).join('')).toBe((await run('sql query.sql -f csv')).stdout);
  const nodesOf = async () => (await queryJob('query.sql', { flags: { output: ['out'] }, shards: 3 })).nodes;
  expect(await nodesOf()).toEqual(await nodesOf());
  expect(list()).not.toContain('out');
});

test('the stages in the manual are those that explain prints', async () => {
  const manual = readFileSync(new URL('../../docs/flink.md', import.meta.url), 'utf8');
  const [, query, stages] = /```sql\n(.*?)\n```\s+```text\n(.*?)\n```/s.exec(manual);
  await enterProject(salesProject(400));
  expect(await explainOnFlink(query, { table })).toBe(stages);
});

test('results may be empty, packed, or written by each task', async () => {
  await enterProject(salesProject(40));
  const [packed] = await onFlink('SELECT id FROM sales WHERE id < 0', { output: ['out.csv.gz'] });
  expect(String(gunzipSync(packed))).toBe('id\n');
  const parts = await onFlink('SELECT id FROM sales', { parallelOutput: true });
  const ids = parts.flatMap((part) => String(part).trim().split('\n').slice(1).map(Number));
  expect(ids.sort((a, b) => a - b)).toEqual([...Array(40).keys()]);
});

test('a checkpoint takes from a shard only what has come since the last', async () => {
  await enterProject(salesProject(4));
  const job = await jobOf(await queryJob('SELECT id FROM sales', { flags: { table, output: ['out'] }, shards: 1 }));
  const task = await openTask({ job, node: 1, task: 0, shards: new Map([[0, undefined]]) });
  const pieces = [1, 2, 3].flatMap(() => {
    task.receive(0, Buffer.alloc(10_000));
    return Array.from(task.checkpoint(), ([, state, isAddition]) => [Math.round(state.length / 10_000), isAddition]);
  });
  expect(pieces).toEqual([
    [0, false],
    [1, true],
    [1, true],
    [1, true],
  ]);
  task.close();
});

test('wide rows end a round long before their count would', async () => {
  await enterProject({ ...salesProject(4), 'ids.csv': `id\n${[...Array(12_000).keys()].join('\n')}\n` });
  const query = "SELECT lpad(cast(id AS string), 4000, 'x') FROM ids";
  const job = await jobOf(await queryJob(query, { flags: { table: ['ids.csv'], output: ['out'] }, shards: 1 }));
  const positions = [];
  await readSplit({ job, node: 0, split: 0, position: 0, send() {}, endRound: (position) => positions.push(position) });
  expect(positions[0]).toBeLessThan(12_000);
});

test('a task that has no room for its rows says what to do', async () => {
  const { path } = await enterProject(salesProject(4));
  vi.stubEnv('TMPDIR', path('missing'));
  onTestFinished(() => vi.unstubAllEnvs());
  await expect(onFlink('SELECT id FROM sales')).rejects.toThrow(/cannot keep its rows in .*missing: .*TMPDIR/);
});

test('a function that changes its argument keeps no state', async () => {
  await enterProject(salesProject(4));
  const stages = await explainOnFlink('SELECT list:add(list:create(), id) FROM sales', { table });
  expect(stages).not.toContain('keeps state');
});

test('a failing row or a changed file ends the job with its cause', async () => {
  await enterProject(salesProject(400));
  await expect(onFlink('SELECT sales:picky(id) FROM sales')).rejects.toThrow(/query:1:8: .*unlucky\n.*0.csv:98/);
  const submission = await queryJob('SELECT * FROM shops', { flags: { table, output: ['out'] }, shards: 3 });
  writeFileSync('shops.csv', 'shop,town\n');
  await expect(simulateBatch(await jobOf(submission), dice(1))).rejects.toThrow('has changed since the job was');
});

test.each([
  ['SELECT 1; SELECT 2', {}, 'cannot have a second query'],
  ['CREATE TABLE t AS SELECT 1 AS n', {}, 'cannot have a table that is written'],
  ['INSERT INTO t SELECT 1', {}, 'cannot have INSERT'],
  ['SELECT * FROM t', { table: ['t=-'] }, 'cannot read standard input'],
  ['SELECT * FROM t', { table: ['t=s3://data/t.csv'] }, 'only an app can read s3://data/t.csv'],
  ['SELECT 1', { output: undefined }, 'Add --output FOLDER'],
  ['SELECT 1', { time: ['ts'] }, '--time is not for SQL'],
  ['wordCount', {}, "a job's driver cannot run on Flink"],
  ['wordcont', {}, 'Did you mean "wordCount"?'],
])('%s with %j is refused before submission', async (given, flags, message) => {
  await enterProject(salesProject(4));
  await expect(onFlink(given, flags)).rejects.toThrow(message);
});

test.each([
  ['SELECT math:rand(7) FROM sales', 'math:rand keeps state from row to row'],
  [QUERIES[5], 'numbered keeps state from row to row'],
  ['SELECT sum(id) OVER (ORDER BY id) FROM sales', 'its window has no PARTITION BY'],
  ['SELECT id FROM sales LIMIT 3', 'its limit counts all rows'],
  [QUERIES[8], 'each round of its recursion needs the one before'],
])('explain --flink says why %s runs in one task', async (query, reason) => {
  await enterProject(salesProject(4));
  expect(await explainOnFlink(query, { table })).toContain(`no key, so it runs in one task: ${reason}`);
});
