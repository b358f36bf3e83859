import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { isInside, relativePath } from '../../../catalog/paths.js';
import type { Name } from '../../../languages/shared/token.js';
import type { CreateTable } from '../../../languages/sql/index.js';
import { refuse } from '../../../plan/problems.js';
import { ArgumentError, DefinitionError, findOption, structureOf } from '../../../sdk/index.js';
import { tidyLocation } from '../files/external-write.js';
import { checkProperties, type Format, type FormatSpec, withProperties } from '../files/format.js';
import { listFiles, OUTSIDE } from '../files/listing.js';
import { dataFilesOf } from '../files/survey.js';
import type { Task } from '../task.js';
import { named, type StoredTable } from '../warehouse/state.js';
import { resourceNames } from './resources.js';

export type Shape = Pick<StoredTable, 'columns' | 'partitionedBy'>;

const UNPARTITIONABLE = ['array', 'map', 'struct', 'object', 'any', 'bytes'];

/** The table with no rows. What the statement leaves out of an external one is worked out from its files, once. */
export async function defineTable(statement: CreateTable, shape: Shape, task: Task): Promise<StoredTable> {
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

/** Files that only Millrace has written leave no doubt about their decimal mark, and have no row of totals. */
function asWritten(format: Format): FormatSpec {
  const hasMark = format.isBuiltIn && findOption(format.outputer?.options ?? [], 'decimal');
  return (hasMark ? withProperties(format, { decimal: '.', totals: 'keep' }) : format).spec;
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
