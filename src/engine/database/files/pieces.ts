import { displayPath } from '../../../catalog/paths.js';
import { blame } from '../../../connectors/values/read.js';
import type { Batch, Recipe, Split } from '../../../plan/relational/table-source.js';
import {
  type Checker,
  decoding,
  type Extractor,
  type FileIndex,
  FormatError,
  type TableField,
} from '../../../sdk/index.js';
import { follow } from '../../batch/assignment.js';
import type { Functions } from '../functions.js';
import { columnChecker } from '../schema.js';
import { inFile, TableError } from '../table-error.js';
import { contentsOf, type FileVersion, rangeOf, seekable } from './bytes.js';
import { encodingOf, type Format, type FormatSpec, optionsFor } from './format.js';
import { type Partition, parsePartition } from './partitions.js';

/** What one split reads, as plain data. */
export interface Piece {
  readonly file: FileVersion;
  readonly partition: Partition;
  readonly columns: readonly TableField[];
  readonly partitionedBy: readonly TableField[];
  /** Positions among the columns and then the partition columns. */
  readonly picks: readonly number[];
  /** Of a text file that has been cut. */
  readonly bytes?: { readonly head: number; readonly start: number; readonly end: number };
  /** Of a file with an index. */
  readonly parts?: readonly number[];
}

/** Some rows, with only those columns filled that the piece picks. */
interface Rows extends Omit<Batch, 'columns'> {
  readonly columns: readonly (ArrayLike<unknown> | undefined)[];
}

const LINE_FEED = 10;
const INFERRED =
  'Types were inferred from the start of the file. Give others with --type COLUMN=TYPE, or name the text that stands for null with --input-option null=TEXT.';

export function splitOf(piece: Piece, format: Format, index?: FileIndex): Split {
  const { home, spec } = format;
  const recipe = home && { module: import.meta.url, export: splitInWorker.name, data: { piece, spec, home } };
  return { read: () => readPiece(piece, format, index), ...(recipe && { recipe }) };
}

export async function splitInWorker(data: { piece: Piece; spec: FormatSpec; home: Recipe<Functions> }): Promise<Split> {
  return splitOf(data.piece, (await follow(data.home)).format(data.spec));
}

export function extractorOf({ extractor, spec }: Format): Extractor {
  if (extractor) return extractor;
  throw new TableError(`The format ${spec.name} has no extractor, so its tables cannot be read`);
}

export function indexOf(file: FileVersion, format: Format): FileIndex | undefined {
  const extractor = extractorOf(format);
  return extractor.index?.(seekable(file), optionsFor(extractor, format.spec));
}

async function* readPiece(piece: Piece, format: Format, known: FileIndex | undefined): AsyncGenerator<Batch> {
  const { file, picks, columns: fields } = piece;
  try {
    const constants = parsePartition(piece.partitionedBy, piece.partition);
    const index = known ?? indexOf(file, format);
    for await (const { columns, ...rest } of index ? partsOf(piece, index, format) : recordsOf(piece, format)) {
      const columnAt = (at: number) => columns[at] ?? new Array(rest.length).fill(constants[at - fields.length]);
      if (rest.length > 0) yield { ...rest, columns: picks.map(columnAt) };
    }
  } catch (error) {
    throw inFile(file.path, error, () => linesBefore(piece));
  }
}

function checkerOf(field: TableField, { isBuiltIn }: Format): Checker | undefined {
  return isBuiltIn && field.scale === undefined ? undefined : columnChecker(field);
}

function* partsOf({ file, columns: fields, picks, parts }: Piece, index: FileIndex, format: Format): Generator<Rows> {
  let before = 0;
  for (const [number, part] of index.parts.entries()) {
    const first = before + 1;
    before += part.rows;
    if (parts && !parts.includes(number)) continue;
    const columns = fields.map((field, at) => {
      if (!picks.includes(at)) return undefined;
      const check = checkerOf(field, format);
      const values = part.column(field);
      try {
        return check ? Array.from({ length: part.rows }, (_, row) => check(values[row])) : values;
      } catch (error) {
        throw blame(field.name, error);
      }
    });
    yield { length: part.rows, columns, place: (row) => `${displayPath(file.path)}, row ${first + row}` };
  }
}

/** The rows before a bad one count, wherever the chunks happened to be cut. */
async function* recordsOf(piece: Piece, format: Format): AsyncGenerator<Rows> {
  const { file, columns: fields, picks, bytes } = piece;
  const extractor = extractorOf(format);
  const needed = fields.map((_, at) => picks.includes(at));
  const wanted = fields.flatMap((field, at) =>
    needed[at] ? { at, name: field.name, check: checkerOf(field, format) } : [],
  );
  let rows: unknown[][] = [];
  let lines: number[] = [];
  let fault: FormatError | undefined;

  const reject = (message: string, line: number): void => {
    const doubtsType = fields.some(({ name, inferred }) => inferred && message.startsWith(`${name}: `));
    const hint = doubtsType || message.startsWith('the member ') ? `\n  hint: ${INFERRED}` : '';
    fault ??= new FormatError(message + hint, line);
  };
  const emit = (values: unknown[], line: number): void => {
    if (!Array.isArray(values) || values.length !== fields.length)
      reject(`${extractor.name} must emit an array of ${fields.length} values`, line);
    if (fault) return;
    for (const { at, name, check } of wanted) {
      try {
        if (check) values[at] = check(values[at]);
      } catch (error) {
        reject(blame(name, error).message, line);
        return;
      }
    }
    rows.push(values);
    lines.push(line);
  };
  function* taken(): Generator<Rows> {
    const [some, at] = [rows, lines];
    [rows, lines] = [[], []];
    const columns = needed.map((isNeeded, index) => (isNeeded ? columnOf(some, index) : undefined));
    yield {
      length: some.length,
      columns,
      place: (row) => `${displayPath(file.path)}:${(at[row] ?? 0) + linesBefore(piece)}`,
    };
    if (fault) throw fault;
  }

  const opened = await extractor.open({ fields, needed, options: optionsFor(extractor, format.spec), emit, reject });
  const reader = extractor.binary ? opened : decoding(opened, encodingOf(format.spec));
  const stretches = bytes ? [rangeOf(file, 0, bytes.head), rangeOf(file, bytes.start, bytes.end)] : [contentsOf(file)];
  for (const stretch of stretches) {
    for await (const chunk of stretch) {
      reader.read(chunk);
      yield* taken();
    }
  }
  reader.end?.();
  yield* taken();
}

function columnOf(rows: readonly unknown[][], index: number): unknown[] {
  const values = new Array<unknown>(rows.length);
  for (let row = 0; row < rows.length; row++) values[row] = rows[row]?.[index];
  return values;
}

/** The lines between a file's head and the piece. They are counted only to describe an error. */
function linesBefore({ file, bytes }: Piece): number {
  const { read } = seekable({ path: file.path, size: bytes?.start ?? 0 });
  let count = 0;
  for (let position = bytes?.head ?? 0; position < (bytes?.start ?? 0); position += 2 ** 20) {
    const block = read(position, position + 2 ** 20);
    for (let at = block.indexOf(LINE_FEED); at >= 0; at = block.indexOf(LINE_FEED, at + 1)) count++;
  }
  return count;
}
