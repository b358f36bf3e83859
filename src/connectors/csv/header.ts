import { describeValue, FormatError } from '../../sdk/index.js';
import { matchNames } from '../values/names.js';
import { withoutGuard } from './dialect.js';
import { BAD_QUOTE, INCOMPLETE, Splitter } from './splitter.js';

/** How many lines of titles and notes may stand above the header. */
export const MOST_TITLE_LINES = 30;

/** Spreadsheets take a first line such as `sep=;` to name the delimiter. */
export const SEPARATOR_LINE = /^"?sep=([^"\r\n])"?\s*$/i;

/** A column with no name in the header goes by its number. */
export function columnNames(cells: readonly string[]): string[] {
  return cells.map((cell, index) => withoutGuard(cell) || `column${index + 1}`);
}

/** Where a file keeps the wanted fields. */
export interface Layout {
  readonly splitter: Splitter;
  /** Each field's column. */
  readonly columns: readonly number[];
  /** The cells that a row needs. */
  readonly width: number;
  /** The header's cells, with any empty ones at its end. */
  readonly paddedWidth: number;
}

interface Candidate {
  readonly splitter: Splitter;
  readonly cells: readonly string[];
  readonly matches: readonly number[][];
  readonly missing: readonly string[];
  readonly line: number;
  readonly next: number;
}

/** Finds the header: the first record that, split at one of the delimiters, names every wanted field. */
export class HeaderSearch {
  layout: Layout | undefined;
  /** The lines that the last record took. */
  lines = 1;
  private splitters: Splitter[];
  private closest: Candidate | undefined;
  private titles = 0;

  /** @param delimiters Those to try, likeliest first. */
  constructor(
    private readonly names: readonly string[],
    delimiters: readonly string[],
    private readonly trim: boolean,
  ) {
    this.splitters = delimiters.map((delimiter) => new Splitter(delimiter, trim));
  }

  /** Tries the record at `position`. The result is that of `Splitter.split`. */
  tryRecord(text: string, position: number, final: boolean, line: number): number {
    let best: Candidate | undefined;
    for (const splitter of this.splitters) {
      const next = splitter.split(text, position, final);
      if (next === INCOMPLETE) return INCOMPLETE;
      if (next === BAD_QUOTE) continue;
      const cells = splitter.cells(text);
      const matches = matchNames(this.names, splitter.isBlankFrom(0) ? [] : columnNames(cells));
      const missing = this.names.filter((_, index) => matches[index]?.length === 0);
      const candidate = { splitter, cells, matches, missing, line, next };
      if (isBetter(candidate, best)) best = candidate;
    }
    if (!best) return BAD_QUOTE;
    this.lines = best.splitter.lines;
    const [, declared] = SEPARATOR_LINE.exec(text.slice(position, best.next)) ?? [];
    if (declared !== undefined) this.splitters = [new Splitter(declared, this.trim)];
    else if (best.missing.length === 0) this.layout = this.layoutOf(best);
    else if (!best.splitter.isBlankFrom(0)) this.skip(best);
    return best.next;
  }

  /** Throws if the file had text but no header. */
  end(): void {
    if (this.layout || !this.closest) return;
    const { missing, cells, line } = this.closest;
    const found = cells.slice(0, 20).map(describeValue).join(', ') + (cells.length > 20 ? ', …' : '');
    const advice =
      missing.length === this.names.length ? '. If there is no header, add --input-option header=false' : '';
    throw new FormatError(`the header has no column ${missing.join(', ')}. It has ${found}${advice}`, line);
  }

  private skip(candidate: Candidate): void {
    if (isBetter(candidate, this.closest)) this.closest = candidate;
    if (++this.titles > MOST_TITLE_LINES) this.end();
  }

  private layoutOf({ splitter, cells, matches, line }: Candidate): Layout {
    const twice = matches.findIndex((columns) => columns.length > 1);
    if (twice >= 0) throw new FormatError(`the header has more than one column ${this.names[twice]}. Rename one`, line);
    const width = cells.findLastIndex((cell) => cell !== '') + 1;
    return { splitter, columns: matches.flat(), width, paddedWidth: cells.length };
  }
}

/** The first of these lines that names every field. */
export function findHeader(
  lines: readonly string[],
  names: readonly string[],
  delimiters: readonly string[],
): { index: number; layout: Layout } | undefined {
  const search = new HeaderSearch(names, delimiters, true);
  for (const [index, line] of lines.slice(0, MOST_TITLE_LINES).entries()) {
    search.tryRecord(line, 0, true, index + 1);
    if (search.layout) return { index, layout: search.layout };
  }
  return undefined;
}

function isBetter(candidate: Candidate, other: Candidate | undefined): boolean {
  return !other || (other.missing.length - candidate.missing.length || candidate.cells.length - other.cells.length) > 0;
}
