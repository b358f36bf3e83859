import { type Defined, define, type Named, requireCallbacks } from './definition.js';
import { declareOptions, type Option, type OptionSpecs, type OptionsOf } from './options.js';
import type { Columns } from './params.js';
import {
  type Cuts,
  type FileIndex,
  type Inference,
  rowsOfIndex,
  type Sample,
  type SeekableFile,
  type SplitContext,
  seekableBytes,
  type TableField,
} from './table-file.js';
import type { Field } from './types.js';

/** An event or a row, by attribute name. */
export type NamedRow = Readonly<Record<string, unknown>>;

/**
 * A pipeline gives these as `fields` to a `nested` format. An extractor then emits each record whole, as its one value,
 * followed by its JSON if it was parsed from that. An outputer gets the JSON of each record under the name `''`.
 */
export const WHOLE_RECORD: readonly Field[] = [{ name: '', type: 'any' }];

export function isWholeRecord(fields: readonly Field[]): boolean {
  return fields.length === 1 && fields[0]?.name === '';
}

/** A fault of a whole file, which ends the reading. A fault of one row goes to `reject`. */
export class FormatError extends Error {
  override readonly name = 'FormatError';

  constructor(
    message: string,
    readonly line?: number,
  ) {
    super(message);
  }
}

/** A file and the rows that it stands for. An extractor must get from one to the other, and an outputer back. */
export interface FormatExample {
  readonly columns: Columns;
  /** As they would be written on the command line. */
  readonly options?: Readonly<Record<string, string>>;
  readonly file: string | Uint8Array;
  readonly rows: readonly (readonly unknown[])[];
}

export interface FormatOptions<O extends OptionSpecs> extends Named {
  /** The endings of file names that choose this format, such as `'.csv'`. */
  readonly extensions?: readonly string[];
  readonly options?: O;
  /** True if it can also take records of any shape, with no columns. See `WHOLE_RECORD`. */
  readonly nested?: boolean;
  readonly examples?: readonly FormatExample[];
}

export interface DefinedFormat<Kind extends string> extends Defined<Kind> {
  /** In lower case, each with its dot. */
  readonly extensions: readonly string[];
  readonly options: readonly Option[];
  readonly nested: boolean;
  readonly examples: readonly FormatExample[];
}

export interface ExtractorContext<Options = OptionsOf<OptionSpecs>> {
  /** The columns that are wanted. */
  readonly fields: readonly TableField[];
  /** Where it is false, nothing reads the field of that position, so null will do for its values. */
  readonly needed?: readonly boolean[];
  readonly options: Options;
  /** Hands over a new array with one row's values, in the order of `fields`. Lines count from 1. */
  emit(values: unknown[], line: number): void;
  /** Makes an error record of one row. */
  reject(message: string, line: number, input?: unknown): void;
}

/** Reads one file. It comes in pieces that are cut anywhere, and where they are cut must not change the rows. */
export interface Reader<Chunk = string> {
  read(chunk: Chunk): void;
  end?(): void;
}

export interface ExtractorOptions<O extends OptionSpecs, Binary extends boolean> extends FormatOptions<O> {
  /** True to get bytes. Otherwise the file has been decoded to text. Either way, gzip has been undone. */
  readonly binary?: Binary;
  readonly open?: NoInfer<
    (ctx: ExtractorContext<OptionsOf<O>>) => Awaitable<Reader<Binary extends true ? Uint8Array : string>>
  >;
  /** In place of `open`, for a binary file that describes itself and can be read a column and a part at a time. */
  readonly index?: NoInfer<(file: SeekableFile, options: OptionsOf<O>) => FileIndex>;
  /** Works out a text file's columns, so that SQL can read it with none declared. */
  readonly infer?: NoInfer<(sample: Sample<OptionsOf<O>>) => Awaitable<Inference<OptionsOf<O>>>>;
  /** Cuts a large file into pieces that workers read side by side. See `splitAtLines`. */
  readonly split?: NoInfer<(ctx: SplitContext<OptionsOf<O>>) => Awaitable<Cuts>>;
}

