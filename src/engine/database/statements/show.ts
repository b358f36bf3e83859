import { describeEntry } from '../../../catalog/describe.js';
import { displayPath } from '../../../catalog/paths.js';
import { didYouMean } from '../../../catalog/suggest.js';
import type { Name } from '../../../languages/shared/token.js';
import { isPartOfLanguage, matchName, planQuery, type Query, type TableName } from '../../../languages/sql/index.js';
import { likeMatcher } from '../../../library/sql/like.js';
import { refuse } from '../../../plan/problems.js';
import { batchOf } from '../../../plan/relational/table-source.js';
import { DefinitionError, type Type } from '../../../sdk/index.js';
import { folderOf } from '../files/partitions.js';
import { CALLABLE } from '../functions.js';
import { spellType } from '../schema.js';
import type { Result, Task } from '../task.js';
import { named, type StoredColumn } from '../warehouse/state.js';
import { unknownTable } from './insert.js';

const FUNCTION_COLUMNS = { name: 'string', kind: 'string', signature: 'string', description: 'string' } as const;

export function listing(types: Readonly<Record<string, Type>>, rows: readonly (readonly unknown[])[]): Result {
  const columns = Object.entries(types).map(([name, type]) => ({ name, type }));
  return { columns, batches: rows.length > 0 ? [batchOf(rows, columns.length)] : [] };
}

/** LIKE's `%` and `_`, and Hive's `*` and `|`, in any letter case. */
function matcher(pattern = '*'): (name: string) => boolean {
  const choices = pattern
    .toLowerCase()
    .replaceAll('*', '%')
    .split('|')
    .map((each) => likeMatcher(each));
  return (name) => choices.some((matches) => matches(name.toLowerCase()));
}

const byName = (a: string, b: string): number => (a.toLowerCase() < b.toLowerCase() ? -1 : 1);

export function showTables(pattern: string | undefined, { scope, transaction, tables }: Task): Result {
  const registered = scope.registered.map((table): [string, ...unknown[]] =>
    'table' in table
      ? [table.name, 'memory', null, table.table.estimatedRows, null, null]
      : [table.name, 'files', table.files.format ?? null, null, displayPath(table.files.location), null],
  );
  const stored = transaction.state.tables.map((table): [string, ...unknown[]] => {
    const { name, format, files, comment = null } = table;
    const location = tables.locationOf(table);
    return location === undefined
      ? [name, 'managed', format.name, files.reduce((sum, { rows }) => sum + rows, 0), null, comment]
      : [name, 'external', format.name, null, displayPath(location), comment];
  });
  const matches = matcher(pattern);
  const rows = [...registered, ...stored].filter(([name]) => matches(name)).sort((a, b) => byName(a[0], b[0]));
  return listing(
    { name: 'string', kind: 'string', format: 'string', rows: 'long', location: 'string', comment: 'string' },
    rows,
  );
}

export function showResources(pattern: string | undefined, { transaction }: Task): Result {
  const matches = matcher(pattern);
  const resources = transaction.state.resources
    .filter(({ name }) => matches(name))
    .sort((a, b) => byName(a.name, b.name));
  return listing(
    { name: 'string', kind: 'string', comment: 'string' },
    resources.map(({ name, kind, comment }) => [name, kind, comment ?? null]),
  );
}

export async function showPartitions(name: TableName, task: Task): Promise<Result> {
  const table = named(task.transaction.state.tables, name.text) ?? unknownTable(name, task);
  if (table.partitionedBy.length === 0) refuse('not-partitioned', `${table.name} has no partition columns`, name.span);
  const { files } = await task.tables.filesOf(table);
  const folders = new Set(files.map(({ partition }) => folderOf(table.partitionedBy, partition)));
  return listing(
    { partition: 'string' },
    [...folders].sort().map((folder) => [folder]),
  );
}

export async function describe(subject: TableName | Query, task: Task): Promise<Result> {
  const stored =
    'text' in subject && !subject.isPath && !named(task.scope.registered, subject.text)
      ? named(task.transaction.state.tables, subject.text)
      : undefined;
  const partitions = stored?.partitionedBy ?? [];
  const fields = stored ? [...stored.columns, ...partitions] : await fieldsOf(subject, task);
  return listing(
    { name: 'string', type: 'string', partition: 'bool', comment: 'string' },
    fields.map((field) => [field.name, spellType(field), partitions.includes(field), field.comment ?? null]),
  );
}

async function fieldsOf(subject: TableName | Query, task: Task): Promise<readonly StoredColumn[]> {
  if (!('text' in subject)) return planQuery(task.request.source, subject, await task.planOptions(subject)).columns;
  const table = await task.tables.find(subject);
  if (!table && subject.isPath) refuse('unknown-table', `There is no file "${subject.text}"`, subject.span);
  return (table ?? unknownTable(subject, task)).fields;
}

/** With no pattern it leaves out the built-in functions, among which the user's own would be lost. */
export function showFunctions(pattern: string | undefined, task: Task): Result {
  const created = [...task.scope.temporaryFunctions, ...task.transaction.state.functions];
  const isOwn = (name: string) => named(created, name) !== undefined || task.session.given.definesItself(name);
  const names = task.functions.catalog.names(CALLABLE).filter(pattern === undefined ? isOwn : matcher(pattern));
  return listing(
    FUNCTION_COLUMNS,
    names.sort(byName).flatMap((name) => overloadsOf(name, task)),
  );
}

export function describeFunction({ text, span }: Name, task: Task): Result {
  const known = task.functions.catalog.names(CALLABLE);
  const [name] = matchName(text, known, String);
  if (name === undefined && isPartOfLanguage(text.toLowerCase())) {
    return listing(FUNCTION_COLUMNS, [[text.toLowerCase(), null, null, 'A part of the language. See docs/sql.md.']]);
  }
  if (name === undefined) refuse('unknown-function', `There is no function "${text}"`, span, didYouMean(text, known));
  return listing(FUNCTION_COLUMNS, overloadsOf(name, task));
}

function overloadsOf(name: string, { functions }: Task): unknown[][] {
  try {
    const overloads = functions.catalog.find(CALLABLE, name).map(describeEntry);
    return overloads.map(({ kind, signature, description }) => [name, kind, signature, description]);
  } catch (error) {
    if (error instanceof DefinitionError) return [[name, null, null, error.message]];
    throw error;
  }
}
