import { listed, withArticle } from '../../../catalog/suggest.js';
import type { TablePlan } from '../../../plan/app.js';
import { coerce, isUntypedNull } from '../../../plan/coercion.js';
import type { Span } from '../../../plan/diagnostic.js';
import { column, type Expr } from '../../../plan/expression.js';
import { mapAll, refuse } from '../../../plan/problems.js';
import type { Action, Assignment } from '../../../plan/query.js';
import { counted } from '../../../sdk/counted.js';
import type { Field, IndexedField, Type } from '../../../sdk/index.js';
import { isDynamic } from '../../../sdk/index.js';
import type * as syntax from '../syntax/tree.js';
import {
  type Declared,
  declare,
  type Environment,
  findDeclared,
  lookUp,
  lookUpTable,
  planName,
  titleOf,
} from './environment.js';
import { planCondition, planExpression } from './expressions.js';
import { columnRelation, fieldNamed, type Scope, storedRelation } from './scope.js';
import type { PlannedSelection } from './selection.js';

type Columns = PlannedSelection['columns'];
type TableAction = Exclude<syntax.Action, { kind: 'insert' }>;

export function planAction(env: Environment, action: syntax.Action, columns: Columns): Action {
  return action.kind === 'insert' ? planInsert(env, action.target, columns) : planTableAction(env, action, columns);
}

function fieldsOf(columns: Columns): Field[] {
  return columns.map(({ name, value }) => ({ name, type: value.type }));
}

/** Inserting into an unknown stream defines it. */
function planInsert(env: Environment, name: syntax.Name, columns: Columns): Action {
  const target = name.text.startsWith('!') ? lookUp(env, name) : findDeclared(env, name);
  if (target?.kind === 'aggregation') {
    refuse(
      'invalid-target',
      `Nothing can be inserted into aggregation ${name.text}`,
      name.span,
      'Insert into the stream that it reads.',
    );
  }
  if (columns.length === 0) refuse('schema-mismatch', 'The query selects nothing to insert', name.span);
  const plan = { name: planName(env, name), fields: fieldsOf(columns), declared: false, faultStream: undefined };
  if (target) requireSameColumns(target, columns, name.span);
  else declare(env, { kind: 'stream', plan });
  return { kind: 'insert', target: plan.name };
}

function requireSameColumns(target: Declared, columns: Columns, span: Span): void {
  const { fields } = target.plan;
  const title = titleOf(target);
  const schema = `Its attributes are, in this order: ${listed(fields.map(({ name, type }) => `${name} ${type}`))}.`;
  if (columns.length !== fields.length) {
    const attributes = counted(fields.length, 'attribute');
    refuse('schema-mismatch', `${title} has ${attributes}, but the query selects ${columns.length}`, span, schema);
  }
  for (const [index, { name, value, span }] of columns.entries()) {
    const field = fields[index];
    if (name !== field?.name) {
      refuse('schema-mismatch', `${title} has "${field?.name}" where the query selects "${name}"`, span, schema);
    }
    if (value.type !== field.type && !isUntypedNull(value) && !(isDynamic(value.type) && isDynamic(field.type))) {
      const [wanted, given] = [field.type, value.type].map(withArticle);
      const message = `${title} has ${wanted} for "${name}", but the query selects ${given}`;
      refuse('schema-mismatch', message, span, conversionHint(value.type, field.type));
    }
  }
}

function conversionHint(from: Type, to: Type): string {
  return `Change the definition, or write ${isDynamic(from) || isDynamic(to) ? 'cast' : 'convert'}(…, '${to}').`;
}

function planTableAction(env: Environment, action: TableAction, columns: Columns): Action {
  const use = action.kind === 'upsert' ? '"update or insert"' : `"${action.kind}"`;
  const table = lookUpTable(env, action.target, use);
  const target = table.name;
  const stored = storedRelation({ title: `Table ${target}`, qualifiers: [target], fields: table.fields });
  const selected = columnRelation({ title: "The query's output", qualifiers: [], fields: fieldsOf(columns) });
  // With nothing selected, as on demand, a bare name can only mean one of the table's columns.
  const names = columns.length > 0 ? { row: [selected], others: [stored] } : { row: [stored] };
  const scope: Scope = { env, ...names, aggregator: '"on" or "set"' };

  const on = planCondition(scope, action.on, '"on"');
  if (action.kind === 'delete') return { kind: 'delete', target, on };
  if (action.kind === 'upsert') requireSameColumns({ kind: 'table', plan: table }, columns, action.target.span);
  if (!action.set && columns.length === 0) {
    refuse(
      'missing-set',
      'This update changes nothing',
      action.span,
      `Add "set ${target}.column = value" before "on".`,
    );
  }
  const set = action.set ? planAssignments(scope, action.set, table) : copyByName(columns, table);
  return { kind: action.kind, target, on, set };
}

function columnOf({ name, fields }: TablePlan, written: syntax.Name): IndexedField {
  return fieldNamed({ title: `Table ${name}`, fields }, written);
}

function copyByName(columns: Columns, table: TablePlan): Assignment[] {
  return mapAll(columns, ({ name, value, span }, index) =>
    assign(columnOf(table, { text: name, span }), isUntypedNull(value) ? value : column(index, value.type), span),
  );
}

function planAssignments(scope: Scope, assignments: readonly syntax.Assignment[], table: TablePlan): Assignment[] {
  const assigned = new Set<number>();
  return mapAll(assignments, ({ column: { qualifier, name }, value }) => {
    if (qualifier && qualifier.text !== table.name) {
      refuse('unknown-qualifier', `Only columns of ${table.name} can be set here`, qualifier.span);
    }
    const field = columnOf(table, name);
    if (assigned.has(field.index)) refuse('duplicate-column', `"${name.text}" is set twice`, name.span);
    assigned.add(field.index);
    return assign(field, planExpression(scope, value), value.span);
  });
}

function assign({ name, type, index }: IndexedField, given: Expr, span: Span): Assignment {
  const value = coerce(given, type);
  if (value) return { column: index, value };
  const message = `Column "${name}" is ${withArticle(type)}, and cannot be set to ${withArticle(given.type)}`;
  refuse('type-mismatch', message, span, conversionHint(given.type, type));
}
