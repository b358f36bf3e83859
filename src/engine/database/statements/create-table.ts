import { guessOrList } from '../../../catalog/suggest.js';
import type { Name } from '../../../languages/shared/token.js';
import { type ColumnDefinition, type CreateTable, planInsert, planQuery } from '../../../languages/sql/index.js';
import { refuse } from '../../../plan/problems.js';
import { explainRelation } from '../../../plan/relational/explain.js';
import type { Relation } from '../../../plan/relational/relation.js';
import { CONFLICT } from '../files/external-write.js';
import { TableError } from '../table-error.js';
import { done, type Result, type Task } from '../task.js';
import { named, type StoredColumn, without } from '../warehouse/state.js';
import { defineTable, type Shape } from './define-table.js';
import { byPartition, rowCount, unknownTable, writeRows } from './insert.js';

export async function createTable(statement: CreateTable, task: Task): Promise<Result> {
  const { name, orReplace, ifNotExists, query } = statement;
  const old = named(task.transaction.state.tables, name.text);
  const isRegistered = named(task.scope.registered, name.text) !== undefined;
  const alreadyThere = done(`The table ${name.text} is there already`);
  if ((old || isRegistered) && ifNotExists) return alreadyThere;
  if (isRegistered || (old && !orReplace)) {
    const hint = isRegistered ? undefined : 'Write CREATE OR REPLACE TABLE to replace it.';
    refuse('duplicate-table', `There is a table "${name.text}" already`, name.span, hint);
  }

  const { relation, ...shape } = query
    ? await shapeOfQuery(statement, query, task)
    : { ...shapeOf(statement), relation: undefined };
  const empty = await defineTable(statement, shape, task);
  const sorted = relation && byPartition(relation, empty);
  const replaces = orReplace && old?.location === empty.location && old ? () => () => true : undefined;
  const { files = [], written = [] } = sorted
    ? await writeRows(empty, { batches: task.execute(sorted), replaces }, task)
    : {};

  let result = done(`Created the table ${name.text}${sorted ? ` with ${rowCount(written)}` : ''}`);
  task.transaction.commit((state) => {
    const current = named(state.tables, name.text);
    if (current && ifNotExists) {
      result = alreadyThere;
      return state;
    }
    if (JSON.stringify(current) !== JSON.stringify(old))
      throw new TableError(`Cannot create ${name.text}: ${CONFLICT}`);
    return { ...state, tables: [...without(state.tables, name.text), { ...empty, files }] };
  });
  return { ...result, ...(sorted && { plan: () => explainRelation(sorted) }) };
}

function shapeOf({ columns, partitionedBy }: CreateTable): Shape {
  const stored = ({ name, ...rest }: ColumnDefinition): StoredColumn => ({ name: name.text, ...rest });
  const partitions = partitionedBy.map((definition) => {
    const listed = definition.type === 'any' ? named(columns.map(stored), definition.name.text) : undefined;
    return listed ?? stored(definition);
  });
  return { columns: columns.map(stored).filter(({ name }) => !named(partitions, name)), partitionedBy: partitions };
}

/** The relation gives the columns and then the partition columns. */
async function shapeOfQuery(statement: CreateTable, query: NonNullable<CreateTable['query']>, task: Task) {
  const { source } = task.request;
  const options = await task.planOptions(query);
  const declared = shapeOf(statement);
  const into = (shape: Shape, names: readonly string[]): Shape & { relation: Relation } => {
    const table = { ...statement.name, isPath: false };
    const columns = names.map((text) => ({ text, span: query.span }));
    const insert = {
      kind: 'insert',
      table,
      overwrite: false,
      partition: [],
      columns,
      query,
      span: query.span,
    } as const;
    return { ...shape, relation: planInsert(source, insert, shape, options).relation };
  };
  if (statement.columns.length > 0) {
    const names = [...statement.columns, ...statement.partitionedBy].map(({ name }) => name.text);
    return into(declared, [...new Set(names)]);
  }

  const plan = planQuery(source, query, options);
  const names = plan.columns.map(({ name }) => name);
  const partitionedBy = statement.partitionedBy.map(({ name, ...type }) => {
    const found = named(plan.columns, name.text);
    if (!found)
      refuse(
        'unknown-column',
        `The query has no column "${name.text}"`,
        name.span,
        guessOrList(name.text, names, 'It has'),
      );
    return type.type === 'any' ? found : { ...type, name: found.name };
  });
  const columns = plan.columns.filter(({ name }) => !named(partitionedBy, name));
  const shape = {
    columns: columns.map((field) => (field.type === 'any' ? { ...field, type: 'object' as const } : field)),
    partitionedBy,
  };
  return partitionedBy.length > 0 ? into(shape, names) : { ...shape, relation: plan.relation };
}

/** An external table's files stay where they are. */
export function dropTable(name: Name, ifExists: boolean, task: Task): Result {
  const { scope, transaction } = task;
  const stored = named(transaction.state.tables, name.text);
  if (named(scope.registered, name.text)) scope.registered = without(scope.registered, name.text);
  else if (stored)
    transaction.commit((state) => ({ ...state, tables: state.tables.filter(({ id }) => id !== stored.id) }));
  else return ifExists ? done(`There is no table ${name.text} to drop`) : unknownTable(name, task);
  return done(
    `Dropped the table ${name.text}${stored?.location === undefined ? '' : '. Its files are left as they are'}`,
  );
}
