import { describeValue, FormatError, type Inference, type OptionsOf, type Sample } from '../../sdk/index.js';
import { isSerial } from '../values/dates.js';
import { checkColumnCount } from '../values/infer.js';
import { dateOrderOf, decimalMarkOf, spoiler, typeOfCells } from '../values/infer-cells.js';
import { DELIMITERS, delimiterOf, NULL_CELL } from './dialect.js';
import { columnNames, MOST_TITLE_LINES, SEPARATOR_LINE } from './header.js';
import type { READ_OPTIONS } from './reader.js';
import { BAD_QUOTE, BARE, INCOMPLETE, Splitter } from './splitter.js';
import { isTotalLabel } from './totals.js';
import { isFigure, isUnitsRow } from './units.js';

type Options = OptionsOf<typeof READ_OPTIONS>;

/** How many records choose the delimiter. */
const TRIAL_RECORDS = 100;
const DATE_NAME = /dat(e|um)|day|(^|[\W_])(at|on|when)$|time(stamp)?$/i;

interface Line {
  readonly number: number;
  /** An empty bare cell is null. */
  readonly cells: readonly (string | null)[];
}

export function inferColumns(sample: Sample<Options>, usualDelimiter: string): Inference<Options> {
  const { header = true } = sample.options;
  const delimiter = chooseDelimiter(sample, usualDelimiter);
  const lines = linesOf(sample, delimiter);
  const start = header ? findHeader(lines) : 0;
  const first = lines[start];
  if (!first) return { fields: [] };
  const width = header ? widthOf(first) : first.cells.length;
  checkColumnCount(width, first.number);
  const names = columnNames(first.cells.slice(0, width).map((cell) => (header ? (cell ?? '') : '')));
  const seen = new Set<string>();
  const twice = names.find((name) => seen.has(name) || !seen.add(name));
  if (twice) throw new FormatError(`the header has more than one column ${twice}. Rename one`, first.number);

  const hasUnits = header && startsWithUnits(lines.slice(start + 1), sample.options);
  const body = lines.slice(start + Number(header) + Number(hasUnits)).filter(({ cells }) => cells.length >= width);
  // A label under a column of numbers or dates must not make it one of text.
  const isLabelled = sample.options.totals === 'skip' && isTotalLabel(body.at(-1)?.cells[0] ?? '');
  const rows = isLabelled ? body.slice(0, -1) : body;
  const isNull = (cell: string): boolean => cell === NULL_CELL || cell === sample.options.null;
  const columns = names.map((_, index) =>
    rows.map(({ cells }) => cells[index]).filter((cell): cell is string => typeof cell === 'string' && !isNull(cell)),
  );
  const decimal = sample.options.decimal ?? (delimiter === ',' ? '.' : decimalMarkOf(columns.flat()));
  const typeOf = (cells: readonly string[]) =>
    typeOfCells(cells, { ...sample.options, decimal }, delimiter === ';' ? ',' : '.');
  const fields = names.map((name, index) => ({ name, type: typeOf(columns[index] ?? []) }));
  const dates = columns.filter((_, index) => /^(date|timestamp)$/.test(fields[index]?.type ?? ''));

  for (const [index, { name, type }] of fields.entries()) {
    if (/^(long|double)$/.test(type) && DATE_NAME.test(name) && columns[index]?.every(isSerial))
      sample.warn(
        `${name} may hold a spreadsheet's dates. Choose with --type ${name}=date, =timestamp or =${type}`,
        name,
      );
    const cell = type === 'string' ? spoiler(columns[index] ?? []) : undefined;
    if (cell === undefined) continue;
    const line = rows.find(({ cells }) => cells[index] === cell)?.number;
    sample.warn(
      `${name} is read as text, because line ${line} has ${describeValue(cell)}. Choose with --type ${name}=string or =double`,
      name,
    );
  }
  const typed = fields.filter(({ type }) => type !== 'string' && type !== 'any');
  if (header && typed.length > 0 && typed.every(({ name }) => typeOf([name]) !== 'string')) {
    sample.warn(`line ${first.number} is taken for the header. If there is none, add --input-option header=false`);
  } else if (start > 0)
    sample.warn(`line ${first.number} is taken for the header, and what stands above it is skipped`);
  const units = hasUnits ? 'reject' : undefined;
  return { fields, options: { delimiter, decimal, units, 'date-order': dateOrderOf(dates.flat()) } };
}

