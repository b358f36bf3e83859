import { Decimal, structureOf, type Type, toText } from '../../sdk/index.js';
import { elementType, entryTypes } from './family.js';

/** The text that CAST gives a value: `1.0`, `2026-01-31 09:30:00`, `[1, NULL]`. */
export function textOf(value: unknown, type: Type): string {
  if (value === null || value === undefined) return 'NULL';
  if (typeof value === 'number') {
    if (type !== 'float' && type !== 'double') return String(value);
    const text = String(type === 'float' ? Number(toText(value, type)) : value);
    return /^-?\d+$/.test(text) ? `${text}.0` : text;
  }
  if (value instanceof Date && type !== 'date')
    return value
      .toISOString()
      .replace('T', ' ')
      .replace(/\.?0{0,3}Z/, '');
  const isSingle = typeof value !== 'object' || value instanceof Date || value instanceof Uint8Array;
  return isSingle || Decimal.isDecimal(value) ? toText(value, type) : collectionText(value, type);
}

function collectionText(collection: object, type: Type): string {
  const structure = structureOf(type);
  if (Array.isArray(collection)) {
    return `[${collection.map((each) => textOf(each, elementType(type))).join(', ')}]`;
  }
  if (collection instanceof Map) {
    const types = entryTypes(type);
    return `{${Array.from(collection, ([key, value]) => `${textOf(key, types.key)}=${textOf(value, types.value)}`).join(', ')}}`;
  }
  const typeOf = (name: string) =>
    (structure.kind === 'struct' && structure.fields.find((field) => field.name === name)?.type) || 'any';
  return `{${Object.entries(collection)
    .map(([name, value]) => `'${name}': ${textOf(value, typeOf(name))}`)
    .join(', ')}}`;
}
