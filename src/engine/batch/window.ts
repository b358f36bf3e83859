import { compileFrameAggregate } from '../../codegen/batch/frame-aggregate.js';
import type { Expr } from '../../plan/expression.js';
import { columnsOf, type RelationOf, type WindowFunction } from '../../plan/relational/relation.js';
import type { Batch } from '../../plan/relational/table-source.js';
import { concatenate, slice, type Values } from '../../runtime/batch/batches.js';
import { compareRows, type OrderKey } from '../../runtime/batch/compare.js';
import { Partitioned } from '../../runtime/batch/frames.js';
import { HeapWatch } from '../../runtime/batch/heap-watch.js';
import { aggregateColumn, windowColumn } from '../../runtime/batch/window-functions.js';
import { orderKeys, positionOf } from './columns.js';
import { type Execution, over } from './execution.js';
import { sorted } from './sort.js';

/** What an array that is filled by pushing takes for each row, while it moves to a larger one. */
const GROWING_BYTES = 24;

/** Sorts the input, which may spill, and then holds no more than its largest partition. */
export async function* windowed(window: RelationOf<'window'>, execution: Execution): AsyncGenerator<Batch> {
  const { input } = window;
  const columns = columnsOf(input);
  const partitionBy = orderKeys(
    window.partitionBy.map((value) => ({ value, descending: false, nullsFirst: false })),
    input,
  );
  const orderBy = orderKeys(window.orderBy, input);

  const columnOf = (fn: WindowFunction, rows: Partitioned): unknown[] => {
    if (fn.kind !== 'aggregate') return windowColumn(fn, rows);
    const aggregate = execution.program.compiled(fn, window, over(input, []), () =>
      compileFrameAggregate(fn, columns, execution.query),
    );
    return aggregateColumn(aggregate, fn.frame, rows);
  };

  const keys = [...partitionBy, ...orderBy];
  const ordered = keys.length > 0 ? sorted(input, keys, Number.POSITIVE_INFINITY, execution) : execution.batches(input);
  for await (const batch of wholePartitions(ordered, partitionBy, columns.length, window.functions.length)) {
    const rows = new Partitioned(batch, partitionBy, orderBy, (expr: Expr) => {
      if (expr.kind === 'literal') return () => expr.value;
      const values = batch.columns[positionOf(expr, input)] as Values;
      return (row) => values[row];
    });
    yield { length: batch.length, columns: [...batch.columns, ...window.functions.map((fn) => columnOf(fn, rows))] };
  }
}

/** Cuts sorted batches anew, so that no partition lies in two. */
async function* wholePartitions(
  batches: AsyncIterable<Batch>,
  keys: readonly OrderKey[],
  width: number,
  functions: number,
): AsyncGenerator<Batch> {
  const watch = new HeapWatch('One partition of a window function', 'Cut it up with PARTITION BY');
  // The columns are copied, and then come the runs of peers, the rows that count, and the results.
  const bytesEach = 8 * width + GROWING_BYTES * (2 + functions);
  let open: Batch[] = [];
  let rows = 0;
  for await (const batch of batches) {
    const last = batch.length - 1;
    let cut = last;
    while (cut > 0 && compareRows(keys, batch, cut - 1, batch, last) === 0) cut--;
    const [first] = open;
    if (cut === 0 && (!first || compareRows(keys, first, 0, batch, 0) === 0)) {
      open.push(batch);
      rows += batch.length;
      watch.checkRows(open, rows, bytesEach);
    } else {
      yield concatenate([...open, slice(batch, 0, cut)], width);
      open = [slice(batch, cut, batch.length)];
      rows = batch.length - cut;
    }
  }
  if (open.length > 0) yield concatenate(open, width);
}