function startsWithUnits(lines: readonly Line[], options: Options): boolean {
  const [first, ...rest] = lines.map(({ cells }) => cells);
  if (!first || options.units === 'keep') return false;
  if (options.units === 'skip') return !first.some(isFigure);
  return isUnitsRow(
    first.map((cell) => (cell === options.null ? null : cell)),
    rest,
  );
}

/** The one that cuts the most records into the same number of cells. The usual one wins a tie. */
function chooseDelimiter(sample: Sample<Options>, usual: string): string {
  if (sample.options.delimiter !== undefined) return delimiterOf(sample.options.delimiter);
  const [, declared] = SEPARATOR_LINE.exec(/.*/.exec(sample.text)?.[0] ?? '') ?? [];
  if (declared !== undefined) return declared;
  const trials = [usual, ...DELIMITERS].map((delimiter) => {
    const { cells, times } = commonWidth(linesOf(sample, delimiter, TRIAL_RECORDS));
    return { delimiter, score: cells > 1 ? times : 0 };
  });
  return trials.reduce((best, trial) => (trial.score > best.score ? trial : best)).delimiter;
}

function commonWidth(lines: readonly Line[]): { cells: number; times: number } {
  const counts = new Map<number, number>();
  for (const { cells } of lines) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  const [[cells, times] = [0, 0]] = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0]);
  return { cells, times };
}

/** A title has one cell, and notes of more are set off from the header by a blank line, or it has no digit. */
function findHeader(all: readonly Line[]): number {
  const lines = all.slice(0, MOST_TITLE_LINES + 1);
  const widest = Math.min(commonWidth(all).cells, Math.max(...lines.map(widthOf)));
  const full = lines.findIndex((line) => widthOf(line) >= widest);
  const isSetOff = (lines[full]?.number ?? 0) > (lines[full - 1]?.number ?? 0) + 1;
  const first = lines.findIndex((line) => widthOf(line) >= Math.min(2, widest));
  const hasNumber = (line: Line | undefined): boolean => line?.cells.some((cell) => /^-?\d/.test(cell ?? '')) ?? false;
  const isWords = !hasNumber(lines[full]) && hasNumber(lines[full + 1]);
  return Math.max(0, isSetOff || isWords ? full : first);
}

function widthOf({ cells }: Line): number {
  return cells.findLastIndex((cell) => cell !== null && cell !== '') + 1;
}

/** The records that are neither blank nor broken. It is for the reader to report the broken ones. */
function linesOf({ text, isWhole, options }: Sample<Options>, delimiter: string, most = Infinity): Line[] {
  const splitter = new Splitter(delimiter, options.trim ?? true);
  const lines: Line[] = [];
  for (let position = 0, number = 1; position < text.length && lines.length < most; ) {
    const next = splitter.split(text, position, isWhole);
    if (next === INCOMPLETE) break;
    const isDeclaration = position === 0 && SEPARATOR_LINE.test(text.slice(0, next));
    if (next !== BAD_QUOTE && !splitter.isBlankFrom(0) && !isDeclaration) {
      const cells = splitter.cells(text).map((cell, at) => (cell === '' && splitter.styles[at] === BARE ? null : cell));
      lines.push({ number, cells });
    }
    number += next === BAD_QUOTE ? 1 : splitter.lines;
    position = next === BAD_QUOTE ? text.indexOf('\n', position) + 1 || text.length : next;
  }
  return lines;
}
