import type { Field } from '../../sdk/index.js';
import type { Expr } from '../expression.js';
import { allOf, notDistinct } from './conditions.js';
import { type Column, type Computed, columnsOf, type Relation, type RelationOf, read } from './relation.js';
import { relationsIn } from './traverse.js';

/** Makes a column with an id that nothing else has. */
export type NewColumn = (like: Field) => Column;

export function columnMaker(relation: Relation): NewColumn {
  let last = relationsIn(relation)
    .flatMap(columnsOf)
    .reduce((most, { id }) => Math.max(most, id), 0);
  return ({ name, type }) => ({ id: ++last, name, type });
}

export const handOn = (column: Column): Computed => ({ column, value: read(column) });

export function filtered(input: Relation, conditions: readonly Expr[]): Relation {
  return conditions.length > 0 ? { kind: 'filter', input, condition: allOf(conditions) } : input;
}

/** Exactly these columns, in this order. */
export function selected(input: Relation, columns: readonly Column[]): Relation {
  return { kind: 'project', input, outputs: columns.map(handOn) };
}

/** The input's columns, by position, under other ids. */
export function renamed(input: Relation, columns: readonly Column[]): Relation {
  const own = columnsOf(input);
  return { kind: 'project', input, outputs: columns.map((column, at) => ({ column, value: read(own[at] as Column) })) };
}

export function extended(input: Relation, more: readonly Computed[]): Relation {
  return more.length > 0 ? { kind: 'project', input, outputs: [...columnsOf(input).map(handOn), ...more] } : input;
}

export function joined(
  type: RelationOf<'join'>['type'],
  left: Relation,
  right: Relation,
  on: readonly Expr[],
): RelationOf<'join'> {
  return { kind: 'join', type, left, right, on: on.length > 0 ? allOf(on) : undefined };
}

export function unionAll(left: Relation, right: Relation, columns: readonly Column[]): Relation {
  return { kind: 'set', operator: 'union', all: true, left, right, columns };
}

/** Each different row of `from` once, under the ids of `columns`. */
export function distinct(input: Relation, from: readonly Column[], columns: readonly Column[]): Relation {
  const keys = columns.map((column, at) => ({ column, value: read(from[at] as Column) }));
  return { kind: 'aggregate', input, keys, measures: [] };
}

/** Appends `column`, which counts the rows that agree in `keys`, in their order. */
export function numbered(input: Relation, keys: readonly Column[], column: Column): Relation {
  return {
    kind: 'window',
    input,
    partitionBy: keys.map(read),
    orderBy: [],
    functions: [{ kind: 'row_number', column }],
  };
}

export function sameValues(left: readonly Column[], right: readonly Column[]): Expr[] {
  return left.map((column, at) => notDistinct(read(column), read(right[at] as Column)));
}

/** Gives a maker of uses of a relation that is worked out only once. */
export function share(name: string, input: Relation): (columns: readonly Column[]) => Relation {
  const definition = selected(input, columnsOf(input));
  return (columns) => ({ kind: 'shared', name, definition, columns });
}

export const ROW_NUMBER: Field = { name: 'row_number', type: 'long' };
