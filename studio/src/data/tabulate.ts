import type { Field } from '../api/types';
import type { Row } from './DataTable';
import { isRecord } from './values';

export interface Table {
  readonly columns: readonly Field[];
  readonly rows: readonly Row[];
}

/** A pipeline's records declare no fields, so their columns come from the records themselves. */
function fieldsOf(records: readonly Readonly<Record<string, unknown>>[]): Field[] {
  const types = new Map<string, string>();
  for (const [name, value] of records.flatMap((record) => Object.entries(record))) {
    if (!types.get(name)) types.set(name, typeof value === 'number' || typeof value === 'bigint' ? 'number' : '');
  }
  return [...types].map(([name, type]) => ({ name, type }));
}

export function tabulate(values: readonly unknown[], declared: readonly Field[]): Table {
  const records = values.map((value) => (isRecord(value) ? value : { value }));
  const columns = declared.length > 0 ? declared : fieldsOf(records);
  const rows = records.map((record) =>
    columns.map(({ name }) => (Object.hasOwn(record, name) ? record[name] : undefined)),
  );
  return { columns, rows };
}
