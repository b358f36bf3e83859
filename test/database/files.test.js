import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { TableError } from 'millrace';
import { Decimal } from 'millrace/sdk';
import { describe, expect, test } from 'vitest';
import { inFolder, quiet } from './support.js';

/** More than inference looks at. */
const FILLER = 12_000;
const PADDING = 'x'.repeat(100);

describe('a CSV column', () => {
  test.each([
    ['1\n-2', 'long', [1, -2]],
    ['1.5\n"2.25"\n4', 'double', [1.5, 2.25, 4]],
    ['00420\n12345', 'string', ['00420', '12345']],
    ['7e2\n1', 'string', ['7e2', '1']],
    ['1e-3\n1.5E2', 'double', [0.001, 150]],
    ['+4712345678', 'string', ['+4712345678']],
    ['"1,2"\n3', 'string', ['1,2', '3']],
    ['"1,234.5"\n3', 'double', [1234.5, 3]],
    ['9007199254740993\n1', 'long', [9007199254740993n, 1]],
    ['9007199254740993\n0.5', 'decimal', [new Decimal('9007199254740993'), new Decimal('0.5')]],
    ['99999999999999999999', 'decimal', [new Decimal('99999999999999999999')]],
    ['(1.50)\n2', 'double', [-1.5, 2]],
    ['TRUE\nfalse', 'bool', [true, false]],
    ['no\nyes', 'string', ['no', 'yes']],
    ['01/02/2026\n13/02/2026', 'date', [new Date('2026-02-01'), new Date('2026-02-13')]],
    ['2026-01-02\n2026-01-02 03:04', 'timestamp', [new Date('2026-01-02'), new Date('2026-01-02T03:04Z')]],
    ['2026-13\n1.2.3', 'string', ['2026-13', '1.2.3']],
    ['\n\\N', 'string', [null, null]],
  ])('of %j is %s', async (cells, type, values) => {
    const { db, at } = await inFolder({ 't.csv': `k,v\n${cells.replace(/^/gm, 'a,')}\n` });
    expect(await db.types(at('t.csv'))).toEqual(['k string', `v ${type}`]);
    expect((await db.values(`SELECT v FROM ${at('t.csv')}`)).flat()).toEqual(values);
  });

  test('with n/a among its numbers is reported by line, unless that is named as null', async () => {
    const { db, at, path } = await inFolder({ 't.csv': 'v\n1.5\n"2.25"\n4\nn/a\n' });
    await expect(db.query(`SELECT sum(v) FROM ${at('t.csv')}`)).rejects.toThrow(
      't.csv:5: v: expected double, got "n/a"',
    );
    await db.register('t', path('t.csv'), undefined, { options: { null: 'n/a' } });
    expect(await db.values('SELECT sum(v), count(v) FROM t')).toEqual([[7.75, 3]]);
  });

  test.each(['n/a', '00420', '1.5'])('refuses a late %s among whole numbers, if the query reads it', async (cell) => {
    const { db, at, path } = await inFolder({ 't.csv': `v,s\n${`1,${PADDING}\n`.repeat(FILLER)}${cell},y\n` });
    await expect(db.query(`SELECT max(v) FROM ${at('t.csv')}`)).rejects.toThrow(
      `t.csv:${FILLER + 2}: v: expected long, got "${cell}"`,
    );
    expect(await db.values(`SELECT max(s) FROM ${at('t.csv')}`)).toEqual([['y']]);
    await db.register('t', path('t.csv'), undefined, { types: { V: 'string' } });
    expect(await db.values("SELECT v FROM t WHERE s = 'y'")).toEqual([[cell]]);
  });

  test('of numbers with a stray word is text, with a warning', async () => {
    const said = [];
    const logger = { ...quiet, warn: (message) => said.push(message) };
    const { db, path } = await inFolder({ 't.csv': 'v,zip\n9,00420\n10,12345\nTotal,12346\n' }, { logger });
    await db.register('t', path('t.csv'), undefined, { types: { v: 'string' } });
    await db.register('t', path('t.csv'));
    expect(said).toEqual([expect.stringContaining('v is read as text, because line 4 has "Total"')]);
  });

  test('of numbers with their unit is text, with a warning', async () => {
    const said = [];
    const logger = { ...quiet, warn: (message) => said.push(message) };
    const { db, path } = await inFolder({ 't.csv': 'v,seat\n9 kg,12A\n10.5 kg,12B\n' }, { logger });
    await db.register('t', path('t.csv'));
    expect(said).toEqual([expect.stringContaining('v is read as text, because line 2 has "9 kg"')]);
  });

  test('of dates in an unknown order is not guessed', async () => {
    const { db, at } = await inFolder({ 't.csv': 'd\n01/02/2026\n' });
    await expect(db.query(`SELECT * FROM ${at('t.csv')}`)).rejects.toThrow('date-order');
  });
});

