import { columnsRead, type Expr, isVolatile } from '../expression.js';
import { extended, filtered, handOn, joined } from './compose.js';
import { equalityOf, FALSE, isTrivial, pairing, partsOf, readsAny, substitute, TRUE } from './conditions.js';
import { type Computed, columnsOf, type Relation, type RelationOf, read } from './relation.js';
import { dependsOn, hasEffects, idsOf, mapInputs, memoised, noticesRows } from './traverse.js';

/**
 * Makes the pass that moves conditions towards the tables. None passes a node that would notice the missing rows, and
 * a non-deterministic one stays where it is. Subqueries and lateral sides are left as they were written.
 */
export function filterPusher(): (relation: Relation) => Relation {
  const pushDown = memoised<Relation>((relation) => sink(relation, []));

  function sink(relation: Relation, conditions: readonly Expr[]): Relation {
    if (conditions.length > 0 && isBarrier(relation)) return filtered(sink(relation, []), conditions);
    switch (relation.kind) {
      case 'filter':
        return sinkFilter(relation, conditions);
      case 'join':
        return sinkJoin(relation, conditions);
      case 'set': {
        const into = (side: Relation): Relation => {
          const values = pairing(relation.columns, columnsOf(side).map(read));
          return sink(
            side,
            conditions.map((each) => substitute(each, values)),
          );
        };
        return mapInputs(relation, into);
      }
      case 'project':
      case 'aggregate':
      case 'window':
      case 'sort':
      case 'expand':
      case 'subquery': {
        const values = new Map(handedOn(relation).map(({ column, value }) => [column.id, value]));
        const own = idsOf(relation);
        const [below, above] = split(conditions, (each) =>
          [...columnsRead([each])].every((id) => values.has(id) || !own.has(id)),
        );
        return filtered(
          {
            ...relation,
            input: sink(
              relation.input,
              below.map((each) => substitute(each, values)),
            ),
          },
          above,
        );
      }
      default:
        return filtered(mapInputs(relation, pushDown), conditions);
    }
  }

  function sinkFilter({ input, condition }: RelationOf<'filter'>, conditions: readonly Expr[]): Relation {
    const parts = partsOf(condition);
    const firstVolatile = parts.findIndex(isVolatile);
    if (firstVolatile < 0) return sink(input, [...parts, ...conditions]);
    // The equalities of a comma join say which rows there are, wherever they were written.
    const joins = (part: Expr): boolean => input.kind === 'join' && !!equalityOf(part) && columnsRead([part]).size > 1;
    const [below, above] = split(parts, (part) => parts.indexOf(part) < firstVolatile || joins(part));
    return filtered(sink(input, below), above);
  }

  function sinkJoin(join: RelationOf<'join'>, conditions: readonly Expr[]): Relation {
    const { type, mark } = join;
    const decisive = mark && conditions.find((each) => markDemanded(each, mark.id) !== undefined);
    if (mark && decisive) {
      const found = markDemanded(decisive, mark.id);
      const kept = joined(found ? 'semi' : 'anti', join.left, join.right, partsOf(join.on));
      return sink(
        extended(kept, [{ column: mark, value: found ? TRUE : FALSE }]),
        conditions.filter((each) => each !== decisive),
      );
    }
    if (type === 'full' || noticesRows(join)) return filtered(withSides(join, [], []), conditions);

    const leftIds = idsOf(join.left);
    const rightIds = new Set([...idsOf(join.right), ...(mark ? [mark.id] : [])]);
    const [onlyLeft, onlyRight] = [(each: Expr) => !readsAny(each, rightIds), (each: Expr) => !readsAny(each, leftIds)];
    const dropsLeft = type === 'inner' || type === 'semi';
    const [toLeft, others] = split(dropsLeft ? [...partsOf(join.on), ...conditions] : conditions, onlyLeft);
    const [toRight, on] = split(dropsLeft ? others : partsOf(join.on), (each) => onlyRight(each) && !isLateral(join));
    const narrowed = { ...join, on: joined(type, join.left, join.right, on).on };
    return filtered(withSides(narrowed, toLeft, toRight), dropsLeft ? [] : others);
  }

  function withSides(join: RelationOf<'join'>, toLeft: readonly Expr[], toRight: readonly Expr[]): Relation {
    return { ...join, left: sink(join.left, toLeft), right: isLateral(join) ? join.right : sink(join.right, toRight) };
  }

  return pushDown;
}

export function isLateral({ left, right }: RelationOf<'join'>): boolean {
  return dependsOn(right, idsOf(left));
}

function isBarrier(relation: Relation): boolean {
  if (relation.kind === 'aggregate' && relation.keys.length === 0) return true;
  if (relation.kind === 'subquery' && isCorrelated(relation) && hasEffects(relation.subquery)) return true;
  if (relation.kind === 'join' && isLateral(relation) && hasEffects(relation.right)) return true;
  return noticesRows(relation);
}

const isCorrelated = ({ subquery, input }: RelationOf<'subquery'>): boolean => dependsOn(subquery, idsOf(input));

/** The columns on which a condition can just as well be tested before the node, with their values there. */
function handedOn(relation: Relation & { readonly input: Relation }): readonly Computed[] {
  if (relation.kind === 'project') return relation.outputs.filter(({ value }) => isTrivial(value));
  if (relation.kind === 'aggregate') return relation.keys.filter(({ value }) => isTrivial(value));
  const columns = columnsOf(relation.input).map(handOn);
  if (relation.kind !== 'window') return columns;
  return columns.filter(({ column }) =>
    relation.partitionBy.some((key) => key.kind === 'column' && key.index === column.id),
  );
}

/** True or false if the condition is just that column or its negation. */
export function markDemanded(condition: Expr, id: number): boolean | undefined {
  if (condition.kind === 'column') return condition.index === id ? true : undefined;
  return condition.kind === 'not' && markDemanded(condition.value, id) === true ? false : undefined;
}

export function split<T>(items: readonly T[], test: (item: T) => boolean): [passed: T[], failed: T[]] {
  return [items.filter(test), items.filter((item) => !test(item))];
}
