import type { QueryContext } from '../../codegen/batch/unit.js';
import { columnMaker, extended, handOn, type NewColumn } from '../../plan/relational/compose.js';
import { type Column, columnsOf, type Relation, type RelationOf, read } from '../../plan/relational/relation.js';
import { memoised, relationsIn } from '../../plan/relational/traverse.js';
import { type Cutting, joinFlow, recursionFlow, unionFlow } from './combining.js';
import { ascending, columnsAt, Exchange, type Flow, mapBranches, orderingOf, sortedBy } from './exchange.js';
import { ANYWHERE, alone, isSource, type Stage, whyAlone } from './stage.js';
import { StandIns } from './stand-ins.js';

export interface CutOptions {
  /** Each task works out a join's hashed side for itself, if that and its tables have no more rows than this. */
  readonly mostCopiedRows: number;
  /** True if each task writes its own rows. Otherwise one puts them all in order. */
  readonly writesInParallel: boolean;
}

export interface Cut {
  /** The last one writes the result. */
  readonly stages: readonly Stage[];
  readonly query: QueryContext;
}

type Unary = Extract<Relation, { readonly input: Relation }>;

/** Cuts an optimised relation into stages that give its rows, in its order. The command line and every worker do it alike. */
export function cutQuery(root: Relation, query: QueryContext, options: CutOptions): Cut {
  const cutter = new Cutter(columnMaker(root), new StandIns(query), options.mostCopiedRows);
  const { exchange } = cutter;
  const result = cutter.flowOf(root);
  const isInOrder = !options.writesInParallel || result.placement.kind === 'single';
  const placement = isInOrder ? alone('it writes all rows in order') : ANYWHERE;
  const writes = !isSource(result) && (!isInOrder || result.placement.kind === 'single');
  exchange.close({ ...(writes ? result : exchange.shuffle(result, { placement, inOrder: isInOrder })), ranks: [] });
  return { stages: exchange.stages, query: cutter.standIns.query };
}

class Cutter implements Cutting {
  readonly exchange: Exchange;
  private readonly kept = memoised((definition) => this.exchange.close(this.flowOf(definition)));

  constructor(
    readonly newColumn: NewColumn,
    readonly standIns: StandIns,
    readonly mostCopiedRows: number,
  ) {
    this.exchange = new Exchange(newColumn);
  }

  flowOf(node: Relation): Flow {
    const flow = this.endingIn(node);
    return { ...flow, columns: columnsOf(node), steps: [...flow.steps, node] };
  }

  private endingIn(node: Relation): Flow {
    const start = { columns: [], ranks: [], inputs: [], steps: [] };
    switch (node.kind) {
      case 'scan':
        return { ...start, branches: [{ relation: node, table: node }], placement: { kind: 'splits' } };
      case 'values':
      case 'previous':
        return { ...start, branches: [{ relation: node }], placement: alone('it reads no table') };
      case 'shared': {
        const stage = this.kept(node.definition);
        const placement = stage.placement.kind === 'single' ? stage.placement : ANYWHERE;
        return this.exchange.open(stage, { placement, columns: node.columns, inOrder: placement !== ANYWHERE });
      }
      case 'recursive':
        return { ...start, ...recursionFlow(node, this) };
      case 'join':
        return joinFlow(node, this);
      case 'set':
        return unionFlow(node, this);
      default:
        return this.unary(node);
    }
  }

  private unary(node: Unary): Flow {
    if (node.kind === 'expand' && node.groupKeys) return this.reduction(node, node.groupKeys);
    if (node.kind === 'limit') return this.limit(node);
    const input = this.flowOf(node.input);
    const inOneTask = (reason: string): Flow => applied(node, this.exchange.gather(input, reason));
    if (input.placement.kind === 'single') return applied(node, input);
    const reason = whyAlone(node);
    if (reason) return inOneTask(reason);
    if (node.kind === 'sort') return inOneTask('it puts all rows in one order');
    if (node.kind === 'aggregate') return this.aggregate(node, input);
    if (node.kind !== 'window') return applied(node, input);
    if (node.partitionBy.length === 0) return inOneTask('its window has no PARTITION BY');

    // A window gives its partitions in the order of their keys.
    const keys = columnsAt(node.partitionBy, input);
    const copies = keys.map((key) => ({ column: this.newColumn({ ...key, name: '#key' }), value: read(key) }));
    const flow = applied(node, this.exchange.shuffle(input, { placement: { kind: 'key', keys } }));
    const ranks = copies.map(({ column }) => ascending(column));
    return { ...mapBranches(flow, (relation) => extended(relation, copies)), ranks };
  }

