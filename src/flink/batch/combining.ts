// The nodes that have more than one input.
import { type Expr, literal } from '../../plan/expression.js';
import { handOn, type NewColumn, unionAll } from '../../plan/relational/compose.js';
import { joinCondition } from '../../plan/relational/conditions.js';
import { estimateRows } from '../../plan/relational/estimate.js';
import { type Column, type Relation, type RelationOf, read } from '../../plan/relational/relation.js';
import { freeColumns, hasEffects, mapInputs, memoised, relationsIn } from '../../plan/relational/traverse.js';
import { columnsAt, type Exchange, type Flow, mapBranches, relationOf } from './exchange.js';
import { ANYWHERE, alone, isSource, whyAlone } from './stage.js';

export interface Cutting {
  readonly exchange: Exchange;
  readonly newColumn: NewColumn;
  readonly mostCopiedRows: number;
  flowOf(node: Relation): Flow;
}

/** Rows come in the order of the left side, and then those of the right that found no partner. */
export function joinFlow(node: RelationOf<'join'>, cutter: Cutting): Flow {
  const { exchange } = cutter;
  const left = cutter.flowOf(node.left);
  const keepsRight = node.type === 'full' || node.type === 'right';
  const reason = whyAlone(node);
  const isAlone = left.placement.kind === 'single' || reason !== undefined;
  if (!keepsRight && !reason && isSmall(node.right, cutter.mostCopiedRows)) {
    const steps = [...left.steps, ...relationsIn(node.right).reverse()];
    return { ...mapBranches(left, (relation) => ({ ...node, left: relation })), steps };
  }
  const right = cutter.flowOf(node.right);
  const { keys } = joinCondition(node);
  const joining = (probes: Flow, hashed: Flow): Flow => ({
    ...probes,
    branches: [{ relation: { ...node, left: relationOf(probes), right: relationOf(hashed) } }],
    ranks: keepsRight ? [...probes.ranks, ...hashed.ranks] : probes.ranks,
    inputs: [...probes.inputs, ...hashed.inputs],
  });
  if (keys.length > 0 && !reason && !(isAlone && right.placement.kind === 'single')) {
    const by = (side: 'left' | 'right', flow: Flow): Flow => {
      const values = keys.map((key) => key[side]);
      const placement = { kind: 'key', keys: columnsAt(values, flow) } as const;
      return exchange.shuffle(flow, { placement, inOrder: side === 'right' });
    };
    return joining(by('left', left), by('right', right));
  }
  if (isAlone || keepsRight) {
    const probes = exchange.gather(left, reason ?? 'its outer join has no equality');
    return joining(probes, exchange.shuffle(right, { placement: probes.placement }));
  }
  const probes = isSource(left) ? exchange.shuffle(left, { placement: ANYWHERE, inOrder: false }) : left;
  return joining(probes, exchange.shuffle(right, { placement: ANYWHERE, toAll: true }));
}

function isSmall(relation: Relation, mostRows: number): boolean {
  const sizes = relationsIn(relation).map(estimateRows);
  return sizes.every((rows) => rows <= mostRows) && !hasEffects(relation);
}

export function unionFlow(node: RelationOf<'set'>, cutter: Cutting): Flow {
  const sides = [cutter.flowOf(node.left), cutter.flowOf(node.right)] as const;
  const giving = (side: Flow, columns: readonly Column[], values: readonly Expr[]): Flow =>
    mapBranches(side, (input) => ({
      kind: 'project',
      input,
      outputs: columns.map((column, at) => ({ column, value: values[at] as Expr })),
    }));
  if (sides.every(({ placement }) => placement.kind === 'splits')) {
    const branches = sides.flatMap((side) => giving(side, node.columns, side.columns.map(read)).branches);
    return { ...sides[0], branches, steps: sides.flatMap(({ steps }) => steps) };
  }

  // A row has nulls for the other side's ranks, and nulls come last.
  const isAlone = sides.every(({ placement }) => placement.kind === 'single');
  const placement = isAlone ? sides[0].placement : ANYWHERE;
  const opened = sides.map((side) => cutter.exchange.shuffle(side, { placement, inOrder: isAlone }));
  const theirs = opened.flatMap(({ ranks }) => ranks);
  const ranks = theirs.map((rank) => ({ ...rank, column: cutter.newColumn(rank.column) }));
  const columns = [...node.columns, ...ranks.map(({ column }) => column)];
  const [left, right] = opened.map((side) => {
    const places = theirs.map((rank) =>
      side.ranks.includes(rank) ? read(rank.column) : literal(null, rank.column.type),
    );
    return relationOf(giving(side, columns, [...side.columns.map(read), ...places]));
  }) as [Relation, Relation];
  const branches = [{ relation: unionAll(left, right, columns) }];
  return { branches, columns, ranks, inputs: opened.flatMap(({ inputs }) => inputs), placement, steps: [] };
}

/** What is the same in every round is worked out by other stages. */
export function recursionFlow(
  node: RelationOf<'recursive'>,
  cutter: Cutting,
): Pick<Flow, 'branches' | 'inputs' | 'placement'> {
  const placement = alone('each round of its recursion needs the one before');
  const received: Flow[] = [];
  const within = memoised<Relation>((part, again) => {
    if (freeColumns(part).size > 0 || (part.kind !== 'shared' && hasEffects(part))) return mapInputs(part, again);
    const flow = cutter.exchange.shuffle(cutter.flowOf(part), { placement });
    received.push(flow);
    return { kind: 'project', input: relationOf(flow), outputs: flow.columns.map(handOn) };
  });
  const branches = [{ relation: mapInputs(node, within) }];
  return { branches, inputs: received.flatMap(({ inputs }) => inputs), placement };
}
