import { type Expr, literal } from '../expression.js';
import {
  distinct,
  extended,
  filtered,
  handOn,
  joined,
  type NewColumn,
  numbered,
  ROW_NUMBER,
  sameValues,
  share,
} from './compose.js';
import {
  allOf,
  anyOf,
  comparison,
  FALSE,
  isNull,
  isTrivial,
  pairing,
  partsOf,
  readsAny,
  substitute,
  TRUE,
} from './conditions.js';
import { forEachValue } from './dependent.js';
import { filterPusher, isLateral, markDemanded, split } from './pushdown.js';
import { type Column, columnsOf, type Relation, type RelationOf, read, type SubqueryTest } from './relation.js';
import { dependsOn, freeColumns, hasEffects, idsOf, mapInputs, memoised } from './traverse.js';

/** The rows that a subquery gives for a row of `left` are those of `right` that meet `on`. */
interface Sides {
  readonly left: Relation;
  readonly right: Relation;
  readonly on: readonly Expr[];
}

/** Turns subqueries and lateral joins into plain joins, so that none is run once for each row. */
export function unnestSubqueries(root: Relation, newColumn: NewColumn): Relation {
  // Filters go first, because the outer query's rows may have to be kept for a second reading.
  const pushDown = filterPusher();
  const prepare = (relation: Relation): Relation => unnest(pushDown(relation));

  const unnest: (relation: Relation) => Relation = memoised((relation) => {
    if (relation.kind === 'subquery') return unnestSubquery(relation, false);
    if (relation.kind === 'filter' && relation.input.kind === 'subquery') {
      const { id } = relation.input.column;
      const mustHold = partsOf(relation.condition).some((part) => markDemanded(part, id));
      return { ...relation, input: unnestSubquery(relation.input, mustHold) };
    }
    if (relation.kind !== 'join' || !isLateral(relation)) return mapInputs(relation, unnest);
    const { left, right, on } = separate(unnest(relation.left), relation.right);
    return joined(relation.type, left, right, [...on, ...partsOf(relation.on)]);
  });

  function unnestSubquery({ input, subquery, test, column }: RelationOf<'subquery'>, mustHold: boolean): Relation {
    const sides = separate(unnest(input), subquery);
    const { left, right, on } = sides;
    const values = columnsOf(subquery).map(read);
    if (test.kind === 'any') return quantified(sides, test, values, column, mustHold, newColumn);
    if (test.kind === 'scalar')
      return extended(joined('single', left, right, on), [{ column, value: values[0] as Expr }]);
    const oneWillDo = on.length === 0 && !hasEffects(right);
    return marked(left, oneWillDo ? { kind: 'limit', input: right, offset: 0, count: 1 } : right, on, column);
  }

  function separate(outer: Relation, inner: Relation): Sides {
    const outerIds = idsOf(outer);
    if (!dependsOn(inner, outerIds)) return { left: outer, right: prepare(inner), on: [] };
    const eachRow = hasEffects(inner);
    const lifted = eachRow ? undefined : liftConditions(inner, outerIds);
    if (lifted) return { left: outer, right: prepare(lifted.rest), on: lifted.conditions };

    // Rows that agree in what the subquery reads share its result, unless running it has effects.
    const identity = eachRow ? [newColumn(ROW_NUMBER)] : [];
    const rows = identity.reduce((relation, column) => numbered(relation, [], column), outer);
    const columns = columnsOf(rows);
    const parameters = columns.filter((column) => freeColumns(inner).has(column.id) || identity.includes(column));
    const use = share('outer rows', rows);
    const copies = columns.map(newColumn);
    const from = parameters.map((column) => copies[columns.indexOf(column)] as Column);
    const domain = share('outer values', distinct(use(copies), from, parameters.map(newColumn)));
    const result = forEachValue(prepare(inner), parameters, domain, newColumn);
    return { left: use(columns), right: result.relation, on: sameValues(parameters, result.copies) };
  }

  return prepare(root);
}

/** For the usual subquery, which reads the outer row only in its WHERE: those conditions, and what is left. */
function liftConditions(
  relation: Relation,
  outerIds: ReadonlySet<number>,
): { rest: Relation; conditions: Expr[] } | undefined {
  if (!dependsOn(relation, outerIds)) return { rest: relation, conditions: [] };
  if (relation.kind !== 'filter' && relation.kind !== 'project') return undefined;
  const below = liftConditions(relation.input, outerIds);
  if (!below) return undefined;
  if (relation.kind === 'filter') {
    const [outer, own] = split(partsOf(relation.condition), (part) => readsAny(part, outerIds));
    return { rest: filtered(below.rest, own), conditions: [...below.conditions, ...outer] };
  }
  if (relation.outputs.some(({ value }) => !isTrivial(value) || readsAny(value, outerIds))) return undefined;
  const present = idsOf(below.rest);
  return {
    ...below,
    rest: extended(
      below.rest,
      relation.outputs.filter(({ column }) => !present.has(column.id)),
    ),
  };
}

function marked(left: Relation, right: Relation, on: readonly Expr[], mark: Column): Relation {
  return { ...joined('mark', left, right, on), mark };
}

/** `x op ANY (…)`. If rows for which it is not true are dropped anyway, unknown need not be told from false. */
function quantified(
  { left, right, on }: Sides,
  test: SubqueryTest & { readonly kind: 'any' },
  values: readonly Expr[],
  column: Column,
  mustHold: boolean,
  newColumn: NewColumn,
): Relation {
  const probes = test.left.map((value) => ({ column: newColumn({ name: 'value', type: value.type }), value }));
  const rows = extended(left, probes);
  const sought = probes.map((each) => read(each.column));
  const holds = allOf(sought.map((value, at) => comparison(test.operator, value, values[at] as Expr)));
  if (mustHold) return marked(rows, right, [...on, holds], column);

  // The comparison is unknown only where one side has a null, so two more searches find that out cheaply.
  const use = share('subquery rows', right);
  const columns = columnsOf(right);
  const search = (input: Relation, name: string, conditions: readonly Expr[]): [Relation, Expr] => {
    const copies = columns.map(newColumn);
    const renaming = pairing(columns, copies.map(read));
    const mark = newColumn({ name, type: 'bool' });
    const all = [...on, ...conditions].map((each) => substitute(each, renaming));
    return [marked(input, use(copies), all, mark), read(mark)];
  };
  const [first, found] = search(rows, 'found', [holds]);
  const [second, nullThere] = search(first, 'null_there', [anyOf(values.map(isNull)), isNull(holds)]);
  const [third, nullHere] = search(second, 'null_here', [anyOf(sought.map(isNull)), isNull(holds)]);
  const branches = [
    { condition: found, value: TRUE },
    { condition: anyOf([nullThere, nullHere]), value: literal(null, 'bool') },
  ];
  const value: Expr = { kind: 'case', type: 'bool', branches, otherwise: FALSE };
  return { kind: 'project', input: third, outputs: [...columnsOf(left).map(handOn), { column, value }] };
}
