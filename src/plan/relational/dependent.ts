import { type Expr, literal } from '../expression.js';
import {
  extended,
  filtered,
  handOn,
  joined,
  type NewColumn,
  numbered,
  ROW_NUMBER,
  sameValues,
  selected,
  unionAll,
} from './compose.js';
import { allOf, comparison, pairing, partsOf, substitute, TRUE } from './conditions.js';
import { type Column, columnsOf, type Relation, type RelationOf, read } from './relation.js';
import { dependsOn, mapExprs, mapInputs, memoised, roundOf } from './traverse.js';

/** A subquery's rows for all values of its parameters at once. `copies` say which values each row belongs to. */
interface Widened {
  readonly relation: Relation;
  readonly copies: readonly Column[];
}

/**
 * Rewrites a relation that reads `parameters` from an outer query into one that reads them from `domain`, the list of
 * their different values. This is Neumann and Kemper's "Unnesting Arbitrary Queries" (2015).
 */
export function forEachValue(
  root: Relation,
  parameters: readonly Column[],
  domain: (columns: readonly Column[]) => Relation,
  newColumn: NewColumn,
): Widened {
  const outerIds = new Set(parameters.map(({ id }) => id));
  const newCopies = (): Column[] => parameters.map(newColumn);
  const bound = (expr: Expr, copies: readonly Column[]): Expr =>
    substitute(expr, pairing(parameters, copies.map(read)));

  /** With the copies last, for a node that takes its input's columns by position. */
  const inOrder = memoised<Relation>((relation) => {
    const widened = widen(relation);
    return selected(widened.relation, [...columnsOf(relation), ...widened.copies]);
  });

  function widen(relation: Relation): Widened {
    const copies = newCopies();
    if (!dependsOn(relation, outerIds)) return { relation: joined('inner', relation, domain(copies), []), copies };
    if (relation.kind === 'join') return widenJoin(relation);
    if ('input' in relation) return widenSingle(relation);
    const columns = [...relation.columns, ...copies];
    switch (relation.kind) {
      case 'values': {
        const rows = relation.rows.map((row): Relation => {
          const own = newCopies();
          const outputs = row.map((value) => ({
            column: newColumn({ name: 'value', type: value.type }),
            value: bound(value, own),
          }));
          return { kind: 'project', input: domain(own), outputs: [...outputs, ...own.map(handOn)] };
        });
        const none: Relation = { kind: 'values', rows: [], columns: columns.map(newColumn) };
        const all = rows.reduce((left, right) => unionAll(left, right, columns.map(newColumn)), none);
        return { relation: { ...(all as RelationOf<'set'>), columns }, copies };
      }
      case 'set':
        return { relation: unionAll(inOrder(relation.left), inOrder(relation.right), columns), copies };
      case 'shared':
        return { relation: { ...relation, definition: inOrder(relation.definition), columns }, copies };
      case 'recursive':
        outerIds.add(roundOf(relation.id));
        return {
          relation: { ...relation, anchor: inOrder(relation.anchor), step: inOrder(relation.step), columns },
          copies,
        };
      default:
        return { relation: { ...relation, columns }, copies };
    }
  }

  function widenSingle(original: Relation & { readonly input: Relation }): Widened {
    const { relation: input, copies } = widen(original.input);
    const relation = mapExprs(
      mapInputs(original, () => input),
      (expr) => bound(expr, copies),
    );
    switch (relation.kind) {
      case 'project':
        return { relation: { ...relation, outputs: [...relation.outputs, ...copies.map(handOn)] }, copies };
      case 'window':
        return { relation: { ...relation, partitionBy: [...copies.map(read), ...relation.partitionBy] }, copies };
      case 'aggregate':
        return relation.keys.length > 0 ? grouped(relation, copies) : groupedEvenIfEmpty(relation, copies);
      case 'limit': {
        const number = newColumn(ROW_NUMBER);
        const { offset, count } = relation;
        const after = comparison('>', read(number), literal(offset, 'long'));
        const upTo = count === undefined ? [] : [comparison('<=', read(number), literal(offset + count, 'long'))];
        return { relation: filtered(numbered(input, copies, number), [after, ...upTo]), copies };
      }
      default:
        return { relation, copies };
    }
  }

  function grouped(aggregate: RelationOf<'aggregate'>, by: readonly Column[]): Widened {
    const keys = by.map((column) => ({ column: newColumn(column), value: read(column) }));
    return { relation: { ...aggregate, keys: [...aggregate.keys, ...keys] }, copies: keys.map(({ column }) => column) };
  }

  /** Values with no rows get a group all the same, in which `count(*)` is 0. */
  function groupedEvenIfEmpty(aggregate: RelationOf<'aggregate'>, copies: readonly Column[]): Widened {
    const every = newCopies();
    const present = newColumn({ name: 'present', type: 'bool' });
    const rows = extended(aggregate.input, [{ column: present, value: TRUE }]);
    const input = joined('left', domain(every), rows, sameValues(every, copies));
    const measures = aggregate.measures.map((each) => ({
      ...each,
      filter: allOf([read(present), ...partsOf(each.filter)]),
    }));
    return grouped({ ...aggregate, input, measures }, every);
  }

  function widenJoin(join: RelationOf<'join'>): Widened {
    const rebuilt = (left: Relation, right: Relation, copies: readonly Column[], more: readonly Expr[]): Relation => {
      const on = [...more, ...partsOf(join.on).map((part) => bound(part, copies))];
      return { ...join, ...joined(join.type, left, right, on) };
    };
    if (join.type !== 'full' && !dependsOn(join.right, outerIds)) {
      const { relation, copies } = widen(join.left);
      return { relation: rebuilt(relation, join.right, copies, []), copies };
    }
    const right = widen(join.right);
    if (join.type === 'inner' && !dependsOn(join.left, outerIds))
      return { relation: rebuilt(join.left, right.relation, right.copies, []), copies: right.copies };
    const left = widen(join.left);
    const relation = rebuilt(left.relation, right.relation, left.copies, sameValues(left.copies, right.copies));
    if (join.type !== 'full') return { relation, copies: left.copies };
    const either = left.copies.map((column, at) => ({
      column: newColumn(column),
      value: {
        kind: 'coalesce',
        type: column.type,
        value: read(column),
        fallback: read(right.copies[at] as Column),
      } as const,
    }));
    return { relation: extended(relation, either), copies: either.map(({ column }) => column) };
  }

  return widen(root);
}
