import { type Expr, isVolatile, mapArguments } from '../expression.js';
import { extended, joined, type NewColumn } from './compose.js';
import { comparison, joinCondition, notDistinct, onlyIf } from './conditions.js';
import { type Computed, type Relation, type RelationOf, read } from './relation.js';
import { mapExprs, noticesRows, rewrite } from './traverse.js';

/**
 * Gives operators the form that the executor takes: the keys of groups, sorts and joins are plain columns, and all that
 * a window reads is a column or a literal. So what goes to disk is never worked out a second time.
 */
export function lower(root: Relation, newColumn: NewColumn): Relation {
  /** Lets `use` turn expressions into columns, and gives its result with the input that has them. */
  function withColumns<T>(input: Relation, use: (asColumn: (value: Expr) => Expr) => T): [T, Relation] {
    const more: Computed[] = [];
    const result = use((value) => {
      if (value.kind === 'column') return value;
      const column = newColumn({ name: `#${more.length + 1}`, type: value.type });
      more.push({ column, value });
      return read(column);
    });
    return [result, extended(input, more)];
  }

  function lowerAggregate(aggregate: RelationOf<'aggregate'>): Relation {
    const [keys, input] = withColumns(aggregate.input, (asColumn) =>
      aggregate.keys.map((key) => ({ ...key, value: asColumn(key.value) })),
    );
    return { ...aggregate, keys, input };
  }

  /** Makes `count(DISTINCT x)` a grouping by `x`, which can spill, where each group's own set of values could not. */
  function distinctFirst(aggregate: RelationOf<'aggregate'>): RelationOf<'aggregate'> {
    const [only, ...others] = aggregate.measures;
    if (!only?.distinct || others.length > 0 || only.filter || only.orderBy.length > 0) return aggregate;
    const inner: Computed[] = [];
    const asKey = (value: Expr): Expr => {
      const column = newColumn({ name: `#${inner.length + 1}`, type: value.type });
      inner.push({ column, value });
      return read(column);
    };
    const keys = aggregate.keys.map((key) => ({ ...key, value: asKey(key.value) }));
    const call = mapArguments(only.call, (value) => (value.kind === 'literal' ? value : asKey(value)));
    if (inner.length === 0) return aggregate;
    const input = lowerAggregate({ ...aggregate, keys: inner, measures: [] });
    return { ...aggregate, input, keys, measures: [{ ...only, call, distinct: false }] };
  }

  function lowerJoin(join: RelationOf<'join'>): Relation {
    const { keys, guards, rest } = joinCondition(join);
    const [probes, left] = withColumns(join.left, (asColumn) => keys.map((key) => asColumn(key.left)));
    const [stored, right] = withColumns(join.right, (asColumn) => keys.map((key) => asColumn(key.right)));
    const equalities = keys.map(({ nullSafe }, at) => {
      const [probe, key] = [probes[at] as Expr, stored[at] as Expr];
      return nullSafe ? notDistinct(probe, key) : comparison('==', probe, key);
    });
    return { ...join, ...joined(join.type, left, right, [...equalities, ...guards, ...rest]) };
  }

  function lowerWindow(window: RelationOf<'window'>): Relation {
    const [filtersOnce, input] = withColumns(window.input, (asColumn) =>
      window.functions.map((each) => {
        if (each.kind !== 'aggregate' || !each.filter) return each;
        const filter = isVolatile(each.filter) ? asColumn(each.filter) : each.filter;
        return {
          ...each,
          filter,
          call: mapArguments(each.call, (value) => (value.kind === 'literal' ? value : onlyIf(filter, value))),
        };
      }),
    );
    const constant = (value: Expr): boolean => value.kind === 'literal';
    const ranged = window.functions.some(
      (each) => 'frame' in each && [each.frame.start.kind, each.frame.end.kind].includes('value'),
    );
    const [lowered, wider] = withColumns(input, (asColumn) => {
      const partitionBy = window.partitionBy.filter((key) => !constant(key));
      const orderBy = window.orderBy.flatMap((key) =>
        constant(key.value) && !ranged ? [] : { ...key, value: asColumn(key.value) },
      );
      return mapExprs({ ...window, partitionBy, orderBy, functions: filtersOnce }, (value) =>
        constant(value) ? value : asColumn(value),
      );
    });
    return { ...(lowered as RelationOf<'window'>), input: wider };
  }

  return rewrite(root, (relation) => {
    switch (relation.kind) {
      case 'aggregate':
        return lowerAggregate(distinctFirst(relation));
      case 'join':
        return lowerJoin(relation);
      case 'window':
        return lowerWindow(relation);
      case 'sort': {
        const [keys, input] = withColumns(relation.input, (asColumn) =>
          relation.keys.map((key) => ({ ...key, value: asColumn(key.value) })),
        );
        return { ...relation, keys, input };
      }
      case 'limit':
        return limitEarly(relation);
      default:
        return relation;
    }
  });
}

/** Puts a limit under projections: they then see only the rows that are wanted, and a sort keeps only its first few. */
function limitEarly(limit: RelationOf<'limit'>): Relation {
  const { input, offset, count } = limit;
  if (input.kind !== 'project') return limit;
  if (offset === 0 || !noticesRows(input)) return { ...input, input: limitEarly({ ...limit, input: input.input }) };
  if (count === undefined) return limit;
  return { ...limit, input: limitEarly({ ...limit, offset: 0, count: offset + count }) };
}
