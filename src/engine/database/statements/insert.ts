import path from 'node:path';
import { isInside } from '../../../catalog/paths.js';
import { guessOrList } from '../../../catalog/suggest.js';
import { type Insert, planInsert, type TableName } from '../../../languages/sql/index.js';
import { refuse } from '../../../plan/problems.js';
import { explainRelation } from '../../../plan/relational/explain.js';
import { columnsOf, type Relation, read } from '../../../plan/relational/relation.js';
import { CONFLICT, tidyLocation, type Write, writeExternal } from '../files/external-write.js';
import { type Partition, partitionKey, spellPartition } from '../files/partitions.js';
import { outputerOf, type Written, writeFiles } from '../files/write.js';
import { TableError } from '../table-error.js';
import { done, type Result, type Task } from '../task.js';
import { named, type StoredFile, type StoredTable } from '../warehouse/state.js';

export function unknownTable({ text, span }: Omit<TableName, 'isPath'>, task: Task): never {
  refuse(
    'unknown-table',
    `There is no table "${text}"`,
    span,
    guessOrList(text, task.tables.names(), 'The tables are'),
  );
}

export function rowCount(written: readonly { readonly rows: number }[]): string {
  const rows = written.reduce((sum, file) => sum + file.rows, 0);
  return `${rows} ${rows === 1 ? 'row' : 'rows'}`;
}

export async function prepareInsert(statement: Insert, task: Task) {
  const { text, span, isPath } = statement.table;
  if (isPath || named(task.scope.registered, text)) {
    const hint = "To write a file, declare it with CREATE EXTERNAL TABLE … LOCATION 'path'.";
    refuse('read-only', `"${text}" is not a table of the warehouse, so it can only be read`, span, hint);
  }
  const table = named(task.transaction.state.tables, text) ?? unknownTable(statement.table, task);
  const location = task.tables.locationOf(table);
  if (location !== undefined && !task.scope.isRehearsal && task.session.permits(location)) tidyLocation(location);
  const planned = planInsert(task.request.source, statement, table, await task.planOptions(statement.query));
  const dynamic = table.partitionedBy.length - planned.partition.size;
  const relation = dynamic > 0 ? byPartition(planned.relation, table) : planned.relation;
  return { table, relation, fixed: planned.partition, plan: () => explainRelation(relation) };
}

export async function insert(statement: Insert, task: Task): Promise<Result> {
  const { table, relation, fixed, plan } = await prepareInsert(statement, task);
  const replaces = statement.overwrite ? replacedBy(table, fixed) : undefined;
  const { files, written } = await writeRows(table, { batches: task.execute(relation), replaces }, task);
  if (table.location === undefined && !task.scope.isRehearsal) {
    const isReplaced = replaces?.(written) ?? (() => false);
    const doomed = ({ files }: StoredTable) =>
      files
        .filter((file) => isReplaced(file.partition))
        .map(({ file }) => file)
        .join();
    task.transaction.commit((state) => {
      const current = named(state.tables, table.name);
      // To overwrite rows that came after this statement began would lose them unseen.
      if (current?.id !== table.id || doomed(current) !== doomed(table))
        throw new TableError(`Cannot write ${table.name}: ${CONFLICT}`);
      const changed = { ...current, files: [...current.files.filter((file) => !isReplaced(file.partition)), ...files] };
      return { ...state, tables: state.tables.map((each) => (each === current ? changed : each)) };
    });
  }
  return { ...done(`Wrote ${rowCount(written)} to ${table.name}`), plan };
}

/** Puts each partition's rows together, so that one file is open at a time however many there are. */
export function byPartition(relation: Relation, { columns }: StoredTable): Relation {
  const keys = columnsOf(relation)
    .slice(columns.length)
    .map((column) => ({ value: read(column), descending: false, nullsFirst: false }));
  return keys.length > 0 ? { kind: 'sort', input: relation, keys } : relation;
}

/** As in Hive: the partition that is named in full, or else those that get rows. */
function replacedBy({ partitionedBy }: StoredTable, fixed: ReadonlyMap<string, unknown>): Write['replaces'] {
  const values = partitionedBy.map(({ name }) => fixed.get(name));
  return (written) => {
    const isNamed = fixed.size === partitionedBy.length;
    const partitions = isNamed ? [spellPartition(partitionedBy, values)] : written.map((file) => file.partition);
    const keys = new Set(partitions.map((partition) => partitionKey(partitionedBy, partition)));
    return (partition: Partition) => keys.has(partitionKey(partitionedBy, partition));
  };
}

/** An external table has its rows on return. For any other, it is for the caller to commit the `files`. */
export async function writeRows(table: StoredTable, write: Write, task: Task) {
  const { name } = table;
  const set = await task.tables.filesOf(table);
  const [extension = ''] = outputerOf(set.format).extensions;
  const location = task.tables.locationOf(table);
  let written: Written[] = [];
  if (task.scope.isRehearsal) await write.batches[Symbol.asyncIterator]().next();
  else if (location === undefined)
    written = await writeFiles(write.batches, {
      ...set,
      name,
      pathFor: () => task.transaction.newFile(name, extension),
    });
  else {
    const { dataFolder } = task.session.warehouse;
    if (isInside(location, dataFolder) || isInside(dataFolder, location))
      throw new TableError(`Cannot write ${name}: its location overlaps the warehouse's own files`);
    written = await writeExternal(name, location, set, write);
  }
  const own = location === undefined ? written : [];
  return { written, files: own.map(({ path: file, ...rest }): StoredFile => ({ file: path.basename(file), ...rest })) };
}
