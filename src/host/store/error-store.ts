import type { ErrorPage, StoredError } from '../api.js';
import type { NewError } from './entries.js';

export interface SavedErrors {
  readonly records: readonly StoredError[];
  readonly lastId: number;
  readonly dropped: number;
}

export const NO_ERRORS: SavedErrors = { records: [], lastId: 0, dropped: 0 };

/** How many characters the records' events and messages may have together. The newest record is always kept. */
const MOST_TEXT = 16 * 2 ** 20;

const sizeOf = ({ message, input = '' }: StoredError): number => message.length + input.length;

/** The newest error records. Only entries of the log change it, so a replay gives each record the id that it had. */
export class ErrorStore {
  private readonly records = new Map<number, StoredError>();
  private readonly oldest = this.records.keys();
  private text = 0;
  private lastId: number;
  private dropped: number;

  constructor(
    private readonly limit: number,
    saved: SavedErrors,
  ) {
    this.lastId = saved.lastId;
    this.dropped = saved.dropped;
    for (const record of saved.records) this.keep(record);
  }

  get size(): number {
    return this.records.size;
  }

  add(record: NewError): void {
    this.keep({ id: ++this.lastId, ...record });
  }

  find(id: number): StoredError | undefined {
    return this.records.get(id);
  }

  take(id: number): StoredError | undefined {
    const record = this.records.get(id);
    if (record) this.text -= sizeOf(record);
    this.records.delete(id);
    return record;
  }

  page(after: number, limit: number): ErrorPage {
    const { records, dropped } = this.save();
    return { records: records.filter(({ id }) => id > after).slice(0, limit), total: records.length, dropped };
  }

  save(): SavedErrors {
    return { records: [...this.records.values()], lastId: this.lastId, dropped: this.dropped };
  }

  private keep(record: StoredError): void {
    this.records.set(record.id, record);
    this.text += sizeOf(record);
    while (this.size > this.limit || (this.text > MOST_TEXT && this.size > 1)) {
      this.take(this.oldest.next().value as number);
      this.dropped++;
    }
  }
}
