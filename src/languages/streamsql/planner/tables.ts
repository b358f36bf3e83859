import { guessOrList } from '../../../catalog/suggest.js';
import type { TablePlan } from '../../../plan/app.js';
import { column, type Expr, literal } from '../../../plan/expression.js';
import { mapAll, refuse } from '../../../plan/problems.js';
import type { Action, Assignment } from '../../../plan/query.js';
import { allOf, comparison } from '../../../plan/relational/conditions.js';
import type { Field } from '../../../sdk/index.js';
import type { Name } from '../../shared/token.js';
import { bindCondition, bindExpression } from '../../sql/expressions/bind.js';
import type { Binding } from '../../sql/expressions/scope.js';
import { matchName } from '../../sql/names.js';
import type * as syntax from '../syntax/tree.js';
import { unsupported } from '../syntax/words.js';
import type { AppBuilder } from './app.js';
import { fitted, scopeOf } from './expressions.js';
import { addQuery, asSelect, selectAll } from './queries.js';
import type { Arrange, Selected } from './selection.js';

/** The places of these columns, none of which may come twice. */
export function columnsOf(table: Pick<TablePlan, 'name' | 'fields'>, columns: readonly Name[]): number[] {
  const names = table.fields.map(({ name }) => name);
  const seen = new Set<string>();
  return mapAll(columns, ({ text, span }) => {
    const [name] = matchName(text, names, (each) => each);
    if (name === undefined)
      refuse(
        'unknown-column',
        `${table.name} has no column "${text}"`,
        span,
        guessOrList(text, names, 'Its columns are'),
      );
    if (seen.has(name)) refuse('duplicate-column', `"${text}" is named twice`, span);
    seen.add(name);
    return names.indexOf(name);
  });
}

function storedBindings({ name: qualifier, fields }: TablePlan): Binding[] {
  return fields.map(({ name, type }, index) => ({ qualifier, name, value: { kind: 'stored', type, index } }));
}

/** A bare name means the tuple's field before the table's column, so that `price = price` stores the new price. */
function planAssignments(
  { env }: AppBuilder,
  table: TablePlan,
  written: readonly syntax.Assignment[],
  tuple: readonly Binding[],
): Assignment[] {
  const scope = {
    ...scopeOf(env, 'an assignment', tuple),
    outer: scopeOf(env, 'an assignment', storedBindings(table)),
  };
  const places = columnsOf(
    table,
    written.map((each) => each.column),
  );
  return mapAll(written, ({ value }, index) => {
    const place = places[index] as number;
    return { column: place, value: fitted(bindExpression(scope, value), table.fields[place] as Field) };
  });
}

/** With no list of columns, values go by name if each has a column's name, and otherwise by position. */
function placesFor(table: TablePlan, { columns, query }: syntax.Insert, selected: readonly Selected[]): number[] {
  const byName = selected.map(({ name = '' }) => {
    const [field] = matchName(name, table.fields, (each) => each.name);
    return field ? table.fields.indexOf(field) : -1;
  });
  const isByName = !byName.includes(-1) && new Set(byName).size === byName.length;
  const places = columns ? columnsOf(table, columns) : isByName ? byName : [...table.fields.keys()];
  if (places.length !== selected.length)
    refuse('column-count', `This gives ${selected.length} values for ${places.length} columns`, query.span);
  const missing = table.fields.find((_, index) => table.primaryKey.includes(index) && !places.includes(index));
  if (missing) refuse('missing-field', `This gives no value for the key "${missing.name}"`, query.span);
  return places;
}

export function planInsert(app: AppBuilder, insert: syntax.Insert): void {
  const table = app.lookUp('table', insert.table).plan;
  const { name: target, fields, primaryKey } = table;
  const { onDuplicate } = insert;
  if (onDuplicate && primaryKey.length === 0)
    refuse('missing-key', `${target} has no primary key to find a duplicate by`, insert.table.span);

  // The row is the table's columns, and then whatever else of the tuple an update may read.
  let tuple: Binding[] = [];
  const arrange: Arrange = (selected, { bindings }) => {
    const places = placesFor(table, insert, selected);
    const row = fields.map((field, index) => {
      const given = selected[places.indexOf(index)];
      return { name: field.name, value: given ? fitted(given, field) : literal(null, field.type) };
    });
    if (typeof onDuplicate !== 'object') return row;
    const aliases = selected.flatMap(({ name, value }, index): Binding[] => {
      const place = places[index] as number;
      const isNew = name !== undefined && !bindings.some((each) => each.name === name && each.value === value);
      return isNew ? [{ qualifier: undefined, name, value: column(place, (fields[place] as Field).type) }] : [];
    });
    const own = bindings.map((each, index) => ({
      ...each,
      value: column(row.length + index, each.value.type),
      hidden: aliases.some(({ name }) => name === each.name),
    }));
    tuple = [...own, ...aliases];
    return [...row, ...bindings.map(({ name, value }) => ({ name, value }))];
  };
  addQuery(app, asSelect(insert.query), arrange, (): Action => {
    if (!onDuplicate) return { kind: 'insert', target };
    const stored = storedBindings(table);
    const replacing = fields.map(({ type }, index) => ({ column: index, value: column(index, type) }));
    const sameKey = replacing
      .filter((each) => primaryKey.includes(each.column))
      .map((each): Expr => comparison('==', (stored[each.column] as Binding).value, each.value));
    const set = onDuplicate === 'replace' ? replacing : planAssignments(app, table, onDuplicate, tuple);
    return { kind: 'upsert', target, on: allOf(sameKey), findsNull: true, set };
  });
}

export function planChange(app: AppBuilder, { table: name, using, set, where }: syntax.Change): void {
  const table = app.lookUp('table', name).plan;
  if (using.window) unsupported('A window in USING', using.window.span, 'Aggregate in a subquery.');
  let tuple: readonly Binding[] = [];
  const arrange: Arrange = (_, { bindings }) => {
    tuple = bindings;
    return bindings.map(({ name, value }) => ({ name, value }));
  };
  addQuery(app, selectAll(using), arrange, (): Action => {
    const on = bindCondition(scopeOf(app.env, 'WHERE', [...tuple, ...storedBindings(table)]), where);
    if (!set) return { kind: 'delete', target: table.name, on };
    return { kind: 'update', target: table.name, on, set: planAssignments(app, table, set, tuple) };
  });
}
