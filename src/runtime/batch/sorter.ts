import type { Batch } from '../../plan/relational/table-source.js';
import type { Type } from '../../sdk/index.js';
import { Heap } from '../collections/heap.js';
import { BATCH_ROWS, BatchBuilder, concatenate, gather } from './batches.js';
import { compareRows, type OrderKey } from './compare.js';
import { sizeOfBatch } from './memory.js';
import { sortedRows } from './order.js';
import { BLOCK_ROWS, SpillFile, type Workspace } from './spill.js';

/** What sorting needs for each row, beyond the row. */
const SORTING_BYTES = 32;
/** The most runs that are merged at once. */
const MAX_RUNS = 48;

/** A stable sort. Past the budget it writes sorted runs to disk, and merges them at the end. */
export class Sorter {
  private batches: Batch[] = [];
  private rows = 0;
  private bytes = 0;
  /** `levels[n]` has the runs that have been through `n` merges, so higher levels hold earlier rows. */
  private readonly levels: SpillFile[][] = [];
  /** Once there are `limit` rows, the last of them. Later rows have to come before it to matter. */
  private cutOff: Batch | undefined;
  private readonly holds: (bytes: number) => boolean;

  constructor(
    private readonly types: readonly Type[],
    private readonly keys: readonly OrderKey[],
    /** How many of the first rows are wanted. More may be given. */
    private readonly limit: number,
    private readonly workspace: Workspace,
  ) {
    this.holds = workspace.budget.account();
  }

  add(batch: Batch): void {
    this.hold(this.cutOff ? this.before(this.cutOff, batch) : batch);
    if (this.rows >= Math.max(2 * this.limit, BATCH_ROWS)) {
      const [first] = this.takeSorted(this.limit);
      this.cutOff = first && gather(first, [first.length - 1]);
      if (first) this.hold(first);
    }
    if (!this.holds(this.bytes)) this.addRun(this.takeSorted(BLOCK_ROWS), 0);
  }

  *sorted(): Generator<Batch> {
    if (this.levels.length === 0) yield* this.takeSorted(BATCH_ROWS);
    else {
      this.addRun(this.takeSorted(BLOCK_ROWS), 0);
      this.holds(0);
      yield* this.merge(this.levels.toReversed().flat(), BATCH_ROWS);
    }
  }

  close(): void {
    this.holds(0);
    for (const run of this.levels.flat()) run.close();
  }

  private hold(batch: Batch): void {
    if (batch.length === 0) return;
    this.batches.push(batch);
    this.rows += batch.length;
    this.bytes += sizeOfBatch(batch) + batch.length * SORTING_BYTES;
  }

  private before(cutOff: Batch, batch: Batch): Batch {
    const rows: number[] = [];
    for (let row = 0; row < batch.length; row++) if (compareRows(this.keys, batch, row, cutOff, 0) < 0) rows.push(row);
    return gather(batch, rows);
  }

  private *takeSorted(size: number): Generator<Batch> {
    const all = concatenate(this.batches, this.types.length);
    this.batches = [];
    this.rows = this.bytes = 0;
    const rows = sortedRows(all, this.keys).subarray(0, this.limit);
    for (let from = 0; from < rows.length; from += size) yield gather(all, rows.subarray(from, from + size));
  }

  private addRun(batches: Iterable<Batch>, level: number): void {
    const run = new SpillFile(this.types, this.workspace);
    for (const batch of batches) run.add(batch);
    const runs = [...(this.levels[level] ?? []), run];
    this.levels[level] = runs.length < MAX_RUNS ? runs : [];
    if (runs.length === MAX_RUNS) this.addRun(this.merge(runs, BLOCK_ROWS), level + 1);
  }

  private *merge(runs: readonly SpillFile[], size: number): Generator<Batch> {
    const heap = new Heap<Cursor>(
      (a, b) => (compareRows(this.keys, a.batch, a.row, b.batch, b.row) || a.run - b.run) < 0,
    );
    runs.forEach((file, run) => {
      const rest = file.drain();
      const { value: batch } = rest.next();
      if (batch) heap.add({ position: -1, run, rest, batch, row: 0 });
    });
    const output = new BatchBuilder(this.types.length);
    for (let cursor = heap.first; cursor; cursor = heap.first) {
      output.copy(cursor.batch, cursor.row);
      if (advance(cursor)) heap.update(cursor);
      else heap.remove(cursor);
      if (output.length === size || !heap.first) yield output.take();
    }
  }
}

interface Cursor {
  position: number;
  readonly run: number;
  readonly rest: Generator<Batch>;
  batch: Batch;
  row: number;
}

/** False at the end of the run. */
function advance(cursor: Cursor): boolean {
  if (++cursor.row < cursor.batch.length) return true;
  const { value, done } = cursor.rest.next();
  if (!done) Object.assign(cursor, { batch: value, row: 0 });
  return !done;
}
