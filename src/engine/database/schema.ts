import type { SqlField } from '../../languages/sql/index.js';
import { describeValue, isPlainObject, parseType } from '../../sdk/index.js';
import type { Schema } from './api.js';

export function fieldsOf(schema: Schema): SqlField[] {
  if (Array.isArray(schema)) return schema.map((column) => ({ ...column, ...fieldOf(column.name, column.type) }));
  if (isPlainObject(schema)) return Object.entries(schema).map(([name, type]) => fieldOf(name, String(type)));
  throw new TypeError(`A schema is like { id: 'bigint', name: 'string' }, not ${describeValue(schema)}`);
}

export function fieldOf(name: string, spelling: string): SqlField {
  const [, precision, scale = '0'] = /^\s*decimal\s*\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\)\s*$/i.exec(spelling) ?? [];
  const type = parseType(spelling);
  return precision ? { name, type, precision: Number(precision), scale: Number(scale) } : { name, type };
}
