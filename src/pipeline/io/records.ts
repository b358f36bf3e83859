// Reads one file, or raw data, as a pipeline's records.
import type { Catalog } from '../../catalog/catalog.js';
import { formatOfFile } from '../../catalog/formats.js';
import { seekable } from '../../engine/database/files/bytes.js';
import type { PipelineRecord, Value } from '../../library/el/record/index.js';
import { type Extractor, type Field, type Logger, WHOLE_RECORD } from '../../sdk/index.js';
import type { CompiledPipeline } from '../compile.js';
import type { Origin } from '../ends.js';
import { CommandError } from '../files/exit.js';
import { type Input, LONGEST_START } from '../files/input-file.js';
import { type Batches, encodingOf, inFile, Readers, type ReadFlags } from '../files/rows.js';
import { rootMaker } from './rows.js';

export type Parsing = Partial<Pick<Origin & { kind: 'read' }, 'format' | 'options' | 'columns' | 'encoding'>>;

export interface Records {
  readonly batches: Batches;
  readonly decimalCommas?: PipelineRecord['decimalCommas'];
  rootOf(values: unknown[]): Value;
  /** The text of a record that was read from JSON. */
  jsonOf?(values: unknown[]): string | undefined;
}

/** A replacement whose name asks for another format is read in that one, and without the origin's options. */
export function parsingFor(origin: Parsing, catalog: Catalog, replacement: string): Parsing {
  const own = formatOfFile(catalog, 'extractor', replacement);
  return own && origin.format && own !== origin.format ? {} : origin;
}

export async function openRecords(
  file: Input,
  parsing: Parsing,
  { catalog, logger, reading }: Pick<CompiledPipeline, 'catalog' | 'logger' | 'reading'>,
  given: ReadFlags,
): Promise<Records> {
  const isOverridden = given.inputFormat !== undefined && given.inputFormat !== parsing.format?.name;
  const own = isOverridden && parsing.format ? [] : (parsing.options ?? []);
  const flags = {
    inputFormat: given.inputFormat ?? parsing.format?.name,
    inputOption: [...own.map((pair) => pair.join('=')), ...(given.inputOption ?? [])],
    encoding: given.encoding ?? parsing.encoding,
  };
  const readers = new Readers(catalog, flags);
  const format = await readers.formatOf(file);
  const { fields, shown, decimalCommas } = await layoutOf(file, format, parsing, readers, encodingOf(flags), logger);
  readers.options.refuseUnused();
  const settled = new Readers(catalog, {
    ...flags,
    inputFormat: format.name,
    inputOption: [...shown, ...flags.inputOption],
  });
  const batches = fields.length > 0 ? await settled.open(file, fields) : nothing();
  if (fields === WHOLE_RECORD)
    return { batches, rootOf: (values) => values[0] as Value, jsonOf: (values) => values[1] as string | undefined };

  const named = reading.fieldNames.respell(fields, file.name, logger);
  return { batches, decimalCommas, rootOf: rootMaker(named) };
}

async function* nothing(): Batches {}

interface Layout extends Pick<Records, 'decimalCommas'> {
  /** The columns to ask for. */
  readonly fields: readonly Field[];
  /** The options that a look at the file has settled. */
  readonly shown: readonly string[];
}

async function layoutOf(
  file: Input,
  format: Extractor,
  { columns }: Parsing,
  readers: Readers,
  encoding: string,
  logger: Logger,
) {
  return readers.options.open(format, async (options): Promise<Layout> => {
    const { name, path, size } = file;
    if (columns || format.nested) return { fields: columns ?? WHOLE_RECORD, shown: [] };
    if (!format.infer && !(format.index && size !== undefined))
      throw new CommandError(`the format ${format.name} cannot tell the columns of ${name}. List them under "columns"`);
    try {
      if (!format.infer)
        return { fields: format.index?.(seekable({ path, size: size ?? 0 }), options).fields ?? [], shown: [] };
      const text = await file.start(encoding);
      if (/^.*\0/.test(text))
        throw new Error('it is not text in this encoding. Name its own with --encoding, such as utf-16le');
      const isCut = text.length > LONGEST_START;
      const isWhole = !isCut && (file.bytesRead === size || !/[\r\n]/.test(text));
      // Only SQL has that flag.
      const warn = (message: string): void =>
        logger.warn(`${name}: ${message.replace(/\. Choose with --type .*/, '')}`);
      const found = await format.infer({ text, isWhole, options, warn });
      if (isCut && found.fields.length === 0)
        throw new Error(`its first line is longer than ${LONGEST_START} characters. List its "columns"`);
      const { delimiter, units, decimal = delimiter === ';' ? ',' : undefined } = found.options ?? {};
      if (delimiter === undefined) return { fields: found.fields, shown: [] };
      // Delimited text stays text until a stage converts it, so that no 00420 loses its zeros.
      const fields = found.fields.map(
        (field, index): Field => ({ name: options.header === false ? `${index}` : field.name, type: 'string' }),
      );
      return {
        fields,
        shown: [`delimiter=${delimiter}`, ...(units ? [`units=${units}`] : [])],
        decimalCommas: decimal === ',' ? 'used' : decimal ? undefined : 'possible',
      };
    } catch (error) {
      throw inFile(name, error);
    }
  });
}

/** Raw data, as if it were a file. */
export function textInput(name: string, text: string): Input {
  const bytes = Buffer.from(text);
  return {
    name,
    path: '',
    size: undefined,
    bytesRead: bytes.length,
    start: async () => text,
    async *read() {
      yield bytes;
    },
  };
}
