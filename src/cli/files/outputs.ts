import { isatty } from 'node:tty';
import type { Catalog } from '../../catalog/catalog.js';
import { formatOfFile } from '../../catalog/formats.js';
import { ClosedPipeError, STDOUT } from '../../pipeline/files/descriptors.js';
import type { WriteFlags } from '../../pipeline/files/flags.js';
import { FormatOptions, formatNamed } from '../../pipeline/files/formats.js';
import { STANDARD } from '../../pipeline/files/input-file.js';
import type { Field, NamedRow, Outputer, Writer } from '../../sdk/index.js';
import { CommandError, EXIT } from '../exit.js';
import { tableFormat } from '../terminal/table.js';
import { OutputFile } from './output-file.js';

export interface Result {
  readonly name: string;
  readonly fields: readonly Field[];
}

export type RowWriter = (row: NamedRow) => void;

/** The longest that a row waits for others to be written with, in milliseconds. */
const LONGEST_WAIT = 50;
/** Leads each JSON line when several streams share an output. */
const STREAM_FIELD: Field = { name: '@stream', type: 'string' };

/** All that a command writes. Its files are committed together, and abandoned if the process ends before that. */
export class Outputs {
  readonly options: FormatOptions;
  /** Set once there are results that could not be worked out again, such as those of a pipe. */
  keepUnfinished = false;
  private readonly files: OutputFile[] = [];
  private readonly writers: Writer[] = [];
  private timer: NodeJS.Timeout | undefined;
  private hasFailed = false;

  constructor(
    private readonly catalog: Catalog,
    private readonly flags: WriteFlags,
    private readonly fail: (error: unknown) => void,
  ) {
    this.options = new FormatOptions('--output-option', flags.outputOption);
    process.once('exit', () => this.abandon());
  }

  /** Opens one file for these results, and gives a writer for each by name. */
  async open(
    path: string,
    results: readonly Result[],
    format = this.formatOf(path, results),
  ): Promise<Map<string, RowWriter>> {
    const file = new OutputFile(path, (error) => {
      this.hasFailed = true;
      // A closed pipe is no error by itself, but files that it cuts short must not go missing without a word.
      const losesFiles = error instanceof ClosedPipeError && this.files.length > 1;
      this.fail(
        losesFiles ? new CommandError('a pipe was closed before the other outputs were complete', EXIT.errors) : error,
      );
    });
    this.files.push(file);
    const isTagged = results.length > 1 && format.name === 'jsonl';
    const writers = new Map<string, RowWriter>();
    for (const { name, fields: own } of results) {
      const fields = isTagged ? [STREAM_FIELD, ...own] : own;
      const write = (data: string | Uint8Array): void => file.write(data);
      const writer = await this.options.open(format, (options) => format.open({ name, fields, options, write }));
      this.writers.push(writer);
      writers.set(name, (row) => {
        writer.write(isTagged ? { [STREAM_FIELD.name]: name, ...row } : row);
        this.timer ??= setTimeout(() => this.flush(), LONGEST_WAIT).unref();
      });
    }
    return writers;
  }

  commit(): void {
    clearTimeout(this.timer);
    for (const writer of this.writers.splice(0)) writer.end?.();
    for (const file of this.files) file.finish();
    for (const file of this.files) if (!this.hasFailed) file.commit();
  }

  abandon(): void {
    clearTimeout(this.timer);
    // With no row waiting, what is pending is a header at most.
    if (this.timer) this.flush();
    this.writers.length = 0;
    for (const file of this.files.splice(0)) file.abandon(this.keepUnfinished);
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const writer of this.writers) writer.flush?.();
    for (const file of this.files) file.flush();
  }

  private formatOf(path: string, results: readonly Result[]): Outputer {
    const { catalog, flags } = this;
    const name = flags.format ?? (path === STANDARD && isatty(STDOUT) ? 'table' : 'jsonl');
    const named = name === 'table' ? tableFormat(results.length > 1) : formatNamed(catalog, 'outputer', name);
    const format = (flags.format === undefined && formatOfFile(catalog, 'outputer', path)) || named;
    if (results.length > 1 && format.name !== 'table' && format.name !== 'jsonl') {
      const names = results.map((result) => result.name);
      throw new CommandError(
        `${format.name} holds one stream, but there are ${names.join(', ')}. Choose one with --output ${names[0]}=${path}`,
      );
    }
    return format;
  }
}
