import type { Catalog } from '../../catalog/catalog.js';
import { formatOfContent, formatOfFile } from '../../catalog/formats.js';
import { decoding, type Extractor, type Field, FormatError, messageOf, type Reader } from '../../sdk/index.js';
import { CommandError, EXIT, hasCode } from '../exit.js';
import { FormatOptions, formatNamed } from './formats.js';
import type { InputFile } from './input-file.js';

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

/** Reads input files as the flags say. */
export class Readers {
  readonly options: FormatOptions;
  private readonly encoding: string;

  constructor(
    private readonly catalog: Catalog,
    private readonly flags: ReadFlags,
  ) {
    this.options = new FormatOptions('--input-option', flags.inputOption);
    try {
      this.encoding = new TextDecoder(flags.encoding).encoding;
    } catch {
      throw new CommandError(`--encoding ${flags.encoding} is not known. Try utf-8, utf-16le or windows-1252`);
    }
  }

  async open(file: InputFile, fields: readonly Field[]): Promise<Batches> {
    const format = await this.formatOf(file);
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

  private async formatOf(file: InputFile): Promise<Extractor> {
    const { catalog, flags } = this;
    if (flags.inputFormat !== undefined) return formatNamed(catalog, 'extractor', flags.inputFormat);
    return (
      formatOfFile(catalog, 'extractor', file.path) ??
      formatNamed(catalog, 'extractor', formatOfContent(await file.start(this.encoding)))
    );
  }
}

async function* batches(file: InputFile, reader: Reader<Uint8Array>, pending: (Row | Rejection)[]): Batches {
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
  const message = hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA')
    ? `${messageOf(error)}. Name its encoding with --encoding, such as windows-1252 or utf-16le`
    : messageOf(error);
  const line = error instanceof FormatError && error.line !== undefined ? `:${error.line}` : '';
  return new CommandError(`${name}${line}: ${message}`, EXIT.wrongCall, { cause: error });
}
