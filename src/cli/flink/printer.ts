import { readFileSync, rmSync } from 'node:fs';
import { filesUnder } from '../../catalog/sources.js';
import { eventMaker } from '../../flink/app/routing.js';
import { STDOUT, writeFully } from '../../pipeline/files/descriptors.js';
import { ErrorLog } from '../../pipeline/files/error-log.js';
import type { WriteFlags } from '../../pipeline/files/flags.js';
import { InputFile, STANDARD } from '../../pipeline/files/input-file.js';
import { Readers } from '../../pipeline/files/rows.js';
import type { Field } from '../../sdk/index.js';
import { Outputs, type RowWriter } from '../files/outputs.js';
import { printError } from '../terminal/messages.js';
import type { Printed, Submission } from './submission.js';

/** Flink hides the files that it has not committed. */
const HIDDEN = /^\./;

/** Prints the results and the error records of a local job as they are committed. */
export class Printer {
  static async open(
    { catalog, printed: results, hidesValues }: Submission,
    flags: WriteFlags,
    errorFolder: string | undefined,
    fail: (error: unknown) => void,
  ): Promise<Printer> {
    const outputs = new Outputs(catalog, flags, fail);
    const tables = results.flatMap(({ name, fields }) => (fields ? { name, fields } : []));
    const writers = tables.length > 0 ? await outputs.open(STANDARD, tables) : new Map();
    const errors = new ErrorLog(printError, hidesValues);
    return new Printer(new Readers(catalog, {}), outputs, results, writers, errors, errorFolder);
  }

  private constructor(
    private readonly readers: Readers,
    private readonly outputs: Outputs,
    private readonly results: readonly Printed[],
    private readonly writers: ReadonlyMap<string, RowWriter>,
    private readonly errors: ErrorLog,
    private readonly errorFolder: string | undefined,
  ) {}

  async printCommitted(): Promise<void> {
    for (const { name, fields, folder } of this.results) {
      for (const part of filesUnder(folder, HIDDEN)) {
        if (fields) await this.printRows(part, name, fields);
        else writeFully(STDOUT, readFileSync(part));
        rmSync(part);
      }
    }
    for (const part of this.errorFolder === undefined ? [] : filesUnder(this.errorFolder, HIDDEN)) {
      for (const line of readFileSync(part, 'utf8').split('\n').filter(Boolean)) this.printError(line);
      rmSync(part);
    }
  }

  end(): void {
    this.outputs.commit();
  }

  private async printRows(part: string, name: string, fields: readonly Field[]): Promise<void> {
    const eventOf = eventMaker(fields);
    for await (const batch of await this.readers.open(new InputFile(part, new AbortController().signal), fields)) {
      for (const row of batch) {
        if ('values' in row) this.writers.get(name)?.(eventOf(row.values));
        else this.errors.reject(part, name, row);
      }
    }
  }

  private printError(json: string): void {
    const { source, ...record } = JSON.parse(json, (_, value) => value ?? undefined);
    this.errors.addAt({ ...record, message: source ? `${record.message} (at ${source})` : record.message });
  }
}
