import { columnsRead, type Expr } from '../expression.js';
import { conjunctsOf } from '../search.js';
import { filtered, joined } from './compose.js';
import { equalityOf } from './conditions.js';
import { estimateRows, PASSING } from './estimate.js';
import type { Relation } from './relation.js';
import { idsOf, mapInputs, memoised, noticesRows } from './traverse.js';

interface Part {
  readonly relation: Relation;
  readonly ids: ReadonlySet<number>;
  readonly rows: number;
}

interface Link {
  readonly condition: Expr;
  readonly reads: readonly number[];
  readonly isEquality: boolean;
}

/** Orders inner joins so that results stay small, and puts the smaller side of a join on the right, to be hashed. */
export function orderJoins(root: Relation): Relation {
  return memoised<Relation>((relation, again) => {
    if (relation.kind !== 'join') return mapInputs(relation, again);
    if (isMovable(relation)) {
      const conditions: Expr[] = [];
      return joinGreedily(flatten(relation, conditions).map(again), conditions);
    }
    const [left, right] = [again(relation.left), again(relation.right)];
    const turns =
      (relation.type === 'left' || relation.type === 'full') && estimateRows(right) > 2 * estimateRows(left);
    if (!turns || noticesRows(relation)) return { ...relation, left, right };
    return { ...relation, type: relation.type === 'left' ? 'right' : 'full', left: right, right: left };
  })(root);
}

function isMovable(relation: Relation): boolean {
  return relation.kind === 'join' && relation.type === 'inner' && !noticesRows(relation);
}

function flatten(relation: Relation, conditions: Expr[]): Relation[] {
  if (relation.kind !== 'join' || !isMovable(relation)) return [relation];
  const inputs = [...flatten(relation.left, conditions), ...flatten(relation.right, conditions)];
  conditions.push(...conjunctsOf(relation.on));
  return inputs;
}

/** Again and again, joins the two parts that give the fewest rows. Those with an equality between them go first. */
function joinGreedily(inputs: readonly Relation[], conditions: readonly Expr[]): Relation {
  let parts = inputs.map(
    (relation): Part => ({ relation, ids: idsOf(relation), rows: Math.max(1, estimateRows(relation)) }),
  );
  let links = conditions.map(
    (condition): Link => ({ condition, reads: [...columnsRead([condition])], isEquality: !!equalityOf(condition) }),
  );
  const variety = varietyOfKeys(parts, links);

  const attempt = (a: Part, b: Part) => {
    const used = links.filter(({ reads }) => reads.every((id) => a.ids.has(id) || b.ids.has(id)));
    const keys = used.filter(({ isEquality }) => isEquality);
    // The columns of a key go together, so only the most telling one counts.
    const values = Math.max(1, ...keys.flatMap(({ reads }) => reads.map((id) => variety.get(id) ?? 1)));
    const rows = Math.max(1, ((a.rows * b.rows) / values) * PASSING.other ** (used.length - keys.length));
    return { a, b, used, rows, hashed: keys.length > 0 };
  };

  while (parts.length > 1) {
    const { a, b, used, rows } = parts
      .flatMap((first, at) => parts.slice(at + 1).map((second) => attempt(first, second)))
      .reduce((best, next) => ((next.hashed === best.hashed ? next.rows < best.rows : next.hashed) ? next : best));
    const [large, small] = b.rows > a.rows ? [b, a] : [a, b];
    const relation = joined(
      'inner',
      large.relation,
      small.relation,
      used.map(({ condition }) => condition),
    );
    parts = parts
      .filter((part) => part !== b)
      .map((part) => (part === a ? { relation, ids: idsOf(relation), rows } : part));
    links = links.filter((link) => !used.includes(link));
  }
  return filtered(
    (parts[0] as Part).relation,
    links.map(({ condition }) => condition),
  );
}

/** How many values each column has. Columns that are equated are taken to hold the key of their smallest table. */
function varietyOfKeys(parts: readonly Part[], links: readonly Link[]): Map<number, number> {
  const variety = new Map(
    parts.flatMap(({ ids, relation }) => [...ids].map((id) => [id, unfilteredRows(relation)] as const)),
  );
  const equalities = links.filter(({ isEquality }) => isEquality);
  for (const _round of equalities) {
    for (const { reads } of equalities) {
      const least = Math.min(...reads.map((id) => variety.get(id) ?? 1));
      for (const id of reads) variety.set(id, least);
    }
  }
  return variety;
}

function unfilteredRows(relation: Relation): number {
  return relation.kind === 'filter' || relation.kind === 'project'
    ? unfilteredRows(relation.input)
    : estimateRows(relation);
}
