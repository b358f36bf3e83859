import { formatOfContent, formatOfFile, hasExtensionOf } from '../../../catalog/formats.js';
import { displayPath } from '../../../catalog/paths.js';
import { checkColumnCount, mergeFields, settled } from '../../../connectors/values/infer.js';
import { typeOfCells } from '../../../connectors/values/infer-cells.js';
import { matchName } from '../../../languages/sql/index.js';
import { type Logger, MAX_RECORD_LENGTH, type Sample, type TableField } from '../../../sdk/index.js';
import type { Functions } from '../functions.js';
import { inFile, TableError } from '../table-error.js';
import { startOf } from './bytes.js';
import type { FileSet } from './file-table.js';
import { encodingOf, type Format, type FormatSpec, optionsFor, withProperties } from './format.js';
import type { ListedFile, Listing } from './listing.js';
import { keysIn } from './partitions.js';
import { extractorOf, indexOf } from './pieces.js';

/** So many files are sampled, and so many bytes of them in all. */
const SAMPLED_FILES = 8;
const SAMPLED_BYTES = 2 ** 20;
/** Files in a table's folder that are not its data. */
const NOTES = /(?:^|\/)(?:readme|licen[cs]e)(?:\.\w+)?$|\.md$/i;

/** What the user has said of some files. The rest is worked out from them. */
export interface Declared extends Omit<FormatSpec, 'name'> {
  readonly location: string;
  readonly format: string | undefined;
  readonly columns?: readonly TableField[] | undefined;
  /** Absent if the folders' names are to give them. */
  readonly partitionedBy?: readonly TableField[] | undefined;
  /** These take the place of inferred columns of the same name. */
  readonly types?: readonly TableField[] | undefined;
}

interface Sampled {
  readonly fields: readonly TableField[];
  readonly options: Readonly<Record<string, unknown>>;
}

export async function survey(
  listing: Listing,
  declared: Declared,
  functions: Functions,
  log: Logger,
): Promise<FileSet> {
  const files = dataFilesOf(listing);
  const name = declared.format ?? (await formatNameOf(files, declared, functions));
  let format = functions.format({ name, using: declared.using, properties: declared.properties });
  const folders = files.map((file) => keysIn(file.name));
  const sample = files.filter((_, at) => at % Math.ceil(files.length / SAMPLED_FILES) === 0);
  const keys = [...new Set(folders.flatMap((folder) => [...folder.keys()]))];
  const isAmong = (fields: readonly TableField[], wanted: string) => matchName(wanted, fields, nameOf).length > 0;
  const retyped = (field: TableField) => ({
    ...(matchName(field.name, declared.types ?? [], nameOf)[0] ?? field),
    name: field.name,
  });

  let { columns } = declared;
  if (!columns) {
    const found: Sampled[] = [];
    for (const file of sample) {
      const warn = (message: string, column?: string): void => {
        if (!isAmong(declared.types ?? [], column ?? '')) log.warn(`${displayPath(file.path)}: ${message}`);
      };
      found.push(await sampleOf(file, format, SAMPLED_BYTES / sample.length, warn));
    }
    const inferred = format.extractor?.index ? {} : { inferred: true };
    columns = mergeFields(found.map(({ fields }) => fields))
      .filter((field) => !isAmong(declared.partitionedBy ?? [], field.name))
      .map((field) => retyped({ ...settled(field), ...inferred }));
    if (columns.length === 0)
      throw new TableError(`${displayPath(declared.location)} is empty, so its columns are not known`);
    format = withProperties(format, agreed(found.map(({ options }) => options)));
  } else if (!declared.partitionedBy && keys.some((key) => isAmong(declared.columns ?? [], key))) {
    // A schema lists the partition columns with the others.
    const partitionedBy = columns.filter((field) => matchName(field.name, keys, String).length > 0);
    const own = columns.filter((field) => !partitionedBy.includes(field));
    return survey(listing, { ...declared, columns: own, partitionedBy }, functions, log);
  }

  const valuesOf = (key: string) =>
    folders.map((folder) => folder.get(matchName(key, [...folder.keys()], String)[0] ?? '') ?? null);
  const inferKey = (key: string) => {
    const type = typeOfCells(
      valuesOf(key).filter((text) => text !== null),
      { decimal: '.' },
    );
    const isPlain = valuesOf(key).every((text) => text === null || /^-?\d[\d.:TZ -]*$|^(true|false)$/.test(text));
    return retyped({ name: key, type: isPlain && type !== 'any' ? type : 'string' });
  };
  const own = columns;
  const partitionedBy = declared.partitionedBy ?? keys.filter((key) => !isAmong(own, key)).map(inferKey);
  const values = partitionedBy.map((field) => valuesOf(field.name));
  return {
    columns,
    partitionedBy,
    format,
    files: files.map((file, at) => ({ ...file, partition: values.map((texts) => texts[at] ?? null) })),
    estimatedRows: await estimateRows(files, format),
  };
}

