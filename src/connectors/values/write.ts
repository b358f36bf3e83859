import { Decimal, type Field, type NamedRow, structureOf, type Type, toText } from '../../sdk/index.js';

/** Spells a value that is not null. */
export type Speller = (value: unknown) => string;

// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON must escape exactly these.
const NEEDS_JSON_ESCAPE = /["\\\u0000-\u001f\ud800-\udfff]/;

function base64(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString('base64');
}

function jsonString(text: string): string {
  return NEEDS_JSON_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`;
}

/** JSON for a value of no declared type. */
export function toJson(value: unknown): string {
  if (typeof value === 'string') return jsonString(value);
  if (typeof value === 'number') return Number.isFinite(value) ? `${value}` : `"${value}"`;
  if (typeof value === 'bigint' || typeof value === 'boolean' || Decimal.isDecimal(value)) return String(value);
  if (typeof value !== 'object' || value === null) return 'null';
  if (value instanceof Uint8Array) return `"${base64(value)}"`;
  if (value instanceof Error) return jsonString(value.message);
  if ('toJSON' in value && typeof value.toJSON === 'function') return toJson(value.toJSON());
  if (value instanceof Map) return jsonObject([...value]);
  if (Symbol.iterator in value) return `[${Array.from(value as Iterable<unknown>, toJson).join()}]`;
  return jsonObject(Object.entries(value));
}

function jsonObject(entries: readonly (readonly [unknown, unknown])[]): string {
  return `{${entries.map(([key, member]) => `${jsonString(plainText(key))}:${toJson(member)}`).join()}}`;
}

function plainText(value: unknown): string {
  if (typeof value === 'string') return value;
  const json = toJson(value);
  return json.startsWith('"') ? JSON.parse(json) : json;
}

/** Values as a cell holds them. Collections are JSON. */
export function textSpeller(type: Type): Speller {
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
    case 'timestamp':
      return plainText;
    default:
      return (value) => `${value}`;
  }
}

function jsonSpeller(type: Type): Speller {
  const text = textSpeller(type);
  if (type === 'date') return (value) => `"${text(value)}"`;
  if (type === 'float') return (value) => (Number.isFinite(value) ? text(value) : toJson(value));
  return toJson;
}

/** Spells rows as JSON objects on one line, with every field in order. */
export function rowToJson(fields: readonly Field[]): (row: NamedRow) => string {
  const members = fields.map(({ name, type }, index) => ({
    name,
    key: `${index > 0 ? ',' : ''}${jsonString(name)}:`,
    spell: jsonSpeller(type),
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
