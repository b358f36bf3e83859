import type { Batch } from '../../plan/relational/table-source.js';
import type { TableCallbacks, TableContext } from '../../sdk/index.js';
import { onBehalfOf } from '../failure.js';
import { initState, type Prepared, releaseState } from '../prepared.js';
import { BatchBuilder } from './batches.js';

/** One run of a table function. Its rows gather in `output`: first the input's columns, and then its own. */
export class Emitter {
  readonly output: BatchBuilder;
  readonly context: TableContext;

  constructor(
    private readonly prepared: Prepared<TableCallbacks>,
    private readonly inputWidth: number,
    width: number,
    /** Gives the function that checks one row's own values, and appends them. */
    emitInto: (output: BatchBuilder) => TableContext['emit'],
  ) {
    this.output = new BatchBuilder(width);
    this.context = { state: initState(prepared), emit: emitInto(this.output) };
  }

  /** The rows that the function emits at the end of its input. They belong to no input row. */
  finish(): Batch {
    onBehalfOf(this.prepared.call, () => this.prepared.callbacks.close?.(this.context));
    const { length, columns } = this.output.take();
    return {
      length,
      columns: columns.map((values, at) => (at < this.inputWidth ? new Array(length).fill(null) : values)),
    };
  }

  close(): void {
    releaseState(this.prepared, this.context.state);
  }
}
