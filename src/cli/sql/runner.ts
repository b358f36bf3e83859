import type { Catalog } from '../../catalog/catalog.js';
import { printable } from '../../catalog/marked-line.js';
import type { OpenDatabase } from '../../engine/database/database.js';
import { rowMaker } from '../../engine/database/rows.js';
import type { Result } from '../../engine/database/task.js';
import { parseScript, type Statement } from '../../languages/sql/index.js';
import { STDOUT, writeFully } from '../../pipeline/files/descriptors.js';
import type { WriteFlags } from '../../pipeline/files/flags.js';
import { STANDARD } from '../../pipeline/files/input-file.js';
import type { Source } from '../../plan/diagnostic.js';
import { Outputs } from '../files/outputs.js';
import { printMessage } from '../terminal/messages.js';

export interface OutputFlags extends WriteFlags {
  readonly output?: string;
}

export interface ScriptRunner {
  /** Runs a text's statements, and gives the number of rows of each that has any columns. */
  runScript(source: Source, signal: AbortSignal): AsyncIterable<number | undefined>;
}

/** Runs statements in this process. */
export class Runner implements ScriptRunner {
  readonly writer: ResultWriter;

  constructor(
    private readonly database: OpenDatabase,
    flags: OutputFlags,
  ) {
    this.writer = new ResultWriter(database.session.given, flags);
  }

  async *runScript(source: Source, signal: AbortSignal): AsyncGenerator<number | undefined> {
    for (const statement of parseScript(source)) yield await this.run(source, statement, signal);
  }

  /** Gives the number of rows, for a statement that has any columns. */
  async run(source: Source, statement: Statement, signal: AbortSignal): Promise<number | undefined> {
    const running = await this.database.start(source, statement, { signal });
    try {
      if (running.message !== undefined) printMessage(running.message);
      else return await this.writer.write(running, statement);
      return undefined;
    } finally {
      running.end();
    }
  }
}

/** Sends rows where the flags say. */
export class ResultWriter {
  private readonly outputs: Outputs;
  private failure: { readonly error: unknown } | undefined;

  constructor(
    catalog: Catalog,
    private readonly flags: OutputFlags,
  ) {
    this.outputs = new Outputs(catalog, flags, (error) => {
      this.failure ??= { error };
    });
  }

  /** Gives the number of rows. A plan is printed as it is, unless a format or a file is asked for. */
  async write(result: Result, statement?: Statement): Promise<number | undefined> {
    const { format = 'table', output } = this.flags;
    if (statement?.kind !== 'explain' || format !== 'table' || output !== undefined) return this.writeRows(result);
    for await (const { columns } of result.batches) writeFully(STDOUT, `${printable(String(columns[0]?.[0]))}\n`);
    return undefined;
  }

  private async writeRows({ columns, batches }: Result): Promise<number> {
    const { outputs } = this;
    const path = this.flags.output ?? STANDARD;
    const makeRow = rowMaker(columns);
    let count = 0;
    try {
      const [write] = (await outputs.open(path, [{ name: 'result', fields: columns }])).values();
      outputs.options.refuseUnused();
      for await (const batch of batches) {
        for (let row = 0; row < batch.length; row++) write?.(makeRow(batch.columns, row));
        count += batch.length;
        if (this.failure) break;
      }
      if (!this.failure) outputs.commit();
    } finally {
      outputs.abandon();
    }
    if (this.failure) throw this.failure.error;
    return count;
  }
}