export interface Extractor
  extends DefinedFormat<'extractor'>,
    Pick<ExtractorOptions<OptionSpecs, boolean>, 'index' | 'infer' | 'split'> {
  readonly binary: boolean;
  readonly open: (ctx: ExtractorContext) => Awaitable<Reader<string | Uint8Array>>;
}

export interface OutputerContext<Options = OptionsOf<OptionSpecs>> {
  /** The stream or table that the rows come from. */
  readonly name: string;
  readonly fields: readonly TableField[];
  readonly options: Options;
  /** Appends to the file. Text is written as UTF-8. */
  write(data: string | Uint8Array): void;
}

/** Writes one file. */
export interface Writer {
  write(row: NamedRow): void;
  /** Runs soon after a `write`, so that a writer that collects rows does not keep a live reader waiting. */
  flush?(): void;
  end?(): void;
}

export interface OutputerOptions<O extends OptionSpecs> extends FormatOptions<O> {
  readonly open: NoInfer<(ctx: OutputerContext<OptionsOf<O>>) => Awaitable<Writer>>;
}

export interface Outputer extends DefinedFormat<'outputer'> {
  readonly open: (ctx: OutputerContext) => Awaitable<Writer>;
}

export type Awaitable<T> = T | Promise<T>;

/** A file format that can be read. */
export function extractor<const O extends OptionSpecs = Record<never, never>, Binary extends boolean = false>(
  options: ExtractorOptions<O, Binary>,
): Extractor {
  return define('extractor', options, () => {
    const {
      binary = false,
      index,
      infer,
      split,
      open = index && wholeFileReader(index),
    } = options as Partial<Extractor>;
    return {
      ...formatOf({ ...options, open }),
      binary: binary || !!index,
      open: open as Extractor['open'],
      index,
      infer,
      split,
    };
  });
}

/** In bytes. */
const LARGEST_HELD_FILE = 256 * 2 ** 20;

/** Serves where a file comes as a stream, such as a pipe. Rows stand in for lines. */
function wholeFileReader(index: NonNullable<Extractor['index']>): Extractor['open'] {
  return ({ fields, options, emit }) => {
    const chunks: Uint8Array[] = [];
    let size = 0;
    return {
      read(chunk: Uint8Array) {
        size += chunk.length;
        if (size > LARGEST_HELD_FILE)
          throw new FormatError(
            `at most ${LARGEST_HELD_FILE / 2 ** 20} MB of this format can be piped. Save it as a file`,
          );
        chunks.push(chunk);
      },
      end() {
        let row = 0;
        for (const values of rowsOfIndex(index(seekableBytes(Buffer.concat(chunks)), options), fields))
          emit(values, ++row);
      },
    };
  };
}

/** Lets a reader of text take bytes. Those that do not fit the encoding throw. */
export function decoding(reader: Reader, encoding: string): Reader<Uint8Array> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  return {
    read: (bytes) => reader.read(decoder.decode(bytes, { stream: true })),
    end() {
      reader.read(decoder.decode());
      reader.end?.();
    },
  };
}

/** Throws for bytes that do not fit the encoding, unless `fatal` is false. */
export function decodeText(bytes: Uint8Array, encoding: string, fatal = true): string {
  const decoder = new TextDecoder(encoding, { fatal });
  // Without `stream`, some versions of Node read windows-1252 as ISO 8859-1, which has no € and no curly quotes.
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}

/** A file format that can be written. */
export function outputer<const O extends OptionSpecs = Record<never, never>>(options: OutputerOptions<O>): Outputer {
  return define('outputer', options, () => ({ ...formatOf(options), open: options.open as Outputer['open'] }));
}

function formatOf(
  format: FormatOptions<OptionSpecs> & { readonly open?: unknown },
): Pick<Extractor, 'extensions' | 'options' | 'nested' | 'examples'> {
  requireCallbacks(format, ['open']);
  return {
    extensions: (format.extensions ?? []).map((extension) => extension.toLowerCase().replace(/^\.?/, '.')),
    options: declareOptions(format.options),
    nested: format.nested ?? false,
    examples: format.examples ?? [],
  };
}
