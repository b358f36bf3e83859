import type { Expr } from '../../plan/expression.js';
import { type NewColumn, selected } from '../../plan/relational/compose.js';
import { type Column, type Ordering, type Relation, type RelationOf, read } from '../../plan/relational/relation.js';
import type { Branch, Placement, Rank, Route, Stage } from './stage.js';

/** A stage that is still being added to. Its relations have its columns and ranks, in any order and among others. */
export type Flow = Stage;

export function ascending(column: Column): Rank {
  return { column, descending: false, nullsFirst: false };
}

export function orderingOf({ column, ...direction }: Rank): Ordering {
  return { ...direction, value: read(column) };
}

export function sortedBy(input: Relation, keys: readonly Ordering[]): Relation {
  return keys.length > 0 ? { kind: 'sort', input, keys } : input;
}

/** The relation of a flow that does not read splits. */
export function relationOf({ branches }: Flow): Relation {
  return (branches[0] as Branch).relation;
}

export function mapBranches(flow: Flow, change: (relation: Relation) => Relation): Flow {
  return { ...flow, branches: flow.branches.map((branch) => ({ ...branch, relation: change(branch.relation) })) };
}

interface Reception {
  readonly placement: Placement;
  /** The default is to route by the placement. */
  readonly toAll?: boolean;
  /** False if the receiver gives the same rows in whatever order it gets them. */
  readonly inOrder?: boolean;
  /** Other ids for the sender's columns. */
  readonly columns?: readonly Column[];
}

/** Ends flows, and starts those that read them. */
export class Exchange {
  /** Each after those that it reads. */
  readonly stages: Stage[] = [];

  constructor(private readonly newColumn: NewColumn) {}

  close(flow: Flow): Stage {
    const columns = [...flow.columns, ...flow.ranks.map(({ column }) => column)];
    const stage = flow.isPartial ? flow : mapBranches(flow, (relation) => selected(relation, columns));
    this.stages.push(stage);
    return stage;
  }

  open(from: Stage, { placement, toAll = false, inOrder = true, columns = from.columns }: Reception): Flow {
    const ranks = [
      ...from.ranks.map((rank) => ({ ...rank, column: this.newColumn(rank.column) })),
      ascending(this.newColumn({ name: '#count', type: 'double' })),
    ];
    const fields = [...columns, ...ranks.map(({ column }) => column)];
    const scan: RelationOf<'scan'> = {
      kind: 'scan',
      columns: fields,
      source: { name: 'shuffle', fields, estimatedRows: 0, splits: () => [] },
    };
    const route: Route =
      placement.kind === 'key'
        ? { kind: 'key', keys: placement.keys.map((key) => columns.findIndex(({ id }) => id === key.id)) }
        : { kind: toAll ? 'all' : 'any' };
    // Parcels are read in the order of their counts, which is all that it takes where there are no other ranks.
    const relation = inOrder && from.ranks.length > 0 ? sortedBy(scan, ranks.map(orderingOf)) : scan;
    return {
      branches: [{ relation }],
      columns,
      ranks: placement.kind === 'single' ? [] : ranks,
      inputs: [{ from, route, scan }],
      placement,
      steps: [],
    };
  }

  shuffle(flow: Flow, reception: Reception): Flow {
    return this.open(this.close(flow), reception);
  }

  /** All of a flow's rows in one task, in order. */
  gather(flow: Flow, reason: string): Flow {
    return flow.placement.kind === 'single' ? flow : this.shuffle(flow, { placement: { kind: 'single', reason } });
  }
}

/** The optimiser has made each key a plain column. */
export function columnsAt(keys: readonly Expr[], { columns }: Flow): Column[] {
  return keys.map((key) => columns.find(({ id }) => key.kind === 'column' && key.index === id) as Column);
}
