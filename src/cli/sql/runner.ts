import type { OpenDatabase } from '../../engine/database/database.js';
import { rowMaker } from '../../engine/database/rows.js';
import type { Result } from '../../engine/database/task.js';
import type { Statement } from '../../languages/sql/index.js';
import { printable } from '../../plan/code-frame.js';
import type { Source } from '../../plan/diagnostic.js';
import { STANDARD } from '../files/input-file.js';
import { Outputs, type WriteFlags } from '../files/outputs.js';
import { STDOUT, writeFully } from '../terminal/descriptors.js';
import { printMessage } from '../terminal/messages.js';

export interface OutputFlags extends WriteFlags {
  readonly output?: string;
}

/** Runs statements, and sends their rows where the flags say. */
export class Runner {
  private readonly outputs: Outputs;
  private failure: { readonly error: unknown } | undefined;

  constructor(
    private readonly database: OpenDatabase,
    private readonly flags: OutputFlags,
  ) {
    this.outputs = new Outputs(database.session.given, flags, (error) => {
      this.failure ??= { error };
    });
  }

  /** Gives the number of rows, for a statement that has any columns. */
  async run(source: Source, statement: Statement, signal: AbortSignal): Promise<number | undefined> {
    const running = await this.database.start(source, statement, { signal });
    const { format, output } = this.flags;
    try {
      if (running.message !== undefined) printMessage(running.message);
      else if (statement.kind === 'explain' && (format ?? 'table') === 'table' && output === undefined)
        writeFully(STDOUT, `${printable(running.plan?.() ?? '')}\n`);
      else return await this.write(running);
      return undefined;
    } finally {
      running.end();
    }
  }

  async write({ columns, batches }: Result): Promise<number> {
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
