import { readFileSync, writeFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { ByteWriter, parquetWriteBuffer } from 'hyparquet-writer';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import { expect, test } from 'vitest';
import { inFolder, times } from '../database/support.js';
import { damage, expectProperOutcomes, overwrite } from './damage.js';

const ROWS = times(40, (n) => ({
  id: n * 1000,
  name: n % 5 === 0 ? null : `mill ${n % 3}`,
  paid: n < 30,
  tags: times(n % 3, (at) => `tag ${at}`),
}));

const ours = (compression) => async () => {
  const { db, at, path } = await inFolder();
  await db.register('t', ROWS);
  await db.query(`CREATE EXTERNAL TABLE o WITH SERDEPROPERTIES ('compression' = '${compression}')
    LOCATION ${at('a.parquet')} AS SELECT * FROM t`);
  return readFileSync(path('a.parquet'));
};

const deltas = () =>
  parquetWriteBuffer({
    codec: 'UNCOMPRESSED',
    columnData: [
      { name: 'id', data: ROWS.map(({ id }) => id), type: 'INT32', encoding: 'DELTA_BINARY_PACKED' },
      { name: 'a', data: ROWS.map(({ name }) => name), type: 'STRING', encoding: 'DELTA_BYTE_ARRAY' },
      { name: 'b', data: ROWS.map(({ name }) => name), type: 'STRING', encoding: 'DELTA_LENGTH_BYTE_ARRAY' },
    ],
  });

const FILES = { plain: ours('none'), snappy: ours('snappy'), deltas };

test.each(Object.keys(FILES))('a damaged Parquet file (%s) gives rows or a proper error', async (kind) => {
  const { db, at, path } = await inFolder();
  const bytes = Buffer.from(await FILES[kind]());
  const read = (content) => {
    writeFileSync(path('a.parquet'), content);
    return db.query(`SELECT * FROM ${at('a.parquet')} WHERE id >= 0`);
  };
  expect(await read(bytes)).toHaveLength(ROWS.length);
  await expectProperOutcomes({ runs: 80, errors: ['CompileError', 'QueryError', 'TableError'] }, (roll) =>
    read((roll.chance(0.8) ? overwrite : damage)(bytes, roll)),
  );
});

/** A file of one page of a column `n`, which is sound as it stands: a run of ten times true. */
function onePage({ body = [2, 0, 0, 0, 20, 1], encoding = 'RLE', type = 'BOOLEAN', count = 10, crc, ...footer }) {
  const { rows = 10n, values = 10n } = footer;
  const writer = new ByteWriter();
  writer.appendBytes(Buffer.from('PAR1'));
  writePageHeader(writer, {
    type: 'DATA_PAGE',
    uncompressed_page_size: body.length,
    compressed_page_size: body.length,
    crc: crc ?? crc32(Buffer.from(body)) | 0,
    data_page_header: {
      num_values: count,
      encoding,
      definition_level_encoding: 'RLE',
      repetition_level_encoding: 'RLE',
    },
  });
  writer.appendBytes(body);
  const size = BigInt(writer.offset - 4);
  const chunk = { type, encodings: [encoding], path_in_schema: ['n'], codec: 'UNCOMPRESSED', num_values: values };
  const meta_data = { ...chunk, total_uncompressed_size: size, total_compressed_size: size, data_page_offset: 4n };
  writeMetadata(writer, {
    version: 1,
    schema: [
      { name: 'root', num_children: 1 },
      { name: 'n', type, repetition_type: 'REQUIRED' },
    ],
    num_rows: rows,
    row_groups: [{ columns: [{ file_offset: 4n, meta_data }], total_byte_size: size, num_rows: rows }],
  });
  writer.appendBytes(Buffer.from('PAR1'));
  return writer.getBytes();
}

const MINUS_ONE = [255, 255, 255, 255, 15];
/** Ten numbers from 0, each `step` more than the last. */
const rising = (step) => [128, 1, 4, 10, 0, 2 * step, 0, 0, 0, 0];

test.each([
  ['a page of 10 values has a run of 1073741823', { body: [6, 0, 0, 0, 254, 255, 255, 255, 7, 1] }],
  ['a page ends in the middle of a run', { body: [2, 0, 0, 0, 5, 1] }],
  ['a page claims more than the 10 values', { count: 2 ** 30 }],
  ['a page does not match its checksum', { crc: 1 }],
  ['a page lacks its dictionary', { encoding: 'RLE_DICTIONARY' }],
  ['a block of a negative size', { type: 'INT32', encoding: 'DELTA_BINARY_PACKED', body: [8, ...MINUS_ONE, 10, 0, 0] }],
  [
    'a value repeats 50 bytes of one that has 0',
    { type: 'BYTE_ARRAY', encoding: 'DELTA_BYTE_ARRAY', body: [...rising(50), ...rising(0)] },
  ],
  ['a row group has more rows than values', { rows: 2n ** 40n }],
  ['at most 100000000 are read', { rows: 2n ** 30n, values: 2n ** 30n }],
])('Parquet is refused where %s', async (cause, change) => {
  const { db, at } = await inFolder({ 'sound.parquet': onePage({}), 'a.parquet': onePage(change) });
  expect(await db.values(`SELECT count(*) FROM ${at('sound.parquet')} WHERE n`)).toEqual([[10]]);
  await expect(db.query(`SELECT n FROM ${at('a.parquet')}`)).rejects.toThrow(new RegExp(`a\\.parquet: .*${cause}`));
});
