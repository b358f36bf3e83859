import type { Relation, RelationOf } from '../../plan/relational/relation.js';
import { encodeBatch } from '../../runtime/batch/encoding.js';
import { pack } from '../../runtime/state/packing.js';
import { messageOf } from '../../sdk/index.js';
import { typesOf } from './columns.js';
import type { Execution } from './execution.js';
import { Grouping } from './group-by.js';

/** With more groups in a split, merging them costs the main thread more than adding the rows would. */
const MOST_GROUPS = 20_000;
/** A split whose rows come to more than this is read again in its turn, when they do not have to be held. */
const MOST_BYTES = 2 ** 27;

/** What came of one split, as data that can wait for its turn and cross between threads. */
export type Answer =
  | { readonly kind: 'groups'; readonly packed: unknown }
  | { readonly kind: 'rows'; readonly blocks: Uint8Array[] }
  | { readonly kind: 'failed'; readonly message: string };

/**
 * Runs a plan whose table has been set to one split. If the plan is an aggregate, `grouped` asks for its groups, and
 * otherwise the rows that would go into it are wanted.
 */
export async function answerFor(plan: Relation, grouped: boolean, execution: Execution): Promise<Answer> {
  try {
    if (plan.kind !== 'aggregate') return await rowsOf(plan, execution);
    return (grouped && (await groupsOf(plan, execution))) || (await rowsOf(plan.input, execution));
  } catch (error) {
    return { kind: 'failed', message: messageOf(error) };
  }
}

/** Nothing if the groups are too many, or their states cannot be sent. */
async function groupsOf(aggregate: RelationOf<'aggregate'>, execution: Execution): Promise<Answer | undefined> {
  const grouping = new Grouping(aggregate, execution);
  try {
    const groups = await grouping.addAndSave(await execution.pipeline(aggregate.input, true), MOST_GROUPS);
    try {
      // A copy, because the states are about to be released.
      return groups && { kind: 'groups', packed: structuredClone(pack(groups)) };
    } catch (error) {
      execution.options.logger?.debug(`Workers leave an aggregate to the main thread, because ${messageOf(error)}`);
      return undefined;
    }
  } finally {
    grouping.close();
  }
}

async function rowsOf(relation: Relation, execution: Execution): Promise<Answer> {
  const types = typesOf(relation);
  const blocks: Uint8Array[] = [];
  let bytes = 0;
  for await (const batch of execution.batches(relation, true)) {
    const block = encodeBatch(batch, types);
    blocks.push(block);
    bytes += block.length;
    if (bytes > MOST_BYTES) throw new RangeError('the rows of one split are too many to hold');
  }
  return { kind: 'rows', blocks };
}
