import type { Relation, RelationOf } from '../../plan/relational/relation.js';
import type { Batch } from '../../plan/relational/table-source.js';
import { slice } from '../../runtime/batch/batches.js';
import type { OrderKey } from '../../runtime/batch/compare.js';
import { Sorter } from '../../runtime/batch/sorter.js';
import { orderKeys, typesOf } from './columns.js';
import type { Execution } from './execution.js';

/** At least the first `limit` rows, in order. */
export async function* sorted(
  input: Relation,
  keys: readonly OrderKey[],
  limit: number,
  execution: Execution,
): AsyncGenerator<Batch> {
  const sorter = new Sorter(typesOf(input), keys, limit, execution.workspace);
  try {
    for await (const batch of execution.batches(input)) sorter.add(batch);
    yield* sorter.sorted();
  } finally {
    sorter.close();
  }
}

export async function* limited(
  { input, offset, count }: RelationOf<'limit'>,
  execution: Execution,
): AsyncGenerator<Batch> {
  if (count === 0) return;
  const end = offset + (count ?? Number.POSITIVE_INFINITY);
  const batches =
    input.kind === 'sort'
      ? sorted(input.input, orderKeys(input.keys, input.input), end, execution)
      : execution.batches(input, true);
  let seen = 0;
  for await (const batch of batches) {
    const [from, to] = [Math.max(offset - seen, 0), Math.min(end - seen, batch.length)];
    if (from < to) yield slice(batch, from, to);
    seen += batch.length;
    if (seen >= end) return;
  }
}
