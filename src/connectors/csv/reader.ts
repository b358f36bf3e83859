import { counted } from '../../sdk/counted.js';
import {
  type ExtractorContext,
  FormatError,
  MAX_RECORD_LENGTH,
  type OptionsOf,
  type Reader,
  recordTooLong,
  type TableField,
} from '../../sdk/index.js';
import { wary } from '../values/infer-cells.js';
import { LENGTH_OPTION, overMaxLength } from '../values/max-length.js';
import { blame, isText, type TextParser, VALUE_OPTIONS, ValueReader } from '../values/read.js';
import { DIALECT_OPTIONS, delimitersFor, NULL_CELL, withoutGuard } from './dialect.js';
import { HeaderSearch, type Layout } from './header.js';
import { BAD_QUOTE, BARE, INCOMPLETE, QUOTED_WITH_QUOTES, Splitter } from './splitter.js';
import { TOTALS, TOTALS_PROBLEM, Totals } from './totals.js';
import { hasOnlyUnits, isFigure, UNITS, UNITS_PROBLEM } from './units.js';

export const READ_OPTIONS = {
  ...DIALECT_OPTIONS,
  ...VALUE_OPTIONS,
  ...LENGTH_OPTION,
  'trim?': 'bool',
  'empty-is-null?': 'bool',
  'null?': 'string',
  'totals?': TOTALS,
  'units?': UNITS,
} as const;
type Context = ExtractorContext<OptionsOf<typeof READ_OPTIONS>>;

const LINE_END = /\r\n?|\n/g;

/** Cuts delimited text into records, and keeps count of the lines. */
export class CsvReader implements Reader {
  /** The start of a record whose end has not come yet. */
  private rest = '';
  private line = 1;
  private stage: HeaderSearch | RowParser;

  constructor(
    private readonly ctx: Context,
    usualDelimiter: string,
  ) {
    const { delimiter, header = true, trim = true } = ctx.options;
    const delimiters = delimitersFor(delimiter, usualDelimiter);
    const names = ctx.fields.map(({ name }) => name);
    if (header) this.stage = new HeaderSearch(names, delimiters, trim);
    else {
      const [splitter, width] = [new Splitter(delimiters[0], trim), names.length];
      this.stage = new RowParser(ctx, { splitter, columns: [...names.keys()], width, paddedWidth: width });
    }
  }

  read(chunk: string): void {
    // Unlike `+`, `join` gives one flat string, whose characters are quicker to read.
    if (/[\r\n]/.test(chunk)) this.scan([this.rest, chunk].join(''), false);
    else this.rest += chunk;
    if (this.rest.length > MAX_RECORD_LENGTH) this.scan(this.rest, false);
  }

  end(): void {
    this.scan(this.rest, true);
    if (this.stage instanceof HeaderSearch) this.stage.end();
  }

  private scan(text: string, final: boolean): void {
    let position = 0;
    while (position < text.length) {
      const { stage } = this;
      let next = stage.tryRecord(text, position, final, this.line);
      if (next === INCOMPLETE && text.length - position <= MAX_RECORD_LENGTH) break;
      if (next >= 0) this.line += stage.lines;
      else next = this.skipLine(text, position, final);
      if (next === INCOMPLETE) break;
      position = next;
      if (stage instanceof HeaderSearch && stage.layout) this.stage = new RowParser(this.ctx, stage.layout);
    }
    this.rest = text.slice(position);
  }

  /** Gives up only the first line of a broken record, so that one stray quote does not take good rows with it. */
  private skipLine(text: string, position: number, final: boolean): number {
    LINE_END.lastIndex = position;
    const match = LINE_END.exec(text);
    const [end, next] = match ? [match.index, LINE_END.lastIndex] : [text.length, text.length];
    if (next - position > MAX_RECORD_LENGTH) throw recordTooLong(this.line);
    if (next === text.length && !final && !text.endsWith('\n')) return INCOMPLETE;
    const message = 'a quoted cell is not closed. A quote inside one is written twice ("")';
    this.ctx.reject(message, this.line++, text.slice(position, end));
    return next;
  }
}

interface Column {
  readonly name: string;
  readonly position: number;
  readonly parse: TextParser;
  /** What `""` is: the empty string for text, and null for any other type. */
  readonly empty: '' | null;
}

/** A row's values, what is wrong with it, or nothing if it is left out. */
type Outcome = unknown[] | string | undefined;

/** Turns the records after the header into typed rows. */
class RowParser {
  lines = 1;
  private readonly splitter: Splitter;
  private readonly columns: readonly Column[];
  private readonly width: number;
  private paddedWidth: number;
  private readonly emptyIsNull: boolean;
  private readonly totals: Totals | undefined;
  private readonly maxLength: number;
  private isFirst = true;
  private isUnderHeader: boolean;

