import { availableParallelism } from 'node:os';
import { estimateRows } from '../../plan/relational/estimate.js';
import type { Relation, RelationOf } from '../../plan/relational/relation.js';
import type { Batch, Split } from '../../plan/relational/table-source.js';
import { callsOf, noticesRows } from '../../plan/relational/traverse.js';
import { decodeBatch } from '../../runtime/batch/encoding.js';
import type { PartialGroups } from '../../runtime/batch/group-table.js';
import { unpack } from '../../runtime/state/packing.js';
import type { Accumulator } from '../../sdk/index.js';
import { typesOf } from './columns.js';
import { type Execution, over, type Pipeline } from './execution.js';
import { splitsOf } from './scan.js';

/** Under this many rows, a table is read before a worker has started. */
const LEAST_ROWS = 500_000;
/** Each worker gets a copy of a join's hashed side, if it has no more rows than this. */
const MOST_COPIED_ROWS = 50_000;

/** What one split gave: its groups, or its rows. */
type Share = PartialGroups | Pipeline;

/** The rows of a relation in their usual order, if workers can make them. */
export async function sharedOut(relation: Relation, execution: Execution): Promise<AsyncIterable<Batch> | undefined> {
  const shares = await planShares(relation, execution, undefined);
  async function* batches(all: AsyncIterable<Share>): AsyncGenerator<Batch> {
    for await (const share of all) if ('steps' in share) yield* execution.collect(share);
  }
  return shares && batches(shares(() => false));
}

/**
 * Lets workers run the steps between a large table and `relation`, one split at a time, and `aggregate` too while
 * `takesGroups` holds. Shares come in the order of the splits. This thread reads the first while the workers start,
 * and any split that a worker could not do, so that an error is met here as it would have been without workers.
 */
export async function planShares(
  relation: Relation,
  execution: Execution,
  aggregate: RelationOf<'aggregate'> | undefined,
): Promise<((takesGroups: () => boolean) => AsyncGenerator<Share>) | undefined> {
  const { workers = availableParallelism() } = execution.options;
  const path = workers > 1 ? pathToTable(relation) : [];
  const table = path.at(-1);
  if (table?.kind !== 'scan' || table.source.estimatedRows < LEAST_ROWS) return undefined;
  const splits = await splitsOf(table, path.at(-2), execution);
  if (splits.length < 2 || splits.some(({ recipe }) => !recipe)) return undefined;

  const copies = new Map<Relation, readonly Batch[]>();
  for (const { right } of path.filter((node) => node.kind === 'join')) {
    const rows = await execution.keep(right);
    if (rows.file.rows > 0 || rows.rows > MOST_COPIED_ROWS) return undefined;
    copies.set(right, rows.inMemory);
  }
  const grouped = aggregate && canMerge(aggregate, execution) ? aggregate : undefined;
  const { Crew } = await import('./crew.js');
  const types = typesOf(relation);

  const turnTo = (split: Split): void => void execution.splits.set(table, [split]);
  function* decoded(blocks: Uint8Array[]): Generator<Batch> {
    for (let block = blocks.shift(); block; block = blocks.shift()) yield decodeBatch(block, types);
  }

  return async function* shares(takesGroups) {
    let groupsPay = grouped !== undefined;
    const work = {
      plan: grouped ?? relation,
      copies,
      splits: splits.slice(1),
      turnTo,
      grouped: () => groupsPay && takesGroups(),
    };
    const crew = new Crew(Math.min(workers, splits.length) - 1, work, execution);
    try {
      for (const [at, split] of splits.entries()) {
        const answer = at > 0 ? await crew.next() : undefined;
        if (answer?.kind === 'rows') groupsPay = false;
        turnTo(split);
        if (answer?.kind === 'groups' && takesGroups()) yield unpack(answer.packed) as PartialGroups;
        else
          yield answer?.kind === 'rows'
            ? over(relation, decoded(answer.blocks))
            : await execution.pipeline(relation, true);
      }
    } finally {
      execution.splits.set(table, splits);
      await crew.stop();
    }
  };
}

/** The nodes from `relation` down to its table, as far as each can do one split without knowing of the others. */
function pathToTable(relation: Relation): Relation[] {
  if (relation.kind === 'scan') return [relation];
  if (!canTravel(relation)) return [];
  if (relation.kind === 'filter' || relation.kind === 'project' || relation.kind === 'expand')
    return [relation, ...pathToTable(relation.input)];
  if (relation.kind !== 'join' || relation.type === 'right' || relation.type === 'full') return [];
  return estimateRows(relation.right) <= MOST_COPIED_ROWS ? [relation, ...pathToTable(relation.left)] : [];
}

function canTravel(node: Relation): boolean {
  return !noticesRows(node) && callsOf(node).every(({ entry }) => entry.origin.kind !== 'object');
}

function canMerge(aggregate: RelationOf<'aggregate'>, { query }: Execution): boolean {
  const merges = aggregate.measures.every(
    ({ call, distinct, orderBy }) =>
      distinct || orderBy.length > 0 || (query.calls.get(call.site)?.callbacks as Accumulator | undefined)?.merge,
  );
  return merges && canTravel(aggregate);
}
