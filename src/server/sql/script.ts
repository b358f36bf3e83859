import { jsonSpeller } from '../../connectors/values/write.js';
import type { OpenDatabase } from '../../engine/database/database.js';
import { spellType } from '../../engine/database/schema.js';
import { givesRows } from '../../engine/database/statements/index.js';
import type { Result } from '../../engine/database/task.js';
import { parseScript } from '../../languages/sql/index.js';
import type { TableField } from '../../sdk/index.js';
import type { Column, SqlFrame } from '../api.js';
import { requireScope } from '../tokens.js';
import { CsvReply } from './csv-reply.js';
import { PIECE, type SqlJob } from './protocol.js';

export function columnsOf(fields: readonly TableField[]): Column[] {
  return fields.map((field) => ({ name: field.name, type: spellType(field) }));
}

/** Runs a request's statements. It sends the reply in pieces, but for the last, which it gives. */
export async function runScript(database: OpenDatabase, job: SqlJob, send: (text: string) => Promise<void>) {
  const start = performance.now();
  const source = { name: 'query', text: job.sql };
  const statements = parseScript(source);
  if (!statements.every(givesRows)) requireScope(job.scopes, 'deploy', 'SQL that changes tables or functions');

  const reply = job.csv ? new CsvReply(job, send) : new Reply(job, send);
  for (const statement of statements) {
    const isLast = statement === statements.at(-1);
    const running = await database.start(source, statement, { parameters: job.parameters });
    try {
      if (running.message !== undefined) reply.message(running.message);
      else if (job.framed || isLast) await reply.result(running);
      else for await (const _ of running.batches);
    } finally {
      running.end();
    }
    if (job.framed && !isLast) await reply.flush();
  }
  return reply.finish(Math.round(performance.now() - start));
}

class Reply {
  private text: string;
  private rows = 0;
  private truncated = false;

  constructor(
    private readonly job: SqlJob,
    private readonly send: (text: string) => Promise<void>,
  ) {
    this.text = job.framed ? '' : '[';
  }

  message(message: string): void {
    this.frame({ message });
  }

  private frame(frame: SqlFrame): void {
    if (this.job.framed) this.text += `${JSON.stringify(frame)}\n`;
  }

  async result({ columns, batches }: Result): Promise<void> {
    const { framed, limit = Number.POSITIVE_INFINITY } = this.job;
    const cells = columns.map(({ name, type, scale }, index) => ({
      lead: `${index > 0 ? ',' : ''}${framed ? '' : `${JSON.stringify(name)}:`}`,
      spell: jsonSpeller(type, scale),
    }));
    this.frame({ columns: columnsOf(columns) });
    let room = limit;
    for await (const batch of batches) {
      const count = Math.min(batch.length, room);
      const rows = Array.from({ length: count }, (_, row) => {
        const values = cells.map(({ lead, spell }, at) => {
          const value = batch.columns[at]?.[row] ?? null;
          return lead + (value === null ? 'null' : spell(value));
        });
        return framed ? `[${values.join('')}]` : `{${values.join('')}}`;
      });
      if (count > 0) this.text += framed ? `{"rows":[${rows.join()}]}\n` : `${this.rows > 0 ? ',' : ''}${rows.join()}`;
      this.rows += count;
      room -= count;
      this.truncated ||= count < batch.length;
      if (count < batch.length) break;
      if (this.text.length >= PIECE) await this.flush();
    }
  }

  async flush(): Promise<void> {
    const { text } = this;
    this.text = '';
    await this.send(text);
  }

  finish(milliseconds: number): string {
    this.frame({ done: { rows: this.rows, truncated: this.truncated, milliseconds } });
    return this.job.framed ? this.text : `${this.text}]`;
  }
}
