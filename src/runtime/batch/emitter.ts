import type { Batch } from '../../plan/relational/table-source.js';
import type { TableCallbacks, TableContext, Type } from '../../sdk/index.js';
import { onBehalfOf } from '../errors/failure.js';
import { initState, type Prepared, releaseState } from '../prepared.js';
import { BATCH_ROWS, BatchBuilder } from './batches.js';
import { KeptRows, type Workspace } from './spill.js';

/** A call cannot be paused, so when `output` has this many rows they are set aside, on disk if need be. */
export const MOST_EMITTED = 16 * BATCH_ROWS;

/** One run of a table function. Its rows gather in `output`: first the input's columns, and then its own. */
export class Emitter {
  readonly output: BatchBuilder;
  readonly context: TableContext;
  /** The function's own columns, and the input's for those first rows that earlier calls emitted. */
  aside: { readonly own: KeptRows; earlier: Batch['columns'] } | undefined = undefined;
  /** The input row of the call that set rows aside. */
  carried: readonly unknown[] = [];

  constructor(
    private readonly prepared: Prepared<TableCallbacks>,
    private readonly inputWidth: number,
    private readonly ownTypes: readonly Type[],
    /** Gives the function that checks one row's own values, and appends them. */
    emitInto: (emitter: Emitter, output: BatchBuilder) => TableContext['emit'],
    private readonly workspace: Workspace,
  ) {
    this.output = new BatchBuilder(inputWidth + ownTypes.length);
    this.context = { state: initState(prepared), emit: emitInto(this, this.output) };
  }

  setAside(): void {
    const { length, columns } = this.output.take();
    this.aside ??= { own: new KeptRows(this.ownTypes, this.workspace), earlier: columns.slice(0, this.inputWidth) };
    this.aside.own.add({ length, columns: columns.slice(this.inputWidth) });
  }

  /** The rows that were set aside, which come before those in `output`. */
  *takeAside(): Generator<Batch> {
    const { aside } = this;
    if (!aside) return;
    for (const { length, columns } of aside.own.read()) {
      const inputs = this.carried.map((value, at) => {
        const earlier = (aside.earlier[at] ?? []) as unknown[];
        return earlier.concat(new Array(length - earlier.length).fill(value));
      });
      aside.earlier = [];
      yield { length, columns: [...inputs, ...columns] };
    }
    aside.own.close();
    this.aside = undefined;
  }

  /** The rows that the function emits at the end of its input. They belong to no input row. */
  *finish(): Generator<Batch> {
    onBehalfOf(this.prepared.call, () => this.prepared.callbacks.close?.(this.context));
    this.carried = new Array(this.inputWidth).fill(null);
    this.setAside();
    yield* this.takeAside();
  }

  close(): void {
    this.aside?.own.close();
    releaseState(this.prepared, this.context.state);
  }
}