  constructor(
    private readonly ctx: Context,
    layout: Layout,
  ) {
    ({ splitter: this.splitter, width: this.width, paddedWidth: this.paddedWidth } = layout);
    this.isUnderHeader = ctx.options.header ?? true;
    this.maxLength = ctx.options['max-length'] ?? MAX_RECORD_LENGTH;
    this.emptyIsNull = ctx.options['empty-is-null'] ?? true;
    const values = new ValueReader(ctx.options, this.splitter.delimiter === ';' ? ',' : '.', true);
    this.totals = ctx.options.totals === 'keep' ? undefined : new Totals(this.splitter);
    this.columns = ctx.fields.map((field, index) => ({
      name: field.name,
      position: layout.columns[index] ?? 0,
      parse: ctx.needed?.[index] === false ? () => null : cellParser(field, values, ctx.options),
      empty: isText(field.type) ? '' : null,
    }));
  }

  /** Emits or rejects the record at `position`. The result is that of `Splitter.split`. */
  tryRecord(text: string, position: number, final: boolean, line: number): number {
    const { splitter } = this;
    const next = splitter.split(text, position, final);
    if (next - position > MAX_RECORD_LENGTH) return BAD_QUOTE;
    this.lines = splitter.lines;
    if (next < 0 || splitter.isBlankFrom(0)) return next;
    const row = this.isUnderHeader ? this.firstRow(text, position, next, line) : this.row(text, position, next, line);
    if (typeof row === 'string') this.ctx.reject(row, line, text.slice(position, next).trimEnd());
    else if (row) this.ctx.emit(row, line);
    return next;
  }

  /** As `row`, for the one that may give the columns' units. */
  private firstRow(text: string, position: number, next: number, line: number): Outcome {
    this.isUnderHeader = false;
    const { units } = this.ctx.options;
    const cells = this.splitter.cells(text);
    if (units === 'skip' && !cells.some(isFigure)) return undefined;
    if (units === 'reject' && hasOnlyUnits(cells)) return UNITS_PROBLEM;
    const row = this.row(text, position, next, line);
    if (typeof row !== 'string' || units === 'keep' || !hasOnlyUnits(cells)) return row;
    return `${row}. If this row gives the units of the columns, add --input-option units=skip`;
  }

  private row(text: string, position: number, next: number, line: number): Outcome {
    if (this.totals?.isTotal(text, position, next))
      return this.ctx.options.totals === 'skip' ? undefined : TOTALS_PROBLEM;
    return this.overLength(text, position, next) ?? this.parse(text, line);
  }

  private overLength(text: string, position: number, next: number): string | undefined {
    if (next - position <= this.maxLength) return undefined;
    const { length } = text.slice(position, next).replace(/\r?\n?$/, '');
    return length > this.maxLength ? overMaxLength(length, this.maxLength) : undefined;
  }

  /** Empty cells at the end are padding only if the header or the first row has them too. Else the row has shifted. */
  private fits(): boolean {
    const { splitter, width } = this;
    if (this.isFirst) this.paddedWidth = Math.max(this.paddedWidth, splitter.count);
    this.isFirst = false;
    if (splitter.count <= width) return splitter.count === width;
    return splitter.count <= this.paddedWidth && splitter.isBlankFrom(width);
  }

  /** The row, or what is wrong with it. */
  private parse(text: string, line: number): unknown[] | string {
    if (!this.fits()) return `expected ${counted(this.width, 'cell')}, found ${this.splitter.count}`;
    const { columns } = this;
    const row = new Array<unknown>(columns.length);
    let index = 0;
    try {
      for (const column of columns) {
        row[index] = this.valueOf(column, text);
        index++;
      }
      return row;
    } catch (cause) {
      const error = blame(`${columns[index]?.name}`, cause, line);
      if (error instanceof FormatError) throw error;
      return error.message;
    }
  }

  private valueOf({ position, parse, empty }: Column, text: string): unknown {
    const { splitter } = this;
    const start = splitter.starts[position] ?? 0;
    const end = splitter.ends[position] ?? 0;
    const style = splitter.styles[position];
    if (style === BARE && (this.emptyIsNull || empty === null)) {
      const isNull = start === end || (end - start === NULL_CELL.length && isNullCell(text, start));
      return isNull ? null : parse(text, start, end);
    }
    if (empty === '' && style !== QUOTED_WITH_QUOTES) return parse(text, start, end);
    const cell = empty === '' ? splitter.cell(text, position) : splitter.cell(text, position).trim();
    return cell === '' ? empty : parse(cell, 0, cell.length);
  }
}

function cellParser({ type, inferred }: TableField, values: ValueReader, options: Context['options']): TextParser {
  const plain = inferred ? wary(values.text(type), type) : values.text(type);
  const parse = isText(type) && options.spreadsheet ? unguarded(plain) : plain;
  const word = options.null;
  if (word === undefined) return parse;
  return (text, start, end) =>
    end - start === word.length && text.startsWith(word, start) ? null : parse(text, start, end);
}

function isNullCell(text: string, start: number): boolean {
  return text.charCodeAt(start) === NULL_CELL.charCodeAt(0) && text.startsWith(NULL_CELL, start);
}

/** Drops the apostrophe that the writer put before a formula. */
function unguarded(parse: TextParser): TextParser {
  return (text, start, end) => parse(text, end - withoutGuard(text.slice(start, end)).length, end);
}
