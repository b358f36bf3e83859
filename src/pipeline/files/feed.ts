import type { Input } from '../../engine/api.js';
import type { ManualClock } from '../../runtime/time/clock.js';
import type { ErrorLog } from './error-log.js';
import type { InputFile } from './input-file.js';
import { timeOf } from './ordering.js';
import type { Batches, Rejection, Row } from './rows.js';

/** One file on its way into a stream or a table. */
export class Feed {
  rowsRead = 0;
  private readonly batches: AsyncIterator<readonly (Row | Rejection)[]>;
  private batch: readonly (Row | Rejection)[] = [];
  private position = 0;

  constructor(
    private readonly stream: string,
    private readonly input: Pick<Input, 'sendValues'>,
    private readonly file: InputFile,
    batches: Batches,
    private readonly errors: ErrorLog,
  ) {
    this.batches = batches[Symbol.asyncIterator]();
  }

  get size(): number | undefined {
    return this.file.size;
  }

  get bytesRead(): number {
    return this.file.bytesRead;
  }

  /** The time of the next row, once `fill` has found one. */
  get nextTime(): number {
    const item = this.batch[this.position];
    return item ? timeOf(item) : Number.POSITIVE_INFINITY;
  }

  get isEmpty(): boolean {
    return this.position === this.batch.length;
  }

  /** Reads on until a row is at hand, reporting the rejections before it. False at the end of the file. */
  async fill(): Promise<boolean> {
    for (;;) {
      this.skipRejections();
      if (!this.isEmpty) return true;
      const next = await this.batches.next();
      if (next.done) return false;
      this.batch = next.value;
      this.position = 0;
    }
  }

  /** Sends the next row. */
  send(clock: ManualClock | undefined): void {
    const row = this.batch[this.position++];
    if (row && 'values' in row) {
      if (row.time !== undefined) clock?.advanceTo(row.time);
      this.rowsRead++;
      this.errors.enter(this.file.name, row.line);
      this.input.sendValues(row.values, row.time);
      this.errors.leave();
    }
    this.skipRejections();
  }

  private skipRejections(): void {
    for (let item = this.batch[this.position]; item && 'message' in item; item = this.batch[++this.position]) {
      this.rowsRead++;
      this.errors.reject(this.file.name, this.stream, item);
    }
  }
}

/**
 * Sends all rows, the oldest first. Rows with equal times, or with none, go in the order of the feeds.
 * `breathe` is awaited before each read: it waits for the sinks, and throws if the run is to stop.
 */
export async function sendMerged(
  feeds: readonly Feed[],
  clock: ManualClock | undefined,
  breathe: () => Promise<void>,
): Promise<void> {
  let open: Feed[] = [];
  for (const feed of feeds) if (await feed.fill()) open.push(feed);
  for (let first = open[0]; first; first = open[0]) {
    const emptied = sendUntilEmpty(open, first, clock);
    await breathe();
    if (!(await emptied.fill())) open = open.filter((feed) => feed !== emptied);
  }
}

/** Gives the feed that has to read on before the next row can be chosen. */
function sendUntilEmpty(feeds: readonly Feed[], first: Feed, clock: ManualClock | undefined): Feed {
  for (;;) {
    let oldest = first;
    if (feeds.length > 1) for (const feed of feeds) if (feed.nextTime < oldest.nextTime) oldest = feed;
    oldest.send(clock);
    if (oldest.isEmpty) return oldest;
  }
}
