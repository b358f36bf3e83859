import type { Call } from '../../plan/expression.js';
import type { Column, Relation, RelationOf } from '../../plan/relational/relation.js';
import { callsOf, isStateful } from '../../plan/relational/traverse.js';

/** How a stage's work is shared out. */
export type Placement =
  /** Each task reads some splits of a table. */
  | { readonly kind: 'splits' }
  | { readonly kind: 'key'; readonly keys: readonly Column[] }
  /** Any shard takes any row. */
  | { readonly kind: 'any' }
  | { readonly kind: 'single'; readonly reason: string };

export const ANYWHERE: Placement = { kind: 'any' };
export const alone = (reason: string): Placement => ({ kind: 'single', reason });

/** Which shards get a row. `keys` are positions among the sender's columns. */
export type Route = { readonly kind: 'key'; readonly keys: readonly number[] } | { readonly kind: 'all' | 'any' };

export interface Input {
  readonly from: Stage;
  readonly route: Route;
  /** Stands for the rows in the receiver's relation. */
  readonly scan: RelationOf<'scan'>;
}

export interface Branch {
  readonly relation: Relation;
  /** The scan whose splits are shared out. Any other table in the relation is read whole by each task. */
  readonly table?: RelationOf<'scan'>;
}

/** A hidden column. Together, those of a row give its place among the rows of a local run. */
export interface Rank {
  readonly column: Column;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

/** Work between two shuffles. */
export interface Stage {
  /** One, or in a stage that reads splits, one for each side of a UNION ALL. Each gives `columns` and then `ranks`. */
  readonly branches: readonly Branch[];
  readonly columns: readonly Column[];
  /** Rows that agree in these come from one split or shard, in order. So a sender adds a last rank, which counts its rows. */
  readonly ranks: readonly Rank[];
  readonly inputs: readonly Input[];
  readonly placement: Placement;
  /** The nodes of the query that it runs, from first to last. */
  readonly steps: readonly Relation[];
  /** Its branches are aggregates, and it gives their keys and saved states. */
  readonly isPartial?: boolean;
}

/** A stage with no inputs is one of Flink's sources. */
export function isSource({ inputs }: Stage): boolean {
  return inputs.length === 0;
}

export function shardsOf({ placement }: Stage, shards: number): number {
  return placement.kind === 'single' ? 1 : shards;
}

/**
 * A function that is not deterministic is still called once for each row, in whichever task has the row. Only one that
 * may keep state at its call, such as `rand` with a seed, has to see them all.
 */
export function whyAlone(node: Relation): string | undefined {
  const keepsState = ({ entry: { definition, origin }, args }: Call): boolean =>
    !definition.deterministic &&
    !(definition.kind === 'scalar' && definition.mutates) &&
    definition.setup !== undefined &&
    (origin.kind !== 'built-in' || args.length > 0);
  const call = node.kind === 'expand' && isStateful(node.call) ? node.call : callsOf(node).find(keepsState);
  return call && `${call.site.name} keeps state from row to row`;
}
