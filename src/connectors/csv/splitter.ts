const TAB = 9;
const LINE_FEED = 10;
const RETURN = 13;
const SPACE = 32;
const QUOTE = 34;
const NO_BREAK_SPACE = 160;

/** How a cell is written. */
export const BARE = 0;
export const QUOTED = 1;
export const QUOTED_WITH_QUOTES = 2;

/** What `split` gives where the text ends before the record does. */
export const INCOMPLETE = -1;
/** What `split` gives for a quote that is never closed, or is closed in the middle of a cell. */
export const BAD_QUOTE = -2;

/** Finds the cells of one record at a time, as positions in the text, so that a number never becomes a string. */
export class Splitter {
  /** The cells of the last record. The arrays are reused, and may be longer than this. */
  count = 0;
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  readonly styles: number[] = [];
  /** The lines that the last record takes. */
  lines = 1;
  private readonly delimiterCode: number;

  constructor(
    readonly delimiter: string,
    private readonly trim: boolean,
  ) {
    this.delimiterCode = delimiter.charCodeAt(0);
  }

  /** Splits the record at `position` and gives the position of the next. `final` says that no more text will come. */
  split(text: string, position: number, final: boolean): number {
    const { delimiterCode, starts, ends, styles } = this;
    const { length } = text;
    let index = position;
    let count = 0;
    let code = 0;
    this.lines = 1;
    do {
      const cellStart = index;
      index = this.skipPadding(text, index);
      if (index < length && text.charCodeAt(index) === QUOTE) {
        index = this.quoted(text, index + 1, count);
        if (index === INCOMPLETE) return final ? BAD_QUOTE : INCOMPLETE;
        code = index < length ? text.charCodeAt(index) : LINE_FEED;
        if (code !== delimiterCode && code !== LINE_FEED && code !== RETURN) return BAD_QUOTE;
      } else {
        const start = this.trim ? index : cellStart;
        for (; index < length; index++) {
          code = text.charCodeAt(index);
          if (code === delimiterCode || code === LINE_FEED || code === RETURN) break;
        }
        let end = index;
        if (this.trim) while (end > start && this.isPadding(text.charCodeAt(end - 1))) end--;
        starts[count] = start;
        ends[count] = end;
        styles[count] = BARE;
      }
      count++;
      index++;
    } while (index <= length && code === delimiterCode);
    this.count = count;

    if (index > length || (index === length && code === RETURN)) return final ? length : INCOMPLETE;
    return code === RETURN && text.charCodeAt(index) === LINE_FEED ? index + 1 : index;
  }

  cell(text: string, column: number): string {
    const cell = text.slice(this.starts[column], this.ends[column]);
    return this.styles[column] === QUOTED_WITH_QUOTES ? cell.replaceAll('""', '"') : cell;
  }

  cells(text: string): string[] {
    return Array.from({ length: this.count }, (_, column) => this.cell(text, column));
  }

  /** True if the cells from this column on are all bare and empty. */
  isBlankFrom(column: number): boolean {
    for (let index = column; index < this.count; index++) {
      if (this.starts[index] !== this.ends[index] || this.styles[index] !== BARE) return false;
    }
    return true;
  }

  /** Notes the cell whose opening quote is just before `start`, and gives the position after it. */
  private quoted(text: string, start: number, column: number): number {
    let style = QUOTED;
    for (let index = start; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code > QUOTE) continue;
      if (code === RETURN || (code === LINE_FEED && text.charCodeAt(index - 1) !== RETURN)) this.lines++;
      if (code !== QUOTE) continue;
      if (index + 1 < text.length && text.charCodeAt(index + 1) === QUOTE) {
        style = QUOTED_WITH_QUOTES;
        index++;
        continue;
      }
      this.starts[column] = start;
      this.ends[column] = index;
      this.styles[column] = style;
      return this.skipPadding(text, index + 1);
    }
    return INCOMPLETE;
  }

  private skipPadding(text: string, position: number): number {
    let index = position;
    while (index < text.length && this.isPadding(text.charCodeAt(index))) index++;
    return index;
  }

  private isPadding(code: number): boolean {
    return (code === SPACE || code === TAB || code === NO_BREAK_SPACE) && code !== this.delimiterCode;
  }
}
