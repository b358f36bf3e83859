import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { isInside, relativePath } from '../../../catalog/paths.js';
import { guessOrList } from '../../../catalog/suggest.js';
import type { Name } from '../../../languages/shared/token.js';
import { type ColumnDefinition, type CreateTable, planInsert, planQuery } from '../../../languages/sql/index.js';
import { refuse } from '../../../plan/problems.js';
import { explainRelation } from '../../../plan/relational/explain.js';
import type { Relation } from '../../../plan/relational/relation.js';
import { ArgumentError, DefinitionError, findOption, structureOf } from '../../../sdk/index.js';
import { CONFLICT, tidyLocation } from '../files/external-write.js';
import { checkProperties, type Format, type FormatSpec, withProperties } from '../files/format.js';
import { listFiles, OUTSIDE } from '../files/listing.js';
import { dataFilesOf } from '../files/survey.js';
import { TableError } from '../table-error.js';
import { done, type Result, type Task } from '../task.js';
import { named, type StoredColumn, type StoredTable, without } from '../warehouse/state.js';
import { resourceNames } from './functions.js';
import { byPartition, rowCount, unknownTable, writeRows } from './insert.js';

type Shape = Pick<StoredTable, 'columns' | 'partitionedBy'>;

const UNPARTITIONABLE = ['array', 'map', 'struct', 'object', 'any', 'bytes'];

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
  const empty = await define(statement, shape, task);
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

/** The table with no rows. What the statement leaves out of an external one is worked out from its files, once. */
async function define(statement: CreateTable, shape: Shape, task: Task): Promise<StoredTable> {
  const { name, comment, external, storedAs, storedBy, query } = statement;
  const format = storedBy ?? storedAs;
  const spec = { using: resourceNames(statement.using, task), properties: Object.fromEntries(statement.properties) };
  const table = { name: name.text, id: randomUUID(), comment, files: [] };
  const hasColumns = shape.columns.length > 0;
  for (const [at, { type }] of shape.partitionedBy.entries()) {
    const { span } = statement.partitionedBy[at]?.name ?? name;
    if (type === 'any') refuse('partition-type', 'A partition column needs a type', span);
    if (UNPARTITIONABLE.includes(structureOf(type).kind))
      refuse('partition-type', `A partition column cannot be of the type ${type}`, span);
  }
  if (external && !statement.location) refuse('missing-location', "An external table needs LOCATION 'path'", name.span);
  if (!hasColumns && (query || !statement.location)) {
    refuse(
      'missing-columns',
      'A table needs a column that is no partition column',
      name.span,
      'List the columns, or add AS SELECT.',
    );
  }

  try {
    if (!statement.location) {
      const stored = task.functions.format({ ...spec, name: format?.text ?? 'parquet' });
      checkProperties(stored);
      return { ...table, ...shape, format: asWritten(stored) };
    }
    const location = locate(statement.location);
    if (!task.session.permits(location))
      refuse('outside', `Cannot use ${statement.location.text}: ${OUTSIDE}`, statement.location.span);
    if (query && !task.scope.isRehearsal) tidyLocation(location);
    const listing = await listFiles(location, task.session.permits);
    const old = named(task.transaction.state.tables, name.text);
    const hasFiles = dataFilesOf(listing).length > 0;
    if (!hasFiles && !hasColumns)
      refuse('unknown-table', 'There are no files to tell the columns by', statement.location.span);
    if (hasFiles && query && (!old || task.tables.locationOf(old) !== location)) {
      const hint = 'Create the table without AS SELECT, and then INSERT INTO or OVERWRITE it.';
      refuse('location-in-use', 'There are files at this location already', statement.location.span, hint);
    }
    const partitionedBy = hasColumns || shape.partitionedBy.length > 0 ? shape.partitionedBy : undefined;
    const declared = {
      ...spec,
      location,
      format: format?.text,
      columns: hasColumns ? shape.columns : undefined,
      partitionedBy,
    };
    const set = await task.tables.surveyed(listing, declared);
    checkProperties(set.format);
    return {
      ...table,
      columns: set.columns,
      partitionedBy: set.partitionedBy,
      format: query ? asWritten(set.format) : set.format.spec,
      location: portable(location, task),
    };
  } catch (error) {
    if (error instanceof DefinitionError) refuse('unknown-format', error.message, (format ?? name).span);
    if (error instanceof ArgumentError) refuse('property', `The property ${error.message}`, (format ?? name).span);
    throw error;
  }
}

/** Files that only Millrace has written leave no doubt about their decimal mark. */
function asWritten(format: Format): FormatSpec {
  const hasMark = format.isBuiltIn && findOption(format.outputer?.options ?? [], 'decimal');
  return (hasMark ? withProperties(format, { decimal: '.' }) : format).spec;
}

function locate({ text, span }: Name): string {
  if (text.startsWith('file:///')) return path.resolve(fileURLToPath(text));
  if (/^\w+:\/\/|^$/.test(text)) refuse('unsupported', 'A location must be a path on this machine', span);
  return path.resolve(text);
}

/** Files that lie in the project with the warehouse are found again when the project has been moved. */
function portable(location: string, { session }: Task): string {
  const { folder } = session.warehouse;
  const isNearby = isInside(process.cwd(), folder) && isInside(process.cwd(), location);
  return isNearby || session.options.confineTo !== undefined ? relativePath(folder, location) : location;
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
