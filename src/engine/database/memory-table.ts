import type { SqlField, SqlTable } from '../../languages/sql/index.js';
import {
  checkerFor,
  Decimal,
  describeValue,
  isPlainObject,
  messageOf,
  type Type,
  ValueError,
} from '../../sdk/index.js';

export function memoryTable(name: string, rows: readonly object[], given: readonly SqlField[] | undefined): SqlTable {
  const odd = rows.findIndex((row) => typeof row !== 'object' || row === null);
  if (odd >= 0) throw new ValueError(`Row ${odd + 1} of ${name} must be an object, not ${describeValue(rows[odd])}`);
  const records = rows as readonly Record<string, unknown>[];
  const fields = given ?? fieldsIn(records);
  const columns = fields.map((field) => {
    const check = checkerFor(field.type);
    const values: unknown[] = [];
    try {
      for (const row of records) values.push(check(row[field.name]));
    } catch (error) {
      throw new ValueError(`Row ${values.length + 1} of ${name}: ${field.name}: ${messageOf(error)}`);
    }
    return values;
  });
  const { length } = rows;
  return {
    name,
    fields,
    estimatedRows: length,
    splits: (request) => [{ read: () => [{ length, columns: request.columns.map((index) => columns[index] ?? []) }] }],
  };
}

function fieldsIn(rows: readonly Record<string, unknown>[]): SqlField[] {
  const names = new Set<string>();
  for (const row of rows) for (const name in row) names.add(name);
  return [...names].map((name) => ({ name, type: typeOf(rows.map((row) => row[name])) }));
}

function typeOf(all: readonly unknown[]): Type {
  const values = all.filter((value) => value !== null && value !== undefined);
  if (values.every((value) => typeof value === 'string')) return 'string';
  if (values.every((value) => typeof value === 'boolean')) return 'bool';
  if (values.every((value) => typeof value === 'bigint' || Number.isSafeInteger(value))) return 'long';
  if (values.every((value) => typeof value === 'number')) return 'double';
  if (values.every((value) => value instanceof Date)) return 'timestamp';
  if (values.every((value) => value instanceof Uint8Array)) return 'bytes';
  if (values.every(Decimal.isDecimal)) return 'decimal';
  if (values.every(Array.isArray)) return `array<${typeOf(values.flat())}>`;
  if (values.every((value) => value instanceof Map))
    return `map<${typeOf(values.flatMap((map) => [...map.keys()]))},${typeOf(values.flatMap((map) => [...map.values()]))}>`;
  if (values.every(isPlainObject)) return `struct<${fieldsIn(values).map(({ name, type }) => `${name}:${type}`)}>`;
  return 'object';
}