  /** Only splits are stretches of the input, so only their states can be merged in the order of the rows. */
  private aggregate(node: RelationOf<'aggregate'>, input: Flow): Flow {
    const { standIns, newColumn } = this;
    let [sent, own] = [input, node];
    if (input.placement.kind === 'splits' && node.measures.every((measure) => standIns.canMerge(measure))) {
      const keys = node.keys.map(({ column }) => ({ column, key: newColumn(column) }));
      const states = node.measures.map(({ column }) => newColumn({ ...column, type: 'object' }));
      const columns = [...keys.map(({ key }) => key), ...states];
      sent = { ...applied(node, input), columns, steps: [...input.steps, node], isPartial: true };
      own = {
        ...node,
        keys: keys.map(({ column, key }) => ({ column, value: read(key) })),
        measures: node.measures.map((measure, at) => standIns.merging(measure, states[at] as Column)),
      };
    }
    if (node.keys.length === 0) return applied(own, this.exchange.gather(sent, 'its aggregate has no GROUP BY'));

    // Groups come in the order of their first rows.
    const values = own.keys.map(({ value }) => value);
    const flow = this.exchange.shuffle(sent, { placement: { kind: 'key', keys: columnsAt(values, sent) } });
    const ranks = flow.ranks.map((rank) => ({ ...rank, of: rank.column, column: newColumn(rank.column) }));
    const measures = [...own.measures, ...ranks.map(({ of, column }) => standIns.first(of, column))];
    return { ...applied({ ...own, measures }, flow), ranks };
  }

  /** Each task keeps only those of its rows that could be among the first. */
  private limit(node: RelationOf<'limit'>): Flow {
    const sort = node.input.kind === 'sort' ? node.input : undefined;
    const input = this.flowOf(sort?.input ?? node.input);
    const keys = [...(sort?.keys ?? []), ...input.ranks.map(orderingOf)];
    const count = node.offset + (node.count ?? Number.POSITIVE_INFINITY);
    const few =
      input.placement.kind === 'single' || node.count === undefined
        ? input
        : mapBranches(input, (relation) => ({ kind: 'limit', input: sortedBy(relation, keys), offset: 0, count }));
    const all = this.exchange.gather(few, 'its limit counts all rows');
    return applied(node, sort ? { ...applied(sort, all), steps: [...all.steps, sort] } : all);
  }

  private reduction(node: RelationOf<'expand'>, groupKeys: number): Flow {
    const sort = relationsIn(node).find((each) => each.kind === 'sort') as RelationOf<'sort'>;
    const input = this.flowOf(sort.input);
    const leading = sort.keys.slice(0, groupKeys);
    const values = leading.map(({ value }) => value);
    const keys = columnsAt(values, input);
    const ranks = leading.map((key, at) => ({ ...key, column: this.newColumn(keys[at] as Column) }));
    const columns = ranks.map(({ column }) => column);
    const flow = applied(sort, this.exchange.shuffle(input, { placement: { kind: 'key', keys } }));
    return { ...applied(this.standIns.keyedReducer(node, keys, columns), flow), ranks, steps: [sort] };
  }
}

/** The node, run by the flow's tasks on their own rows. */
function applied(node: Unary, flow: Flow): Flow {
  const ranks = flow.ranks.map(({ column }) => handOn(column));
  return mapBranches(flow, (input) =>
    node.kind === 'project' ? { ...node, input, outputs: [...node.outputs, ...ranks] } : { ...node, input },
  );
}
