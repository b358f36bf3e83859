import { type FileMetaData, parquetMetadata, parquetSchema, type RowGroup, type SchemaTree } from 'hyparquet';
import { assembleColumn } from 'hyparquet/src/assemble.js';
import { readColumn } from 'hyparquet/src/column.js';
import { DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { getTreePath, isFlatColumn } from 'hyparquet/src/schema.js';
import { compressors } from 'hyparquet-compressors';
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
import { apply, type Layout, layoutOf } from './layout.js';
import { DECIMALS_KEY } from './leaves.js';
import { readFlat } from './pages.js';

const MAGIC = 'PAR1';
/** The footer's length, and the magic word. */
const TAIL = 8;

/** Reads the footer alone. */
export function indexOf(file: SeekableFile): FileIndex {
  const metadata = readFooter(file);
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

function readFooter(file: SeekableFile): FileMetaData {
  const text = (start: number): string => String.fromCharCode(...file.read(start, start + MAGIC.length));
  if (text(0) !== MAGIC) throw new FormatError('it is not a Parquet file, or it is encrypted');
  if (file.size < MAGIC.length + TAIL || text(file.size - MAGIC.length) !== MAGIC)
    throw new FormatError('the end of this Parquet file is missing: it is cut short, or still being written');
  const length = Buffer.from(file.read(file.size - TAIL, file.size)).readUInt32LE();
  try {
    return parquetMetadata(Uint8Array.from(file.read(Math.max(0, file.size - TAIL - length), file.size)).buffer);
  } catch (error) {
    throw new FormatError(`the footer of this Parquet file is damaged: ${messageOf(error)}`);
  }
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
  }

  column(field: TableField): ArrayLike<unknown> {
    const layout = this.find(field);
    try {
      const values = this.rows > 0 ? this.read(layout) : [];
      if (values.length !== this.rows) throw new Error(`it has ${values.length} values for ${this.rows} rows`);
      return layout.type === field.type ? values : Array.from(values, new ValueReader({}).json(field.type));
    } catch (error) {
      if (error instanceof FormatError) throw error;
      const problem =
        error instanceof ValueError ? '' : 'the column is damaged, or stored in a way that is not known: ';
      throw new FormatError(`${field.name}: ${problem}${messageOf(error)}`);
    }
  }

  range(field: TableField): readonly [unknown, unknown] | undefined {
    const { node, type, convert } = this.find(field);
    const { min_value: least, max_value: greatest } = this.chunksOf(node)[0]?.statistics ?? {};
    if (type !== field.type || node.children.length > 0 || least === undefined || greatest === undefined)
      return undefined;
    if (type === 'double' || type === 'float')
      return [least, greatest].some(Number.isNaN) ? undefined : [least, greatest];
    if (isIntegral(type)) return [apply(convert, least), apply(convert, greatest)];
    // The file orders text by its UTF-8, which differs from JavaScript's order only among these characters.
    const isText = node.element.converted_type === 'UTF8' && type === 'string';
    if (isText) return /[\ud800-\uffff]/.test(`${least}${greatest}`) ? undefined : [least, greatest];
    const isTime = (value: unknown) => value instanceof Date && !Number.isNaN(value.getTime());
    return isTime(least) && isTime(greatest) ? [least, greatest] : undefined;
  }

  private chunksOf({ element }: SchemaTree) {
    return this.group.columns.flatMap(({ meta_data: chunk }) =>
      chunk?.path_in_schema[0] === element.name ? chunk : [],
    );
  }

  private read(layout: Layout): ArrayLike<unknown> {
    const { node, convert } = layout;
    const { rows } = this;
    const leaves = this.chunksOf(node).map(({ path_in_schema: pathInSchema, ...chunk }) => {
      const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
      const bytes = this.file.read(start, start + Number(chunk.total_compressed_size));
      const schemaPath = getTreePath(this.root, pathInSchema);
      const { element } = schemaPath.at(-1) as SchemaTree;
      return {
        reader: { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 },
        decoder: { ...chunk, pathInSchema, element, schemaPath, compressors, parsers: DEFAULT_PARSERS, utf8: false },
      };
    });
    const [first] = leaves;
    if (first && isFlatColumn([this.root, node])) return readFlat(first.reader, first.decoder, layout, rows);
    const all = { groupStart: 0, groupRows: rows, selectStart: 0, selectEnd: rows };
    const pages = leaves.map(
      ({ reader, decoder }) => [decoder.pathInSchema.join('.'), readColumn(reader, all, decoder)] as const,
    );
    return assembleColumn(node, new Map(pages), DEFAULT_PARSERS, 0, rows).map((each) => apply(convert, each));
  }
}
