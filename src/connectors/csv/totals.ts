import { NumberReader } from '../values/numbers.js';
import { Splitter } from './splitter.js';

export const TOTALS = ['skip', 'keep'] as const;
export const TOTALS_PROBLEM =
  'this row looks like the total of those above. Choose with --input-option totals=skip or --input-option totals=keep';

const LABEL = /^(?:(?:grand |sub-?)?totals?|sum|summe|gesamt(?:ergebnis)?|totaa?le?|total général):?$/i;
const LONGEST_LABEL = 16;
/** So many characters of a file's first rows are kept to add up, should a row be labelled as their total. */
const KEPT = 2 ** 20;
/** A spreadsheet adds up more digits than it shows. */
const TOLERANCE = 1e-3;

export function isTotalLabel(cell: string): boolean {
  return LABEL.test(cell);
}

/** Tells the row of totals under a spreadsheet's table from a row about something that is called Total. */
export class Totals {
  private readonly above: string[] = [];
  private kept = 0;
  /** Of the rows of `above` that have been added up so far. */
  private readonly sums: number[] = [];
  private readonly filled: number[] = [];
  private counted = 0;
  private readonly numbers: NumberReader;

  constructor(private readonly splitter: Splitter) {
    this.numbers = new NumberReader(undefined, splitter.delimiter === ';' ? ',' : '.');
  }

  /** Is asked of each row in turn, which the splitter has just found between these positions. */
  isTotal(text: string, start: number, end: number): boolean {
    if (this.isLabelled(text) && this.sumsUp(this.splitter.cells(text))) return true;
    if (this.kept < KEPT) {
      this.above.push(text.slice(start, end));
      this.kept += end - start;
    }
    return false;
  }

  private isLabelled(text: string): boolean {
    const start = this.splitter.starts[0] ?? 0;
    const end = this.splitter.ends[0] ?? 0;
    // This runs for every row, so the first two letters are tried before a string is made.
    const pair = ((text.charCodeAt(start) | 32) << 8) | text.charCodeAt(start + 1) | 32;
    const mayBe = pair === 0x746f || pair === 0x7375 || pair === 0x6772 || pair === 0x6765; // to, su, gr, ge
    return mayBe && end - start <= LONGEST_LABEL && isTotalLabel(text.slice(start, end));
  }

  /** It has only numbers, and either one of them is its column's sum or it has a gap where no row above has one. */
  private sumsUp([, ...cells]: readonly string[]): boolean {
    const values = cells.map((cell) => this.numberIn(cell));
    if (cells.some((cell, at) => cell !== '' && Number.isNaN(values[at]))) return false;
    this.addUp();
    const isSum = (value: number, at: number): boolean =>
      Math.abs(value - (this.sums[at] ?? 0)) < Math.abs(value) * TOLERANCE;
    const isGap = (cell: string, at: number): boolean => cell === '' && this.filled[at] === this.counted;
    return this.counted > 1 && (values.some(isSum) || (values.some(Boolean) && cells.some(isGap)));
  }

  private addUp(): void {
    const splitter = new Splitter(this.splitter.delimiter, true);
    for (const row of this.above.splice(0)) {
      splitter.split(row, 0, true);
      this.counted++;
      for (const [at, cell] of splitter.cells(row).slice(1).entries()) {
        this.sums[at] = (this.sums[at] ?? 0) + (this.numberIn(cell) || 0);
        this.filled[at] = (this.filled[at] ?? 0) + (cell === '' ? 0 : 1);
      }
    }
  }

  private numberIn(cell: string): number {
    if (!/^[^a-df-z]*\d[^a-df-z]*$/i.test(cell.slice(0, 40))) return Number.NaN;
    try {
      return this.numbers.double(cell, 0, cell.length);
    } catch {
      return Number.NaN;
    }
  }
}
