import type { ColumnMetaData, FileMetaData, RowGroup, SchemaTree } from 'hyparquet';
import { parquetMetadata, parquetSchema } from 'hyparquet/src/metadata.js';
import { getTreePath } from 'hyparquet/src/schema.js';
import {
  type FileIndex,
  type FilePart,
  FormatError,
  isIntegral,
  messageOf,
  type SeekableFile,
  type TableField,
  ValueError,
} from '../../sdk/index.js';
import { nameMatcher } from '../values/names.js';
import { ValueReader } from '../values/read.js';
import { readColumn } from './columns.js';
import { apply, type Layout, layoutOf } from './layout.js';
import { DECIMALS_KEY } from './leaves.js';
import type { Chunk } from './pages.js';
import { readerOf } from './runs.js';
import { checkStruct } from './thrift.js';

const MAGIC = 'PAR1';
/** The footer's length, and the magic word. */
const TAIL = 8;
/** A column of a row group is held whole, and V8 ends the process if an array grows much longer. */
const MOST_VALUES = 100_000_000;

/** Reads the footer alone. */
export function indexOf(file: SeekableFile): FileIndex {
  const footer = readFooter(file);
  try {
    checkStruct(readerOf(footer));
    return indexFrom(parquetMetadata(footer), file);
  } catch (error) {
    throw new FormatError(`the footer of this Parquet file is damaged: ${causeOf(error)}`);
  }
}

function indexFrom(metadata: FileMetaData, file: SeekableFile): FileIndex {
  if (metadata.schema.slice(1).some(({ name }) => name === undefined)) throw new Error('a column has no name');
  const marked = metadata.key_value_metadata?.find(({ key }) => key === DECIMALS_KEY)?.value;
  const decimalTexts: string[] = JSON.parse(marked ?? '[]');
  const schema = parquetSchema(metadata);
  const layouts = schema.children.map((node) => layoutOf(node, decimalTexts));
  const fields = layouts.map(({ node, convert: _, ...type }) => ({ name: node.element.name, ...type }));
  const names = fields.map(({ name }) => name);
  const root = { ...schema, children: layouts.map(({ node }) => node) };
  const match = nameMatcher(names);
  const find = ({ name }: TableField): Layout => {
    const layout = layouts[match(name)[0] ?? -1];
    if (!layout) throw new FormatError(`the file has no column ${name}. It has ${names.join(', ')}`);
    return layout;
  };
  return { fields, parts: metadata.row_groups.map((group) => new Group(file, group, root, find)) };
}

function readFooter(file: SeekableFile): Uint8Array {
  const text = (start: number): string => String.fromCharCode(...file.read(start, start + MAGIC.length));
  if (text(0) !== MAGIC) throw new FormatError('it is not a Parquet file, or it is encrypted');
  if (file.size < MAGIC.length + TAIL || text(file.size - MAGIC.length) !== MAGIC)
    throw new FormatError('the end of this Parquet file is missing: it is cut short, or still being written');
  const length = Buffer.from(file.read(file.size - TAIL, file.size)).readUInt32LE();
  return file.read(Math.max(0, file.size - TAIL - length), file.size);
}

/** The libraries trip over most damage without noticing it, and V8's words for that would tell a user nothing. */
function causeOf(error: unknown): string {
  if (error instanceof RangeError) return 'a length or an offset is out of range';
  const message = messageOf(error);
  return error instanceof TypeError || message.includes('undefined')
    ? 'a part is missing, or of the wrong kind'
    : message;
}

class Group implements FilePart {
  readonly rows: number;

  constructor(
    private readonly file: SeekableFile,
    private readonly group: RowGroup,
    private readonly root: SchemaTree,
    private readonly find: (field: TableField) => Layout,
  ) {
    this.rows = Number(group.num_rows);
    // A query that needs no column has only this count to go by.
    if (!(this.rows >= 0) || group.columns.some(({ meta_data: chunk }) => chunk && chunk.num_values < this.rows))
      throw new Error('a row group has more rows than values');
  }

  column(field: TableField): ArrayLike<unknown> {
    const layout = this.find(field);
    try {
      if (this.rows === 0) return [];
      const chunks = this.chunksOf(layout.node).map((metadata) => this.load(metadata));
      const values = readColumn(chunks, layout, this.rows);
      return layout.type === field.type ? values : Array.from(values, new ValueReader({}).json(field.type));
    } catch (error) {
      if (error instanceof FormatError) throw error;
      const problem =
        error instanceof ValueError
          ? error.message
          : `the column is damaged, or stored in a way that is not known: ${causeOf(error)}`;
      throw new FormatError(`${field.name}: ${problem}`);
    }
  }

  range(field: TableField): readonly [unknown, unknown] | undefined {
    const { node, type, convert } = this.find(field);
    const { min_value: least, max_value: greatest } = this.chunksOf(node)[0]?.statistics ?? {};
    // A bound that is left as bytes is of a type with no use for one, or damaged.
    const isKnown = (bound: unknown) => bound !== undefined && !(bound instanceof Uint8Array);
    if (type !== field.type || node.children.length > 0 || !isKnown(least) || !isKnown(greatest)) return undefined;
    if (type === 'double' || type === 'float')
      return [least, greatest].some(Number.isNaN) ? undefined : [least, greatest];
    const isWhole = (bound: unknown) => typeof bound === 'bigint' || Number.isInteger(bound);
    if (isIntegral(type) && isWhole(least) && isWhole(greatest))
      return [apply(convert, least), apply(convert, greatest)];
    // The file orders text by its UTF-8, which differs from JavaScript's order only among these characters.
    const isText = node.element.converted_type === 'UTF8' && type === 'string';
    if (isText) return /[\ud800-\uffff]/.test(`${least}${greatest}`) ? undefined : [least, greatest];
    const isTime = (value: unknown) => value instanceof Date && !Number.isNaN(value.getTime());
    return isTime(least) && isTime(greatest) ? [least, greatest] : undefined;
  }

  private chunksOf({ element }: SchemaTree) {
    return this.group.columns.flatMap(({ meta_data: chunk }) =>
      chunk?.path_in_schema?.[0] === element.name ? chunk : [],
    );
  }

  private load(metadata: ColumnMetaData): Chunk {
    const schemaPath = getTreePath(this.root, metadata.path_in_schema);
    if (schemaPath.at(-1)?.element.type !== metadata.type) throw new Error('the footer gives it two types');
    if (metadata.num_values > MOST_VALUES)
      throw new ValueError(`a row group has ${metadata.num_values} values, and at most ${MOST_VALUES} are read`);
    const start = Number(metadata.dictionary_page_offset || metadata.data_page_offset);
    return { bytes: this.file.read(start, start + Number(metadata.total_compressed_size)), metadata, schemaPath };
  }
}
