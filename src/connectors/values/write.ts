import {
  type Decimal,
  isWholeRecord,
  type NamedRow,
  plainText,
  structureOf,
  type TableField,
  type Type,
  toJson,
  toText,
} from '../../sdk/index.js';

/** Spells a value that is not null. */
export type Speller = (value: unknown) => string;

const MINUTE = 60_000;

/** Values as a cell holds them. Collections are JSON. */
export function textSpeller(type: Type, scale?: number): Speller {
  if (type === 'decimal' && scale !== undefined) return (value) => (value as Decimal).toFixed(scale);
  switch (structureOf(type).kind) {
    case 'float':
      // 0.1, where the double that holds it is 0.10000000149011612.
      return (value) => String(Number(toText(value, type)));
    case 'date':
      return (value) => toText(value, type);
    case 'array':
    case 'map':
    case 'struct':
    case 'object':
    case 'any':
    case 'bytes':
      return plainText;
    case 'timestamp':
      return timestampSpeller();
    default:
      return (value) => `${value}`;
  }
}

/** As `toISOString`, which is slow, and so is asked only when the minute changes. */
function timestampSpeller(): Speller {
  let minute = Number.NaN;
  let prefix = '';
  return (value) => {
    const time = (value as Date).getTime();
    if (!(time >= minute && time < minute + MINUTE)) {
      minute = Math.floor(time / MINUTE) * MINUTE;
      prefix = (value as Date).toISOString().slice(0, -'00.000Z'.length);
    }
    const digits = String(100_000 + time - minute);
    return `${prefix}${digits.slice(1, 3)}.${digits.slice(3)}Z`;
  };
}

export function jsonSpeller(type: Type, scale: number | undefined): Speller {
  const text = textSpeller(type, scale);
  if (type === 'decimal') return text;
  if (type === 'date' || type === 'timestamp') return (value) => `"${text(value)}"`;
  if (type === 'float') return (value) => (Number.isFinite(value) ? text(value) : toJson(value));
  return toJson;
}

/** Spells rows as JSON objects on one line, with every field in order. */
export function rowToJson(fields: readonly TableField[]): (row: NamedRow) => string {
  if (isWholeRecord(fields)) return (row) => row[''] as string;
  const members = fields.map(({ name, type, scale }, index) => ({
    name,
    key: `${index > 0 ? ',' : ''}${toJson(name)}:`,
    spell: jsonSpeller(type, scale),
  }));
  return (row) => {
    let json = '{';
    for (const { name, key, spell } of members) {
      const value = row[name];
      json += key + (value === null || value === undefined ? 'null' : spell(value));
    }
    return `${json}}`;
  };
}
