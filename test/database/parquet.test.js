import { readFileSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { DuckDBInstance } from '@duckdb/node-api';
import { Decimal } from 'millrace/sdk';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { jsonLines } from '../cli/millrace.js';
import { inFolder } from './support.js';

let connection;
beforeAll(async () => {
  connection = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();
});
afterAll(() => connection.closeSync());
const duck = async (sql) => (await connection.runAndReadAll(sql)).getRowsJson();

/** A value in DuckDB's SQL, and its type and value here. */
const VALUES = [
  ['true', 'bool', true],
  ['(-128)::TINYINT', 'byte', -128],
  ['300::SMALLINT', 'short', 300],
  ['70000', 'int', 70000],
  ['-5000000000', 'long', -5000000000],
  ['9007199254740993', 'long', 9007199254740993n],
  ["'-9223372036854775808'::BIGINT", 'long', -(2n ** 63n)],
  ['0.5::FLOAT', 'float', 0.5],
  ["'NaN'::DOUBLE", 'double', Number.NaN],
  ['-1.25::DECIMAL(4,2)', 'decimal(4,2)', new Decimal('-1.25')],
  ['1234567890123456.78::DECIMAL(18,2)', 'decimal(18,2)', new Decimal('1234567890123456.78')],
  [
    "'-1234567890123456789012345678.0123456789'::DECIMAL(38,10)",
    'decimal(38,10)',
    new Decimal('-1234567890123456789012345678.0123456789'),
  ],
  ["'é🌊'", 'string', 'é🌊'],
  ["'\\xFF\\x00'::BLOB", 'bytes', Uint8Array.of(255, 0)],
  ["DATE '1969-12-31'", 'date', new Date('1969-12-31')],
  ["TIMESTAMP '1969-12-31 23:59:59.125'", 'timestamp', new Date('1969-12-31T23:59:59.125Z')],
  ['[[1, NULL], [], NULL]', 'array<array<int>>', [[1, null], [], null]],
  [
    "MAP {1: 'a', 2: NULL}",
    'map<int,string>',
    new Map([
      [1, 'a'],
      [2, null],
    ]),
  ],
  [
    "{'a': [{'b': 9007199254740993}], 'c': NULL::INT}",
    'struct<a:array<struct<b:long>>,c:int>',
    { a: [{ b: 9007199254740993n }], c: null },
  ],
];
/** These come back in another type. */
const READ_ONLY = [
  ['4294967295::UINTEGER', 'long', 4294967295],
  ['18446744073709551615::UBIGINT', 'decimal(20,0)', new Decimal('18446744073709551615')],
  ["TIMESTAMP_NS '1969-12-31 23:59:59.9999'", 'timestamp', new Date(-1)],
  ["TIME '01:02:03.25'", 'string', '01:02:03.25'],
  ["'00000000-0000-0000-0000-0000000000ff'::UUID", 'string', '00000000-0000-0000-0000-0000000000ff'],
  ['[0.10::DECIMAL(20,2)]', 'array<decimal>', [new Decimal('0.1')]],
  ['\'{"a":1}\'::JSON', 'object', { a: 1 }],
];
const select = (values) =>
  `SELECT ${values.map(([sql], at) => `CASE WHEN i % 3 < 2 THEN ${sql} END AS c${at}`)} FROM range(30) t(i)`;

test.each(['snappy', 'zstd', 'gzip', 'brotli', 'lz4', 'uncompressed'])(
  "reads DuckDB's types under %s",
  async (codec) => {
    const { db, at } = await inFolder();
    const all = [...VALUES, ...READ_ONLY];
    const version = codec === 'zstd' ? 'V2' : 'V1';
    await duck(`COPY (${select(all)}) TO ${at('t.parquet')} (COMPRESSION ${codec}, PARQUET_VERSION ${version})`);
    expect(await db.types(at('t.parquet'))).toEqual(all.map(([, type], index) => `c${index} ${type}`));
    const rows = await db.values(`SELECT * FROM ${at('t.parquet')}`);
    expect(rows.slice(28)).toEqual([all.map(([, , value]) => value), all.map(() => null)]);
  },
);

const ZSTANDARD = Buffer.of(0x28, 0xb5, 0x2f, 0xfd);
/** Its Huffman weights are coded with one symbol that takes no bits, so a decoder never uses up their stream. */
const ENDLESS_FRAME = [
  ZSTANDARD,
  [0x20, 16], // One segment of 16 bytes
  [0x5d, 0, 0], // The last block: compressed, 11 bytes
  [0x02, 0xc1, 0x01], // 16 literals in 7 bytes
  [5, 0xf0, 0x03, 0, 0, 1], // The weights: their length, the table and the stream
  [1, 0], // The literals, and no sequences
];

test('a Zstandard page that never comes to an end is stopped, and the next file is read', async () => {
  const { db, at, path } = await inFolder();
  await duck(`COPY (SELECT i FROM range(100) t(i)) TO ${at('sound.parquet')} (COMPRESSION zstd)`);
  const bytes = readFileSync(path('sound.parquet'));
  Buffer.concat(ENDLESS_FRAME.map((part) => Buffer.from(part))).copy(bytes, bytes.indexOf(ZSTANDARD));
  writeFileSync(path('endless.parquet'), bytes);

  // The real limit stops the real decoder, only sooner.
  const { runInContext } = Script.prototype;
  const hasty = vi.spyOn(Script.prototype, 'runInContext').mockImplementation(function (context, options) {
    return runInContext.call(this, context, { ...options, timeout: Math.ceil(options.timeout / 100) });
  });
  onTestFinished(() => hasty.mockRestore());
  await expect(db.query(`SELECT * FROM ${at('endless.parquet')}`)).rejects.toThrow(
    /endless\.parquet.*never comes to an end/,
  );
  expect(hasty).toHaveBeenCalledTimes(2);
  hasty.mockRestore();
  expect(await db.values(`SELECT sum(i) FROM ${at('sound.parquet')}`)).toEqual([[4950]]);
});

test.each(['snappy', 'gzip', 'none'])('DuckDB reads back the same types and values under %s', async (compression) => {
  const { db, at } = await inFolder();
  await duck(`COPY (${select(VALUES)}) TO ${at('in.parquet')}`);
  await db.query(`CREATE EXTERNAL TABLE o WITH SERDEPROPERTIES ('compression' = '${compression}') LOCATION ${at('out.parquet')}
    AS SELECT * FROM ${at('in.parquet')}`);
  for (const verb of ['DESCRIBE', ''])
    expect(await duck(`${verb} FROM ${at('out.parquet')}`)).toEqual(await duck(`${verb} FROM ${at('in.parquet')}`));
});

test('partition folders pass both ways', async () => {
  const { db, at } = await inFolder();
  const rows = "(VALUES (1, 'a/b=c é'), (2, NULL), (3, '..')) v(n, k)";
  await duck(`COPY (FROM ${rows}) TO ${at('in')} (FORMAT parquet, PARTITION_BY k)`);
  await db.query(`CREATE EXTERNAL TABLE o PARTITIONED BY (k) LOCATION ${at('out')} AS SELECT * FROM ${at('in')}`);
  expect(await db.values('SELECT * FROM o ORDER BY n')).toEqual(await duck(`FROM ${rows}`));
  expect(await duck(`SELECT n, k FROM ${at('out/*/*.parquet')} ORDER BY n`)).toEqual(await duck(`FROM ${rows}`));
});

test('what Parquet has no type for is kept exactly too', async () => {
  const { db } = await inFolder();
  const third = new Decimal(1).div(3);
  const rows = [
    { d: third, ds: new Map([['__proto__', third]]), o: { n: 2n ** 60n }, x: -0, e: '' },
    { d: null, ds: new Map(), o: 'text', x: 0, e: null },
  ];
  rows.push({ ...rows[1], x: 0.5 });
  await db.register('t', [...rows, ...rows, ...rows]);
  await db.query('CREATE TABLE u AS SELECT * FROM t; CREATE TABLE none AS SELECT * FROM t WHERE false');
  expect(await db.query('SELECT * FROM u')).toEqual([...rows, ...rows, ...rows]);
  expect(await db.query('SELECT * FROM none')).toEqual([]);
});

test('columns and row groups that a query does not need are not read', async () => {
  const { db, at, path } = await inFolder();
  await duck(`COPY (SELECT i, 's' || (10000 + i) AS s, DATE '2000-01-01' + i::INT AS d, CASE WHEN i = 5 THEN 'NaN'::DOUBLE ELSE i END AS x, -i AS spoilt
    FROM range(6144) t(i)) TO ${at('t.parquet')} (ROW_GROUP_SIZE 2048)`);
  const chunks =
    await duck(`SELECT coalesce(dictionary_page_offset, data_page_offset) FROM parquet_metadata(${at('t.parquet')})
    WHERE row_group_id = 1 OR path_in_schema = 'spoilt'`);
  const bytes = readFileSync(path('t.parquet'));
  for (const [offset] of chunks) bytes.fill(255, Number(offset), Number(offset) + 20);
  writeFileSync(path('t.parquet'), bytes);

  const count = async (condition) =>
    (await db.values(`SELECT count(i) FROM ${at('t.parquet')} WHERE ${condition}`))[0][0];
  expect(await count('i < 2048')).toBe(2048);
  expect(await count('4096 <= i')).toBe(2048);
  expect(await count("s = 's15000'")).toBe(1);
  expect(await count("d < DATE '2000-01-03'")).toBe(2);
  expect(await count('x >= 6000')).toBe(144);
  await expect(count('i <= 2048')).rejects.toThrow('t.parquet: i: the column is damaged');
  writeFileSync(path('t.parquet'), bytes.subarray(0, 500));
  await expect(count('true')).rejects.toThrow('cut short');
});

test('millrace run reads and writes Parquet, from a file or a pipe', async () => {
  const { at, run, read } = await inFolder({
    'app.siddhi': 'define stream In (id long, price double);\nfrom In[price > 1] insert into Out;',
  });
  await duck(`COPY (FROM (VALUES (1, 0.5), (9007199254740993, 2.5)) v(ID, price)) TO ${at('in.parquet')}`);
  expect(await run('run app.siddhi -i in.parquet -o out.parquet')).toMatchObject({ code: 0, stderr: '' });
  expect(await duck(`FROM ${at('out.parquet')}`)).toEqual([['9007199254740993', 2.5]]);
  expect(jsonLines((await run('run app.siddhi -i -', read('in.parquet', null))).stdout)).toMatchObject([
    { price: 2.5 },
  ]);
});
