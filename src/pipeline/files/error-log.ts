import { formatPlace } from '../../catalog/source-error.js';
import { userFrames, userSourceLines } from '../../catalog/stack.js';
import type { ErrorRecord } from '../../runtime/errors/error-record.js';
import { type Field, type NamedRow, toJson } from '../../sdk/index.js';
import { shortened } from '../../sdk/shortened.js';
import type { Rejection } from './rows.js';

/** How many records are printed as well when a file gets them all. */
const MOST_PRINTED = 10;
const LONGEST_INPUT = 200;
const HIDDEN_INPUT = 'not printed, since the pipeline masks or hashes fields';

/** The members of a line of `--errors`. */
export const ERROR_FIELDS: readonly Field[] = Object.entries({
  message: 'string',
  file: 'string',
  line: 'long',
  stream: 'string',
  query: 'string',
  function: 'string',
  place: 'string',
  source: 'string',
  time: 'long',
  input: 'any',
} as const).map(([name, type]) => ({ name, type }));

/** An error record of a pipeline has a stage and a code, where an app's has a stream and a query. */
export const PIPELINE_ERROR_FIELDS = ERROR_FIELDS.map(
  (field): Field => ({ ...field, name: { stream: 'stage', query: 'code' }[field.name] ?? field.name }),
);

interface Entry extends Partial<Omit<ErrorRecord, 'place'>> {
  readonly message: string;
  readonly stage?: string;
  /** It is text in a record that has been filed before. */
  readonly place?: ErrorRecord['place'] | string;
}

/** Prints, counts and files error records, each with the line of the input that caused it. */
export class ErrorLog {
  count = 0;
  private file = '';
  /** 0 while no row is being processed, as when a timer fires. */
  private line = 0;
  private copy: { readonly path: string; readonly write: (record: NamedRow) => void } | undefined;

  constructor(
    private readonly print: (text: string) => void,
    /** Inputs are filed but not printed. */
    private readonly hidesInputs = false,
  ) {}

  /** Where the records are filed, if they are. */
  get path(): string | undefined {
    return this.copy?.path;
  }

  copyTo(path: string, write: (record: NamedRow) => void): void {
    this.copy = { path, write };
  }

  /** Blames the records that come until `leave` on this line. */
  enter(file: string, line: number): void {
    this.file = file;
    this.line = line;
  }

  leave(): void {
    this.line = 0;
  }

  reject(file: string, stream: string, { line, message, input }: Rejection): void {
    this.addAt({ file, line, message, input, stream });
  }

  /** For a record that knows its own line. */
  addAt({ file = '', line = 0, ...record }: Entry & { readonly file?: string; readonly line?: number }): void {
    this.enter(file, line);
    this.add(record);
    this.leave();
  }

  add(record: Entry): void {
    this.count++;
    const origin = this.line > 0 ? { file: this.file, line: this.line } : undefined;
    const place = typeof record.place === 'object' ? formatPlace(record.place) : record.place;
    const input = inputJson(record.input);
    this.copy?.write({
      ...record,
      ...origin,
      place,
      source: userFrames(record.cause)[0],
      input: input && record.input,
    });
    if (this.copy && this.count > MOST_PRINTED) return;

    const lines = [origin ? `${origin.file}:${origin.line}: ${record.message}` : record.message];
    const culprits = [
      record.function,
      record.query && `query ${record.query}`,
      record.stage && `stage ${record.stage}`,
      place,
    ].filter(Boolean);
    if (culprits.length > 0) lines.push(`  in ${culprits.join(', ')}`);
    lines.push(...userSourceLines(record.cause));
    if (input) lines.push(`  input: ${this.hidesInputs ? HIDDEN_INPUT : shortened(input, LONGEST_INPUT)}`);
    this.print(lines.join('\n'));
  }
}

/** Nothing for an input that is unknown, or that holds itself. */
function inputJson(input: unknown): string | undefined {
  try {
    return input === undefined ? undefined : toJson(input);
  } catch {
    return undefined;
  }
}
