import { gzipSync } from 'node:zlib';
import { ByteWriter, ParquetWriter } from 'hyparquet-writer';
import { snappyCompressor } from 'hysnappy';
import type { OutputerContext, Writer } from '../../sdk/index.js';
import { blame } from '../values/read.js';
import { DECIMALS_KEY } from './leaves.js';
import { storageOf } from './storage.js';

/** A row group ends at so many rows, or so many bytes by a rough count, since all of it waits in memory. */
const GROUP_ROWS = 100_000;
const GROUP_BYTES = 2 ** 25;
const CODECS = { snappy: 'SNAPPY', gzip: 'GZIP', none: 'UNCOMPRESSED' } as const;
/** The library's own Snappy is JavaScript, and slower than this one in WebAssembly. */
const COMPRESSORS = { SNAPPY: snappyCompressor(), GZIP: (page: Uint8Array) => gzipSync(page) };

export function openWriter(ctx: OutputerContext<unknown>, compression: keyof typeof CODECS): Writer {
  const columns = ctx.fields.map((field) => ({
    name: field.name,
    data: [] as unknown[],
    // The library's dictionaries do not tell 0 from -0.
    encoding: /\b(?:double|float)\b/.test(field.type) ? ('PLAIN' as const) : undefined,
    ...storageOf(field),
  }));
  const decimalTexts = columns.flatMap((column) => column.decimalTexts);
  const bytes = new ByteWriter();
  const file = new ParquetWriter({
    writer: bytes,
    schema: [{ name: 'root', num_children: columns.length }, ...columns.flatMap(({ elements }) => elements)],
    codec: CODECS[compression],
    compressors: COMPRESSORS,
    kvMetadata: decimalTexts.length > 0 ? [{ key: DECIMALS_KEY, value: JSON.stringify(decimalTexts) }] : undefined,
  });
  let rows = 0;
  let size = 0;

  function handOver(): void {
    ctx.write(bytes.getBytes().slice());
    bytes.index = 0;
  }

  function writeGroup(): void {
    const columnData = columns.map(({ name, data, encoding }) => ({ name, data: data.splice(0), encoding }));
    file.write({ columnData, rowGroupSize: GROUP_ROWS });
    handOver();
    rows = 0;
    size = 0;
  }

  return {
    write(row) {
      for (const { name, data, store } of columns) {
        try {
          data[rows] = store(row[name]);
        } catch (error) {
          for (const column of columns) column.data.length = Math.min(column.data.length, rows);
          throw blame(name, error);
        }
        size += roughSize(data[rows]);
      }
      if (++rows >= GROUP_ROWS || size >= GROUP_BYTES) writeGroup();
    },
    end() {
      writeGroup();
      file.finish();
      handOver();
    },
  };
}

function roughSize(value: unknown): number {
  if (typeof value === 'string') return 16 + value.length;
  if (typeof value !== 'object' || value === null) return 16;
  if (value instanceof Uint8Array) return 16 + value.length;
  return Object.values(value).reduce((sum: number, member) => sum + roughSize(member), 16);
}
