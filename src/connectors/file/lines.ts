// From the lines of a file to its messages: the header is taken off, and the lines of one CSV record are joined.
import type { ConnectionContext, Message } from '../../sdk/index.js';
import { delimitersFor } from '../csv/dialect.js';
import { findHeader, MOST_TITLE_LINES } from '../csv/header.js';
import { INCOMPLETE, Splitter } from '../csv/splitter.js';
import type { SourceOptions } from './options.js';

/** After so many lines a quote is taken to be a stray one, so that it does not hold up a tailed file for good. */
const MOST_LINES_IN_RECORD = 200;

/** What must be known to go on from the middle of a file. */
export interface LineState {
  header?: string | undefined;
  /** The lines of a record whose quoted cell is still open. */
  open?: Line[] | undefined;
}

type Line = readonly [text: string, number: number];
type Context = Pick<ConnectionContext<SourceOptions>, 'options' | 'mapping' | 'fields'>;

export class LineCutter {
  private readonly headerLines: number;
  /** None unless the mapping is `csv`. */
  private readonly delimiters: readonly string[];
  /** The lines from the header on, while they may yet turn out to be titles above the real one. */
  private first: Line[] | undefined;
  private heading: Message['heading'];
  private splitter: Splitter | undefined;

  constructor(
    private readonly ctx: Context,
    private readonly file: string,
    private readonly state: LineState,
    private readonly take: (text: string, line: number, heading: Message['heading']) => void,
  ) {
    const { options, mapping } = ctx;
    const hasHeader = options['header.present'] ?? mapping.options['header.present'] ?? mapping.options.header;
    this.headerLines = hasHeader ? (options['header.line.count'] ?? 1) : 0;
    this.delimiters = mapping.name === 'csv' ? delimitersFor(mapping.options.delimiter?.toString(), ',') : [];
    this.useHeader(state.header);
  }

  push(text: string, number: number): void {
    if (number === this.headerLines && this.splitter) this.first = [];
    if (this.first) {
      if (this.first.push([text, number]) > MOST_TITLE_LINES) this.pause();
    } else if (number > this.headerLines) this.join(text, number);
  }

  /** No more lines are at hand, so the header has to be among those that came. */
  pause(): void {
    const lines = this.first;
    if (!lines) return;
    this.first = undefined;
    const at = this.headerAmong(lines.map(([text]) => text))?.index;
    const [header, ...rows] = lines.slice(at ?? 0);
    this.useHeader(header?.[0]);
    for (const row of rows) this.join(...row);
  }

  /** The file is complete. */
  end(): void {
    this.pause();
    while (this.state.open) this.giveUpOpen();
  }

  private headerAmong(lines: readonly string[]): ReturnType<typeof findHeader> {
    const names = this.ctx.fields.map(({ name }) => name);
    try {
      return findHeader(lines, names, this.delimiters);
    } catch {
      // The mapping refuses this file's rows for the same reason, and the source goes on to other files.
      return undefined;
    }
  }

  private useHeader(text: string | undefined): void {
    this.state.header = text;
    this.heading = text === undefined ? undefined : { text, file: this.file };
    const [usual] = this.delimiters;
    const found = text === undefined ? undefined : this.headerAmong([text]);
    this.splitter = usual === undefined ? undefined : (found?.layout.splitter ?? new Splitter(usual, true));
  }

  private join(text: string, number: number): void {
    const { state, splitter } = this;
    if (splitter && (state.open || text.includes('"'))) {
      const lines = [...(state.open ?? []), [text, number] as const];
      const record = lines.map(([line]) => line).join('\n');
      const next = splitter.split(`${record}\n`, 0, false);
      state.open = next < 0 ? lines : undefined;
      if (next >= 0) this.take(record, lines[0]?.[1] ?? number, this.heading);
      else if (next !== INCOMPLETE || lines.length >= MOST_LINES_IN_RECORD) this.giveUpOpen();
    } else if (this.ctx.mapping.name === 'json' ? /\S/.test(text) : text !== '') this.take(text, number, this.heading);
  }

  /** Only the first line goes to the mapping to be refused, so that a stray quote takes no good rows with it. */
  private giveUpOpen(): void {
    const [broken, ...rest] = this.state.open ?? [];
    this.state.open = undefined;
    if (broken) this.take(...broken, this.heading);
    for (const line of rest) this.join(...line);
  }
}