const nameOf = ({ name }: TableField): string => name;

export function dataFilesOf({ kind, files }: Listing): readonly ListedFile[] {
  return kind === 'folder' ? files.filter(({ name }) => !NOTES.test(name)) : files;
}

async function formatNameOf(files: readonly ListedFile[], declared: Declared, { catalog }: Functions): Promise<string> {
  const [first] = files;
  const format = formatOfFile(catalog, 'extractor', first?.name ?? declared.location);
  const odd = format && files.find(({ name }) => !hasExtensionOf(format, name));
  if (odd) {
    throw new TableError(
      `${displayPath(declared.location)} has files of more than one format, such as ${first?.name} and ${odd.name}. Choose some with a glob, such as *${format.extensions[0]}`,
    );
  }
  if (format || !first) return format?.name ?? 'parquet';
  const { bytes } = await startOf(first, 1).catch((error) => Promise.reject(inFile(first.path, error)));
  return formatOfContent(new TextDecoder(encodingOf({ ...declared, name: '' })).decode(bytes));
}

async function sampleOf(
  file: ListedFile,
  format: Format,
  length: number,
  warn: Sample<unknown>['warn'],
): Promise<Sampled> {
  const extractor = extractorOf(format);
  try {
    const index = indexOf(file, format);
    if (index) return { fields: index.fields, options: {} };
    if (!extractor.infer) {
      throw new Error(`the format ${extractor.name} cannot tell its columns. Declare them with CREATE EXTERNAL TABLE`);
    }
    const { bytes, isWhole } = await startOf(file, length);
    const text = new TextDecoder(encodingOf(format.spec), { fatal: true }).decode(bytes, { stream: true });
    const { fields, options = {} } = await extractor.infer({
      text,
      isWhole,
      options: optionsFor(extractor, format.spec),
      warn,
    });
    checkColumnCount(fields.length);
    if (fields.length > 0 || isWhole) return { fields, options };
    if (length < MAX_RECORD_LENGTH) return await sampleOf(file, format, MAX_RECORD_LENGTH, warn);
    throw new Error(`no record ends in its first ${MAX_RECORD_LENGTH} bytes, so its columns are not known`);
  } catch (error) {
    throw inFile(file.path, error);
  }
}

/** The options on which no two files differ. */
function agreed(found: readonly Sampled['options'][]): Sampled['options'] {
  const pairs = found.flatMap(Object.entries).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    pairs.filter(([key, value]) => pairs.every((pair) => pair[0] !== key || pair[1] === value)),
  );
}

/** Goes by the start of the largest file. One that cannot be read is for a query to report, if it needs the file. */
async function estimateRows(files: readonly ListedFile[], format: Format): Promise<number> {
  const total = files.reduce((sum, { size }) => sum + size, 0);
  if (total === 0) return 0;
  const largest = files.reduce((best, file) => (file.size > best.size ? file : best));
  try {
    const index = indexOf(largest, format);
    if (index) return Math.ceil((index.parts.reduce((sum, { rows }) => sum + rows, 0) * total) / largest.size);
    const { bytes } = await startOf(largest, 1);
    return Math.ceil((bytes.toString('latin1').split('\n').length * total) / Math.max(1, bytes.length));
  } catch {
    return 0;
  }
}
