import { closeSync, fsyncSync, openSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { reasonOf } from '../../../catalog/file-errors.js';
import type { Batch } from '../../../plan/relational/table-source.js';
import { keyOf, type Outputer, type TableField, type Writer } from '../../../sdk/index.js';
import { rowMaker } from '../rows.js';
import { TableError } from '../table-error.js';
import type { FileSet } from './file-table.js';
import { encodingOf, type Format, optionsFor } from './format.js';
import { type Partition, spellPartition } from './partitions.js';

/** Text is written in blocks of about this many characters. */
const BLOCK = 2 ** 18;

export interface Destination extends Pick<FileSet, 'columns' | 'partitionedBy' | 'format'> {
  readonly name: string;
  readonly gzip?: boolean;
  /** Makes a file even of no rows. */
  readonly always?: boolean;
  pathFor(partition: Partition): string;
}

export interface Written {
  readonly path: string;
  readonly partition: Partition;
  readonly rows: number;
  readonly size: number;
}

export function outputerOf({ outputer, spec }: Format): Outputer {
  if (!outputer) throw new TableError(`The format ${spec.name} has no outputer, so its tables cannot be written`);
  if (encodingOf(spec) === 'utf-8') return outputer;
  throw new TableError(`Tables are written in UTF-8, but this one has the encoding ${encodingOf(spec)}`);
}

/** Starts a file each time that the partition changes. All is on disk on return. It is for the caller to remove them. */
export async function writeFiles(batches: AsyncIterable<Batch>, destination: Destination): Promise<Written[]> {
  const { columns: fields, partitionedBy } = destination;
  const makeRow = rowMaker(fields);
  const written: Written[] = [];
  let file: OpenFile | undefined;
  let values: unknown[] = [];
  try {
    for await (const { length, columns } of batches) {
      const keys = columns.slice(fields.length);
      for (let row = 0; row < length; row++) {
        if (!file || !keys.every((key, at) => Object.is(keyOf(key[row]), keyOf(values[at])))) {
          if (file) written.push(file.end());
          values = keys.map((key) => key[row]);
          file = new OpenFile(destination, spellPartition(partitionedBy, values));
          await file.start();
        }
        file.write(makeRow(columns, row));
      }
    }
    if (!file && destination.always) {
      file = new OpenFile(destination, []);
      await file.start();
    }
    return file ? [...written, file.end()] : written;
  } finally {
    file?.close();
  }
}

class OpenFile {
  private readonly path: string;
  private descriptor: number | undefined;
  private writer: Writer | undefined;
  private pending = '';
  private rows = 0;
  private size = 0;

  constructor(
    private readonly destination: Destination,
    private readonly partition: Partition,
  ) {
    this.path = destination.pathFor(partition);
  }

  async start(): Promise<void> {
    const { name, columns, format } = this.destination;
    const outputer = outputerOf(format);
    const fields: readonly TableField[] = columns;
    try {
      this.descriptor = openSync(this.path, 'wx');
      const options = optionsFor(outputer, format.spec);
      this.writer = await outputer.open({ name, fields, options, write: (data) => this.append(data) });
    } catch (error) {
      throw this.failure(error);
    }
  }

  write(row: Readonly<Record<string, unknown>>): void {
    try {
      this.writer?.write(row);
      this.rows++;
    } catch (error) {
      throw this.failure(error);
    }
  }

  end(): Written {
    try {
      this.writer?.end?.();
      this.put(this.pending);
      fsyncSync(this.descriptor as number);
    } catch (error) {
      throw this.failure(error);
    }
    this.close();
    return { path: this.path, partition: this.partition, rows: this.rows, size: this.size };
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private append(data: string | Uint8Array): void {
    if (typeof data === 'string') this.pending += data;
    if (typeof data === 'string' && this.pending.length < BLOCK) return;
    if (this.pending !== '') this.put(this.pending);
    this.pending = '';
    if (typeof data !== 'string') this.put(data);
  }

  private put(data: string | Uint8Array): void {
    const bytes = this.destination.gzip ? gzipSync(data) : Buffer.from(data);
    writeFileSync(this.descriptor as number, bytes);
    this.size += bytes.length;
  }

  private failure(cause: unknown): TableError {
    return new TableError(`Cannot write ${this.destination.name}: ${reasonOf(cause)}`, { cause });
  }
}
