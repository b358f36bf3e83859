import { rmSync, writeFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { scalar } from 'millrace/sdk';
import { create } from 'tar';
import { expect, test } from 'vitest';
import { inFolder, open } from './support.js';

const peek = scalar({
  name: 'peek',
  params: { name: 'const string' },
  returns: 'string',
  async setup({ resources, constants: { name } }) {
    const text = name === 'rows' ? JSON.stringify(await resources.table(name)) : resources.text(name);
    return () => text;
  },
});

test('files, archives and tables reach the function that declares them, in a later session too', async () => {
  const files = { 'a.txt': 'plain', 'b.zip': zipSync({ 'in/z.txt': Buffer.from('zipped') }), 'in/t.txt': 'tarred' };
  const { db, at, path } = await inFolder(files, { functions: [peek] });
  create({ gzip: true, sync: true, cwd: path(''), file: path('c.tgz') }, ['./in']);
  await db.query(`ADD FILE ${at('a.txt')} AS words; ADD ARCHIVE ${at('b.zip')}; ADD ARCHIVE ${at('c.tgz')};
    CREATE TABLE t (n INT) PARTITIONED BY (k INT); ADD TABLE t PARTITION (k = 1) AS "rows";
    CREATE FUNCTION Look AS 'peek' USING 'words, b.zip,c.tgz,rows'; INSERT INTO t VALUES (5, 1), (6, 2)`);
  for (const name of ['b.zip', 'c.tgz']) rmSync(path(name));
  writeFileSync(path('a.txt'), 'newer');

  const later = await open({ warehouse: path('warehouse'), functions: [peek] });
  expect(
    await later.values("SELECT look('words'), look('b.zip/in/z.txt'), look('c.tgz/in/t.txt'), look('rows')"),
  ).toEqual([['plain', 'zipped', 'tarred', '[{"n":5,"k":1}]']]);
  expect(await later.values(`ADD FILE ${at('a.txt')} AS words -f; SELECT look('words')`)).toEqual([['newer']]);
  await expect(later.query("SELECT look('b.zip/in/y.txt')")).rejects.toThrow('Did you mean "in/z.txt"?');
  await expect(later.query("SELECT peek('words')")).rejects.toThrow('no resource "words"');
  await expect(later.query("SELECT peek('rows')")).rejects.toThrow('no table resource "rows"');
  expect(await later.values("DROP FUNCTION look; DROP RESOURCE b.zip; SHOW RESOURCES LIKE '*.*'")).toEqual([
    ['c.tgz', 'archive', null],
  ]);
});

test('functions are shown, replaced and dropped, and a temporary one is not kept', async () => {
  const { db, path } = await inFolder({}, { functions: [peek] });
  await db.query(`CREATE FUNCTION f AS 'lower'; CREATE OR REPLACE FUNCTION F AS 'upper'; CREATE FUNCTION IF NOT EXISTS f AS 'lower';
    CREATE TEMPORARY FUNCTION total AS 'sum'; CREATE FUNCTION g AS 'peek'`);
  expect(await db.values("SELECT f('a'), total(2)")).toEqual([['A', 2]]);

  const later = await open({ warehouse: path('warehouse') });
  expect(await later.query('SHOW FUNCTIONS')).toMatchObject([
    { name: 'F', kind: 'scalar' },
    { name: 'g', description: expect.stringContaining('cannot be loaded') },
  ]);
  expect(await later.query("SHOW FUNCTIONS LIKE 'upp_r'")).toMatchObject([{ name: 'upper' }]);
  await expect(later.query("SELECT g('x')")).rejects.toThrow('The function g cannot be loaded');
  await later.query('DROP FUNCTION f; DROP FUNCTION IF EXISTS f');
  await expect(db.query("SELECT f('a')")).rejects.toThrow('"f"');
});

test.each([
  ["ADD FILE '@/a.txt'; ADD FILE '@/a.txt'", 'Add -f'],
  ["ADD FILE '@/none.txt'", 'no such file'],
  ["ADD JAR '@/a.txt'", 'is not a Millrace bundle'],
  ["ADD ARCHIVE '@/a.txt'", 'not a whole zip or tar archive'],
  ["ADD FILE '@/a.txt' AS '../a'", 'slash'],
  ['ADD TABLE none', 'There is no table "none"'],
  ["CREATE FUNCTION f AS 'lower' USING 'none'", 'There is no resource "none"'],
  ["CREATE FUNCTION f AS 'node:fs.rmSync'", 'There is no function, module or ported class'],
  ["CREATE FUNCTION f AS 'lower'; CREATE FUNCTION F AS 'upper'", 'There is a function "F" already'],
  ["ADD FILE '@/a.txt'; CREATE FUNCTION f AS 'lower' USING 'a.txt'; DROP RESOURCE a.txt", 'f uses the resource'],
  ['DROP FUNCTION lower', 'was made with CREATE FUNCTION'],
])('%s is refused', async (script, message) => {
  const { db, path } = await inFolder({ 'a.txt': 'plain' });
  await expect(db.query(script.replaceAll('@', path('')))).rejects.toThrow(message);
});
