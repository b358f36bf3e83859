import type { Field } from './types.js';

/** A column of a table. */
export interface TableField extends Field {
  /** For a decimal whose digits are declared, as in `DECIMAL(10,2)`. */
  readonly precision?: number;
  readonly scale?: number;
  /** The type was worked out from the start of the file. A reader should refuse a value that casts doubt on it. */
  readonly inferred?: boolean;
}

/** The start of a text file whose columns nobody has declared. */
export interface Sample<Options> {
  /** Unless it is the whole file, it may end in the middle of a record. */
  readonly text: string;
  readonly isWhole: boolean;
  readonly options: Options;
  /** Tells the user of a guess that may be wrong, unless it is about a column whose type the user has given. */
  warn(message: string, column?: string): void;
}

export interface Inference<Options> {
  /** A column in which no value was seen has the type `any`. */
  readonly fields: readonly Field[];
  /** What the sample showed, such as the delimiter. The readers get these where the user has given none. */
  readonly options?: Partial<Options>;
}

export interface SeekableFile {
  readonly size: number;
  /** The bytes from `start` up to `end`, or up to the end of the file. */
  read(start: number, end: number): Uint8Array;
}

export interface SplitContext<Options> {
  readonly file: SeekableFile;
  readonly fields: readonly TableField[];
  readonly options: Options;
  /** About how many bytes each piece should have. */
  readonly size: number;
}

/** Pieces of a file that separate readers can read. */
export interface Cuts {
  /** Where each piece but the first starts, in order. */
  readonly starts: readonly number[];
  /** How many of the file's first bytes a reader needs before its piece: a header, say. */
  readonly head?: number;
}

/** What a file that describes itself holds. */
export interface FileIndex {
  readonly fields: readonly TableField[];
  readonly parts: readonly FilePart[];
}

/** Some rows of a file, such as a row group of Parquet. */
export interface FilePart {
  readonly rows: number;
  /** One value for each row, of the type of `field`. */
  column(field: TableField): ArrayLike<unknown>;
  /** No value of the column, NaN aside, lies outside these, so a query that wants none between them skips the part. */
  range?(field: TableField): readonly [least: unknown, greatest: unknown] | undefined;
}

const LINE_FEED = 10;
const LOOK_AHEAD = 2 ** 16;

/** A `split` for a format with a record on each line and no header. */
export function splitAtLines({ file, size }: SplitContext<unknown>): Cuts {
  const starts: number[] = [];
  for (let position = size; position < file.size; ) {
    const end = file.read(position, position + LOOK_AHEAD).indexOf(LINE_FEED);
    if (end >= 0) starts.push(position + end + 1);
    position += end >= 0 ? end + size : LOOK_AHEAD;
  }
  return { starts };
}

export function seekableBytes(bytes: Uint8Array): SeekableFile {
  return { size: bytes.length, read: (start, end) => bytes.subarray(start, end) };
}

/** The values of each row of a file, in the order of `fields`. A part is read only when its rows are asked for. */
export function* rowsOfIndex({ parts }: FileIndex, fields: readonly TableField[]): Generator<unknown[]> {
  for (const part of parts) {
    const columns = fields.map((field) => part.column(field));
    for (let row = 0; row < part.rows; row++) yield columns.map((values) => values[row]);
  }
}
