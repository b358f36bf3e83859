import {
  type Checker,
  checkerFor,
  Decimal,
  describeValue,
  isPlainObject,
  parseType,
  type TableField,
  ValueError,
} from '../../sdk/index.js';
import type { Schema } from './api.js';

export function fieldsOf(schema: Schema): TableField[] {
  if (Array.isArray(schema)) return schema.map((column) => ({ ...column, ...fieldOf(column.name, column.type) }));
  if (isPlainObject(schema)) return Object.entries(schema).map(([name, type]) => fieldOf(name, String(type)));
  throw new TypeError(`A schema is like { id: 'bigint', name: 'string' }, not ${describeValue(schema)}`);
}

export function fieldOf(name: string, spelling: string): TableField {
  const [, precision, scale = '0'] = /^\s*decimal\s*\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\)\s*$/i.exec(spelling) ?? [];
  const type = parseType(spelling);
  return precision ? { name, type, precision: Number(precision), scale: Number(scale) } : { name, type };
}

export function spellType({ type, precision = 38, scale }: TableField): string {
  return scale === undefined ? type : `${type}(${precision},${scale})`;
}

/** As `checkerFor`, and a decimal is rounded to its column's scale, as CAST would. */
export function columnChecker(field: TableField): Checker {
  const { precision = Number.POSITIVE_INFINITY, scale } = field;
  const check = checkerFor(field.type);
  if (scale === undefined) return check;
  return (value) => {
    const exact = (value instanceof Decimal ? value : check(value)) as Decimal | null;
    const rounded =
      exact && exact.decimalPlaces() > scale ? exact.toDecimalPlaces(scale, Decimal.ROUND_HALF_UP) : exact;
    if (!rounded || rounded.isZero() || rounded.e < precision - scale) return rounded;
    throw new ValueError(`${exact} does not fit ${spellType(field)}`);
  };
}
