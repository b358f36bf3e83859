import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { jsonLines, millrace, project } from '../cli/millrace.js';

const FILES = { 't.csv': 'zip,n\n00420,1\n12345,2\n' };
const pathOf = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));

test('a query reads standard input twice, and makes no warehouse', async () => {
  const { run, list } = project({});
  const query = 'SELECT\na.zip,CAST(b.n\nAS\nDECIMAL(4,2))n\nFROM\nt\na,t\nb\nWHERE\na.n<b.n';
  expect(await run(`sql ${query} --table t=- -f csv`, FILES['t.csv'])).toEqual({
    code: 0,
    stdout: 'zip,n\n00420,2.00\n',
    stderr: '',
  });
  expect(list()).toEqual([]);
});

test('a script stops at its first error, and keeps what it has done', async () => {
  const { run, list } = project(FILES);
  const script = "CREATE TABLE u AS SELECT * FROM t;\nSELECT CAST(zip || 'x' AS INT) FROM t;\nDROP TABLE u;";
  const { code, stderr } = await run('sql --table t.csv --warehouse w --type n=string', script);
  expect(code).toBe(1);
  expect(stderr).toMatch(/^Created the table u with 2 rows\nerror: standard input:2:\d+: .*\n.* at t.csv:2 /);
  expect(
    jsonLines((await run('sql --warehouse w --memory 1MB --workers 1', 'SELECT max(n) AS n FROM u')).stdout),
  ).toEqual([{ n: '2' }]);
  expect(list()).toEqual(['t.csv', 'w']);
});

test.each([
  ['-o old.csv', "SELECT CAST(zip || 'x' AS INT) FROM 't.csv'", 1, '00420x'],
  ['-o old.csv', "SELECT * FROM 'old.csv'", 2, 'is also an input'],
  ['-o old.csv', 'SELECT 1; SELECT 2', 2, 'the rows of one statement'],
  ['--memory lots', 'SELECT 1', 2, 'a size such as'],
  ['--table t=none.csv', 'SELECT 1', 2, 'There is no file none.csv'],
  ['none.sql', '', 2, 'cannot read none.sql'],
])('sql %s on %j fails, and changes nothing', async (flags, script, code, message) => {
  const { run, read, list } = project({ ...FILES, 'old.csv': 'a\n1\n' });
  expect(await run(`sql ${flags}`, script)).toMatchObject({ code, stderr: expect.stringContaining(message) });
  expect([read('old.csv'), list()]).toEqual(['a\n1\n', ['old.csv', 't.csv']]);
});

test('check and explain follow a script without running it', async () => {
  const start = "CREATE TABLE u AS SELECT * FROM 't.csv';\nCREATE FUNCTION f AS 'upper';\n";
  const { run, list } = project({
    ...FILES,
    'good.sql': `${start}SELECT f(zip) FROM u WHERE n > 1;`,
    'bad.sql': `${start}SELECT zap FROM u;\nINSERT INTO v VALUES (1);`,
  });
  const { code, stderr } = await run('check bad.sql');
  expect([code, stderr.match(/^bad.sql:\d+/gm)]).toEqual([2, ['bad.sql:3', 'bad.sql:4']]);
  expect((await run('explain good.sql')).stdout).toMatch(/scan t.csv.*filter n > 1\s+scan u/s);
  expect(list()).toEqual(['bad.sql', 'good.sql', 't.csv']);
});

test('a new storage handler passes its tests, and stores a table', async () => {
  const { run } = project({});
  await run('new storageHandler bars');
  expect(await run('test')).toMatchObject({ code: 0 });
  const script = "CREATE EXTERNAL TABLE t STORED BY 'bars' LOCATION 'd' AS SELECT 'a' AS s, 2 AS n; SELECT * FROM t";
  expect(jsonLines((await run('sql', script)).stdout)).toEqual([{ s: 'a', n: 2 }]);
});

test("the page's SQL runs", async () => {
  const blocks = readFileSync(pathOf('docs/sql-tables.md'), 'utf8').matchAll(/^```sql\n(.*?)^```$/gms);
  const { stdout } = await project({}).run('sql', Array.from(blocks, ([, code]) => code).join(''));
  expect(jsonLines(stdout).map(Object.values)).toEqual([
    ['2026-03-02', 4.5],
    ['2026-03-03', 11],
    ['tea', 4.5, 2026],
  ]);
});

/** Follows an example's README in a copy of it, and gives the rows of its last command. */
async function followReadme(name) {
  const folder = project({});
  cpSync(pathOf(`examples/${name}`), folder.path(''), { recursive: true });
  let rows;
  for (const [, command] of folder.read('README.md').matchAll(/^npx millrace (.*)$/gm)) {
    const { code, stdout, stderr } = await millrace(folder.path(''), command);
    expect(code, stdout + stderr).toBe(0);
    if (command.startsWith('sql')) rows = jsonLines(stdout).map(Object.values);
  }
  return { ...folder, rows };
}

test('the example sql-functions, also where only its warehouse is', async () => {
  const { rows, path } = await followReadme('sql-functions');
  expect(rows).toEqual([['abc'], ['dev', 9], ['ops', 25], ['wheel', 1], ['turns', 1], ['water', 2]]);
  const elsewhere = await project({}).run(`sql --warehouse ${path('warehouse')}`, "SELECT lower_test('É') AS e");
  expect(jsonLines(elsewhere.stdout)).toEqual([{ e: 'é' }]);
});

test('the example fixed-width', async () => {
  const { rows, path, read } = await followReadme('fixed-width');
  expect(rows).toEqual([
    ['00421', 'Plum jam', 15.75],
    ['01200', 'Olive oil', 110],
  ]);
  expect(read(`reorder/${readdirSync(path('reorder'))[0]}`)).toBe(
    '00421 Plum jam     15.75\n01200 Olive oil   110.00\n',
  );
});
