import { Decimal } from './decimal.js';
import { structureOf, type Type } from './types.js';

/** The text of a value, spelt as Java would for numbers and collections: `3.0`, `1.0E7`, `[a, b]`, `{k=v}`. */
export function toText(value: unknown, type: Type = 'any'): string {
  if (typeof value === 'number') {
    if (type === 'float') return fractionalText(shortestFloat(value));
    return type === 'double' || !Number.isSafeInteger(value) ? fractionalText(value) : String(value);
  }
  if (typeof value !== 'object' || value === null) return String(value ?? null);
  if (value instanceof Date) return type === 'date' ? value.toISOString().replace(/T.*/, '') : value.toISOString();
  if (Decimal.isDecimal(value)) return value.toString();
  if (value instanceof Uint8Array) return new TextDecoder().decode(value);
  if (value instanceof Error) return value.message;
  return collectionText(value, type);
}

function collectionText(collection: object, type: Type): string {
  const structure = structureOf(type);
  if (Array.isArray(collection) || collection instanceof Set) {
    const element = structure.kind === 'array' ? structure.element : 'any';
    return `[${Array.from(collection, (member) => toText(member, element)).join(', ')}]`;
  }
  const entries = collection instanceof Map ? [...collection] : Object.entries(collection);
  const texts = entries.map(([key, member]) => {
    if (structure.kind === 'map') return `${toText(key, structure.key)}=${toText(member, structure.value)}`;
    const field = structure.kind === 'struct' ? structure.fields.find(({ name }) => name === key) : undefined;
    return `${toText(key)}=${toText(member, field?.type)}`;
  });
  return `{${texts.join(', ')}}`;
}

/** The double with the fewest digits that rounds to this float: 0.1 for 0.10000000149011612. */
export function shortestFloat(value: number): number {
  const size = Math.abs(value);
  // In this range each product is exact, so arithmetic finds the digits that the slower printing would.
  for (let scale = 1; size >= 1e-3 && size < 1e7 && scale <= 1e12; scale *= 10) {
    const candidate = Math.round(size * scale) / scale;
    if (Math.fround(candidate) === size) return Math.sign(value) * candidate;
  }
  for (let digits = 1; digits <= 9; digits++) {
    const candidate = Number(value.toPrecision(digits));
    if (Object.is(Math.fround(candidate), value)) return candidate;
  }
  return value;
}

function fractionalText(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  const size = Math.abs(value);
  if (size >= 1e-3 && size < 1e7) return withPoint(String(value));
  const [digits = '', exponent] = value.toExponential().split('e');
  return `${withPoint(digits)}E${Number(exponent)}`;
}

function withPoint(digits: string): string {
  return digits.includes('.') ? digits : `${digits}.0`;
}
