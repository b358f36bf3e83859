import { printable } from '../../catalog/marked-line.js';
import { textSpeller } from '../../connectors/values/write.js';
import { isNumeric, type Outputer, type OutputerContext, outputer, type Writer } from '../../sdk/index.js';

/** Rows are measured this many at a time, so that a table never holds back more. */
const PAGE = 500;
/** A longer cell is printed whole, but does not widen its column. */
const WIDEST_COLUMN = 60;
const GAP = '  ';

/** The table whose header was printed last. Tables that share a screen share this. */
interface Screen {
  current?: Writer;
}

/** Aligned columns for people to read. With `captions`, several streams can take turns, each under its name. */
export function tableFormat(captions: boolean): Outputer {
  const screen: Screen = {};
  return outputer({
    name: 'table',
    async open(ctx) {
      const { default: stringWidth } = await import('string-width');
      const widthOf = (text: string): number => (/^[ -~]*$/.test(text) ? text.length : stringWidth(text));
      return new TableWriter(ctx, widthOf, captions ? screen : {}, captions);
    },
  });
}

function oneLine(text: string): string {
  return printable(text.replaceAll('\n', '\\n').replaceAll('\t', '\\t'));
}

class TableWriter implements Writer {
  private readonly columns;
  private rows: string[][] = [];
  private isEmpty = true;

  constructor(
    private readonly ctx: OutputerContext,
    private readonly widthOf: (text: string) => number,
    private readonly screen: Screen,
    private readonly captioned: boolean,
  ) {
    this.columns = ctx.fields.map(({ name, type, scale }) => ({
      name,
      spell: textSpeller(type, scale),
      alignsRight: isNumeric(type),
      width: widthOf(oneLine(name)),
    }));
  }

  write(row: Readonly<Record<string, unknown>>): void {
    this.rows.push(this.columns.map(({ name, spell }) => (row[name] === null ? 'null' : oneLine(spell(row[name])))));
    if (this.rows.length >= PAGE) this.flush();
  }

  flush(): void {
    if (this.rows.length > 0) this.printPage();
  }

  end(): void {
    if (this.rows.length > 0 || this.isEmpty) this.printPage();
  }

  private printPage(): void {
    for (const [index, column] of this.columns.entries()) {
      const widths = this.rows.map((cells) => this.widthOf(cells[index] ?? ''));
      column.width = Math.max(column.width, ...widths.filter((width) => width <= WIDEST_COLUMN));
    }
    const lines = [
      ...(this.screen.current === this ? [] : this.header()),
      ...this.rows.map((cells) => this.line(cells)),
    ];
    this.ctx.write(`${lines.join('\n')}\n`);
    this.screen.current = this;
    this.isEmpty = false;
    this.rows = [];
  }

  private header(): string[] {
    return [
      ...(this.screen.current ? [''] : []),
      ...(this.captioned ? [`${oneLine(this.ctx.name)}:`] : []),
      this.line(this.columns.map(({ name }) => oneLine(name))),
      this.line(this.columns.map(({ width }) => '─'.repeat(width))),
    ];
  }

  private line(cells: readonly string[]): string {
    const padded = this.columns.map(({ width, alignsRight }, index) => {
      const cell = cells[index] ?? '';
      const padding = ' '.repeat(Math.max(0, width - this.widthOf(cell)));
      return alignsRight ? padding + cell : cell + padding;
    });
    return padded.join(GAP).trimEnd();
  }
}
