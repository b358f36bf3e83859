import { counted } from '../../sdk/counted.js';
import { type DecoderContext, type Message, messageOf, type OptionsOf, ValueError } from '../../sdk/index.js';
import { delimitersFor, NULL_CELL, withoutGuard } from '../csv/dialect.js';
import { findHeader, type Layout } from '../csv/header.js';
import { BAD_QUOTE, BARE, Splitter } from '../csv/splitter.js';
import { TOTALS, TOTALS_PROBLEM, Totals } from '../csv/totals.js';
import { matchNames } from '../values/names.js';
import { VALUE_OPTIONS, ValueReader } from '../values/read.js';
import { eventTaker } from './values.js';

export const CSV_OPTIONS = {
  ...VALUE_OPTIONS,
  'delimiter?': 'string',
  'header?': 'bool',
  'header.present?': 'bool',
  'null?': 'string',
  'totals?': TOTALS,
  'spreadsheet?': 'bool',
  'fail.on.unknown.attribute?': 'bool',
  'event.grouping.enabled?': 'bool',
} as const;

type Context = DecoderContext<OptionsOf<typeof CSV_OPTIONS>>;
type RowTaker = (text: string, from: number) => void;

/** How many files' ways of spelling numbers and dates are remembered. */
const MOST_FILES = 256;

export function columnAt(text: string): number {
  if (/^\d{1,4}$/.test(text.trim())) return Number(text);
  throw new ValueError(`a column is given by its position, from 0, not as "${text}"`);
}

export function csvDecoder(ctx: Context): (text: string, heading: Message['heading']) => void {
  const hasHeader = ctx.options['header.present'] ?? ctx.options.header;
  const delimiters = delimitersFor(ctx.options.delimiter, ',');
  const names = ctx.fields.map(({ name }) => name);
  const splitter = new Splitter(delimiters[0], true);
  const columns = ctx.paths?.map(columnAt) ?? [...names.keys()];
  const width = Math.max(-1, ...columns) + 1;
  const byPosition = { splitter, columns, width, paddedWidth: width };
  const headless = rowTaker(ctx, byPosition, false);

  /** By name if the header names every attribute. Otherwise by position, unless the header contradicts that. */
  function layoutUnder(header: string): Layout {
    const found = ctx.paths ? byPosition : findHeader([header], names, delimiters)?.layout;
    if (found) return found;
    const cells = splitter.split(header, 0, true) < 0 ? [] : splitter.cells(header);
    const matches = matchNames(names, cells);
    if (matches.every((found, index) => found.length === 0 || found.includes(index))) return byPosition;
    const missing = names.filter((_, index) => matches[index]?.length === 0);
    throw new ValueError(
      `the header has no column ${missing.join(', ')}, and has the others in another order. Give positions in @attributes`,
    );
  }

  const files = new Map<string, { readonly header: string; readonly take: RowTaker }>();
  function takerOf({ text: header, file }: NonNullable<Message['heading']>): RowTaker {
    const known = files.get(file);
    if (known?.header === header) return known.take;
    if (files.size >= MOST_FILES) files.clear();
    const take = rowTaker(ctx, layoutUnder(header), true);
    files.set(file, { header, take });
    return take;
  }

  function takeWithHeader(text: string): void {
    const lines = text.split(/(?<=\n|\r(?!\n))/, 32);
    const found = findHeader(lines, names, delimiters);
    // A lone line is an event, unless it has the attributes' names.
    if (!found && lines.length === 1) headless(text, 0);
    else {
      const layout = found && !ctx.paths ? found.layout : layoutUnder(lines[0] ?? '');
      rowTaker(ctx, layout, true)(text, lines.slice(0, (found?.index ?? 0) + 1).join('').length);
    }
  }

  return (text, heading) =>
    heading ? takerOf(heading)(text, 0) : hasHeader ? takeWithHeader(text) : headless(text, 0);
}

/** @param isTable True for the rows of one file or message, which may be a spreadsheet's. */
function rowTaker(ctx: Context, { splitter, columns, width }: Layout, isTable: boolean): RowTaker {
  const { options } = ctx;
  const { 'fail.on.unknown.attribute': isStrict = true } = options;
  const reject = (problem: unknown, input: unknown): void => ctx.reject(inTermsOfMap(problem), input);
  const cellOf = (text: string, index: number): string | null => {
    const column = columns[index] ?? 0;
    if (column >= splitter.count) return null;
    const cell = splitter.cell(text, column);
    const isNull = cell === options.null || (splitter.styles[column] === BARE && (cell === '' || cell === NULL_CELL));
    return isNull ? null : options.spreadsheet ? withoutGuard(cell) : cell;
  };
  const reader = new ValueReader(options, splitter.delimiter === ';' ? ',' : '.', isTable);
  const take = eventTaker({ ...ctx, reject, options: { 'fail.on.missing.attribute': false } }, cellOf, reader);
  const totals = isTable && options.totals !== 'keep' ? new Totals(splitter) : undefined;
  return (text, from) => {
    for (let at = from, next = from; at < text.length; at = next) {
      next = splitter.split(text, at, true);
      if (next === BAD_QUOTE) throw new ValueError('a quote is not closed, or is closed in the middle of a cell');
      if (splitter.isBlankFrom(0)) continue;
      const line = text.slice(at, next);
      if (totals?.isTotal(text, at, next)) {
        if (options.totals !== 'skip') reject(new ValueError(TOTALS_PROBLEM), line);
      } else if ((isStrict && splitter.count < width) || (!ctx.paths && !splitter.isBlankFrom(width))) {
        const problem = `expected ${counted(width, 'cell')}, got ${splitter.count}, with the delimiter "${splitter.delimiter}"`;
        reject(new ValueError(problem), line);
      } else take(text, line);
    }
  };
}

/** What is a flag for a file on the command line is an option of `@map` here. */
function inTermsOfMap(problem: unknown): ValueError {
  return new ValueError(messageOf(problem).replace(/--input-option ([\w-]+)=(\S+)/g, "@map's $1='$2'"));
}
