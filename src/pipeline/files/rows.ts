import { setImmediate } from 'node:timers/promises';
import type { Catalog } from '../../catalog/catalog.js';
import { describeFault } from '../../catalog/file-errors.js';
import { formatOfContent, formatOfFile } from '../../catalog/formats.js';
import { encodingNamed, seekable } from '../../engine/database/files/bytes.js';
import { decoding, type Extractor, type Field, type FileIndex, type Reader, rowsOfIndex } from '../../sdk/index.js';
import { CommandError, EXIT } from './exit.js';
import { FormatOptions, formatNamed } from './formats.js';
import { type Input, STANDARD } from './input-file.js';

export interface ReadFlags {
  readonly inputFormat?: string;
  readonly inputOption?: readonly string[];
  readonly encoding?: string;
}

export interface Row {
  readonly line: number;
  /** In epoch milliseconds, once a replay has worked it out. */
  time: number | undefined;
  readonly values: unknown[];
}

export interface Rejection {
  readonly line: number;
  readonly message: string;
  readonly input: unknown;
}

/** Rows and rejections in the order of the file. Where one batch ends and the next begins has no meaning. */
export type Batches = AsyncIterable<readonly (Row | Rejection)[]>;

const INDEXED_BATCH = 4096;

export function encodingOf({ encoding }: ReadFlags): string {
  return encodingNamed(encoding, (problem) => new CommandError(`--encoding ${problem}`));
}

/** Reads input files as the flags say. */
export class Readers {
  readonly options: FormatOptions;
  private readonly encoding: string;

  constructor(
    private readonly catalog: Catalog,
    private readonly flags: ReadFlags,
  ) {
    this.options = new FormatOptions('--input-option', flags.inputOption);
    this.encoding = encodingOf(flags);
  }

  async open(file: Input, fields: readonly Field[]): Promise<Batches> {
    const format = await this.formatOf(file);
    const { index } = format;
    const { path, size } = file;
    if (index && size !== undefined && path !== STANDARD)
      return this.options.open(format, (options) =>
        indexed(file, () => index(file.remote ?? seekable({ path, size }), options), fields),
      );
    const pending: (Row | Rejection)[] = [];
    const reader = await this.options.open(format, (options) =>
      format.open({
        fields,
        options,
        emit: (values, line) => pending.push({ line, time: undefined, values }),
        reject: (message, line, input) => pending.push({ line, message, input }),
      }),
    );
    return batches(file, format.binary ? reader : decoding(reader, this.encoding), pending);
  }

  async formatOf(file: Input): Promise<Extractor> {
    const { catalog, flags } = this;
    if (flags.inputFormat !== undefined) return formatNamed(catalog, 'extractor', flags.inputFormat);
    return (
      formatOfFile(catalog, 'extractor', file.path) ??
      formatNamed(catalog, 'extractor', formatOfContent(await file.start(this.encoding)))
    );
  }
}

/** Holds one part of the file at a time. A row's number stands in for its line. */
async function* indexed(file: Input, open: () => FileIndex, fields: readonly Field[]): Batches {
  const pending: Row[] = [];
  try {
    const index = open();
    const total = index.parts.reduce((sum, { rows }) => sum + rows, 0);
    let line = 0;
    for (const values of rowsOfIndex(index, fields)) {
      if (pending.push({ line: ++line, time: undefined, values }) < INDEXED_BATCH) continue;
      file.bytesRead = ((file.size ?? 0) * line) / total;
      yield pending.splice(0);
      // Signals and timers get their turn, as they do between reads of other files.
      await setImmediate();
    }
    yield pending;
  } catch (error) {
    yield pending;
    throw inFile(file.name, error);
  }
}

export async function* batches(file: Input, reader: Reader<Uint8Array>, pending: (Row | Rejection)[]): Batches {
  try {
    for await (const chunk of file.read()) {
      reader.read(chunk);
      yield pending.splice(0);
    }
    reader.end?.();
    yield pending;
  } catch (error) {
    // The rows before a fault count, wherever the pieces happened to be cut.
    yield pending;
    throw inFile(file.name, error);
  }
}

/** A fault of a whole file, as the command reports it. */
export function inFile(name: string, error: unknown): CommandError {
  if (error instanceof CommandError) return error;
  return new CommandError(describeFault(name, error), EXIT.wrongCall, { cause: error });
}