test.each([
  ['semicolons and decimal commas', 'a;b\r\nx;1,5\r\n', 0],
  ['a declared delimiter', '\ufeffsep=|\na|b\nx|1.5\n', 0],
  ['a title', 'Report,\n\na,b\nx,1.5\n', 1],
  ['gzip', gzipSync('a\tb\nx\t1.5\n'), 0],
  ['JSON by its content', '{"a":"x","b":1.5}\n', 0],
])('%s is read with no options', async (_, content, warnings) => {
  const said = [];
  const { db, at } = await inFolder({ data: content }, { logger: { ...quiet, warn: (message) => said.push(message) } });
  expect(await db.query(`SELECT * FROM ${at('data')}`)).toEqual([{ a: 'x', b: 1.5 }]);
  expect(said).toHaveLength(warnings);
});

test('columns with no name are numbered', async () => {
  const { db, at, path } = await inFolder({ 't.csv': ',a\n0,x\n' });
  expect(await db.query(`SELECT * FROM ${at('t.csv')}`)).toEqual([{ column1: 0, a: 'x' }]);
  await db.register('t', path('t.csv'), undefined, { options: { header: false } });
  expect(await db.query('SELECT * FROM t')).toEqual([
    { column1: null, column2: 'a' },
    { column1: 0, column2: 'x' },
  ]);
});

describe('JSON', () => {
  test('keeps text as text, longs exact, and its nesting', async () => {
    const lines = '{"zip":"00420","n":9007199254740993,"p":{"tags":[1]}}\n{"lot":"7e2","p":{"x":0.5}}\n';
    const { db, at } = await inFolder({ 't.jsonl': lines });
    expect(await db.query(`SELECT * FROM ${at('t.jsonl')}`)).toEqual([
      { zip: '00420', n: 9007199254740993n, p: { tags: [1], x: null }, lot: null },
      { zip: null, n: null, p: { tags: null, x: 0.5 }, lot: '7e2' },
    ]);
  });

  test.each([
    ['{"v":"00420"}', 'v: expected long, got "00420"'],
    ['{"v":1,"w":2}', 'the member "w" is new'],
  ])('reports a late %s', async (line, message) => {
    const { db, at } = await inFolder({ 't.jsonl': `${`{"v":1,"s":"${PADDING}"}\n`.repeat(FILLER)}${line}\n` });
    await expect(db.query(`SELECT * FROM ${at('t.jsonl')}`)).rejects.toThrow(`t.jsonl:${FILLER + 1}: ${message}`);
  });
});

describe('folders', () => {
  const files = {
    'sales/year=2025/city=S%C3%A3o%20Paulo/a.csv': 'n,s\n1,x\n',
    'sales/year=2026/city=__HIVE_DEFAULT_PARTITION__/a.csv': 's,n\ny,2.5\n',
    'sales/year=2027/city=007/a.csv': 'n,s\n3,z\n4\n',
    'sales/_SUCCESS': '',
    'sales/README.md': 'Sales',
  };

  test('give partition columns, and a condition on them skips files', async () => {
    const { db, at } = await inFolder(files);
    expect(await db.values(`SELECT * FROM ${at('sales')} WHERE year + 1 < 2028`)).toEqual([
      [1, 'x', 2025, 'São Paulo'],
      [2.5, 'y', 2026, null],
    ]);
    expect(await db.values(`SELECT n FROM ${at('sales/*202[56]/**/*.csv')} WHERE city IS NULL`)).toEqual([[2.5]]);
    await expect(db.query(`SELECT n FROM ${at('sales')}`)).rejects.toThrow('a.csv:3: expected 2 cells, found 1');
  });

  test('are listed anew for each query, and a schema may name their keys', async () => {
    const { db, path } = await inFolder({ 'd/k=01/a.csv': 'n\n1\n' });
    await db.register('t', path('d'), { n: 'int', k: 'int' });
    writeFileSync(path('d/k=01/b.csv'), 'n\n2\n');
    expect(await db.values('SELECT n, k FROM t')).toEqual([
      [1, 1],
      [2, 1],
    ]);
  });
});

test.each([
  ['missing.csv', 'There is no file'],
  ['*.tsv', 'There are no files in'],
  ['empty.csv', 'is empty'],
  ['twice.csv', 'twice.csv:1: the header has more than one column a'],
  ['latin.csv', '--encoding'],
  ['broken.json', 'broken.json:1: '],
  ['text.parquet', 'it is not a Parquet file'],
  ['', 'more than one format'],
])('registering %j is refused', async (name, message) => {
  const { db, path } = await inFolder({
    'empty.csv': '',
    'twice.csv': 'a,a\n1,2\n',
    'latin.csv': Buffer.from('a\né\n', 'latin1'),
    'broken.json': '{"a":}',
    'text.parquet': 'a,b\n',
  });
  const error = await db.register('t', path(name)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(TableError);
  expect(error.message).toContain(message);
});
