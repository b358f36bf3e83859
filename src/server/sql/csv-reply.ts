import { openCsvWriter } from '../../connectors/csv/writer.js';
import type { Result } from '../../engine/database/task.js';
import { PIECE, type SqlJob } from './protocol.js';

/** The rows of a script's last statement, as CSV. */
export class CsvReply {
  private text = '';

  constructor(
    private readonly job: SqlJob,
    private readonly send: (text: string) => Promise<void>,
  ) {}

  /** CSV has no place for one. */
  message(): void {}

  async result({ columns, batches }: Result): Promise<void> {
    const spreadsheet = this.job.csv?.spreadsheet ?? false;
    const write = (data: string | Uint8Array): void => {
      this.text += data;
    };
    const writer = openCsvWriter({ name: 'result', fields: columns, options: { spreadsheet }, write }, ',');
    let room = this.job.limit ?? Number.POSITIVE_INFINITY;
    for await (const batch of batches) {
      for (let row = 0; row < batch.length; row++) {
        if (room-- === 0) return;
        writer.write(Object.fromEntries(columns.map(({ name }, at) => [name, batch.columns[at]?.[row] ?? null])));
      }
      if (this.text.length >= PIECE) await this.flush();
    }
  }

  async flush(): Promise<void> {
    const { text } = this;
    this.text = '';
    await this.send(text);
  }

  finish(): string {
    return this.text;
  }
}
