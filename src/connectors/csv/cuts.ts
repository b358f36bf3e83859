import type { Cuts, OptionsOf, SplitContext } from '../../sdk/index.js';
import { delimitersFor } from './dialect.js';
import { HeaderSearch } from './header.js';
import type { READ_OPTIONS } from './reader.js';

const LINE_FEED = 10;
const QUOTE = 34;
const BLOCK = 2 ** 20;
const LONGEST_HEADER = 2 ** 16;

/**
 * Cuts at line ends that stand outside quotes, which only a pass from the start can tell. Were a cut to fall in a cell
 * all the same, the piece before it would end in an open quote, which is reported.
 */
export function cutBetweenRecords(ctx: SplitContext<OptionsOf<typeof READ_OPTIONS>>, usualDelimiter: string): Cuts {
  const { file, fields, options, size } = ctx;
  // Each piece is read under the header, where its first row would be taken for the units.
  if (options.units === 'skip' || options.units === 'reject') return { starts: [] };
  const delimiters = delimitersFor(options.delimiter, usualDelimiter);
  let [delimiter] = delimiters;
  let head = 0;
  if (options.header ?? true) {
    const start = file.read(0, LONGEST_HEADER);
    head = start.indexOf(LINE_FEED) + 1;
    const line = new TextDecoder().decode(start.subarray(0, head));
    const names = fields.map(({ name }) => name);
    const search = new HeaderSearch(names, delimiters, options.trim ?? true);
    if (search.tryRecord(line, 0, false, 1) !== line.length || !search.layout) return { starts: [] };
    delimiter = search.layout.splitter.delimiter;
  }

  // In such a file the first number that shows its decimal mark settles how later ones are read.
  if (delimiter === ';' && options.decimal === undefined) return { starts: [] };

  const quotes = new QuoteTracker(delimiter);
  const starts: number[] = [];
  for (let position = head, last = 0; position < file.size; ) {
    const block = file.read(position, position + BLOCK);
    const end = Buffer.from(block.buffer, block.byteOffset, block.length).lastIndexOf(LINE_FEED) + 1;
    if (end === 0) break;
    quotes.pass(block.subarray(0, end));
    position += end;
    if (quotes.isOpen || position - last < size) continue;
    starts.push(position);
    last = position;
  }
  return { head, starts };
}

/** Follows whole lines, to know whether they end inside a quoted cell. */
class QuoteTracker {
  isOpen = false;
  private readonly delimiter: number | undefined;

  constructor(delimiter: string) {
    this.delimiter = Buffer.from(delimiter).at(-1);
  }

  pass(lines: Uint8Array): void {
    const first = Buffer.from(lines.buffer, lines.byteOffset, lines.length).indexOf(QUOTE);
    if (first < 0) return;
    for (let at = first; at < lines.length; at++) {
      if (lines[at] !== QUOTE) continue;
      if (!this.isOpen) this.isOpen = this.startsCell(lines, at);
      else if (lines[at + 1] === QUOTE) at++;
      else this.isOpen = false;
    }
  }

  private startsCell(lines: Uint8Array, quote: number): boolean {
    let at = quote - 1;
    while (lines[at] !== this.delimiter && (lines[at] === 32 || lines[at] === 9)) at--;
    return at < 0 || lines[at] === this.delimiter || lines[at] === LINE_FEED || lines[at] === 13;
  }
}
