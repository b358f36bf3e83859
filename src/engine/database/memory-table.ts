import { fieldsOfObjects, settled } from '../../connectors/values/infer.js';
import type { SqlTable } from '../../languages/sql/index.js';
import { encodingOf } from '../../runtime/batch/coded-column.js';
import { describeValue, isNumeric, messageOf, type TableField, ValueError } from '../../sdk/index.js';
import { columnChecker } from './schema.js';

/** Checks the rows, and keeps them column by column. */
export function memoryTable(name: string, rows: readonly object[], given: readonly TableField[] | undefined): SqlTable {
  const odd = rows.findIndex((row) => typeof row !== 'object' || row === null || Array.isArray(row));
  if (odd >= 0) throw new ValueError(`Row ${odd + 1} of ${name} must be an object, not ${describeValue(rows[odd])}`);
  const found = given ? [] : fieldsOfObjects(rows);
  const fields = given ?? found.map(settled);
  if (fields.length === 0 && rows.length > 0) throw new ValueError(`The rows of ${name} have no columns`);
  const columns = fields.map((field) => columnOf(name, rows as readonly Record<string, unknown>[], field));
  // Now, so that the first group-by or join on a text is as quick as the next.
  for (const column of columns.filter((_, at) => fields[at]?.type === 'string')) encodingOf(column);
  const { length } = rows;
  return {
    name,
    fields,
    untyped: found.filter(({ type }) => type === 'any').map((field) => field.name),
    estimatedRows: length,
    splits: (request) => [{ read: () => [{ length, columns: request.columns.map((index) => columns[index] ?? []) }] }],
  };
}

function columnOf(table: string, rows: readonly Record<string, unknown>[], field: TableField): unknown[] {
  const { name, type } = field;
  const check = columnChecker(field);
  const isInherited = name in Object.prototype;
  const valueAt = (row: Record<string, unknown>, index: number): unknown => {
    try {
      return check(isInherited && !Object.hasOwn(row, name) ? null : row[name]);
    } catch (error) {
      throw new ValueError(`Row ${index + 1} of ${table}: ${name}: ${messageOf(error)}`);
    }
  };
  if (!isNumeric(type)) return rows.map(valueAt);
  // V8 would box every number in an array that is made where arrays of strings have been.
  const numbers = [0].slice(1) as unknown[];
  for (const row of rows) numbers.push(valueAt(row, numbers.length));
  return numbers;
}
