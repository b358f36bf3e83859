import { createRequire } from 'node:module';
import { Decimal } from './decimal.js';
import { messageOf, ValueError } from './errors.js';
import { DEEPEST_VALUE } from './values.js';

type LosslessJson = typeof import('lossless-json');
let lossless: LosslessJson | undefined;

/** A number of 16 digits or more, which a double may not hold. */
const LONG_WHOLE = /(?:^|[:,[])\s*-?\d{16}/;
/** Rules most texts out far sooner. V8 skips ahead for a run that is written out, but not for `{16}`. */
const MANY_DIGITS = new RegExp('\\d'.repeat(16));
const LONG_FRACTION = /[\d.]{17}/;
/** Reading and writing a bigint take more than linear time. */
const MOST_DIGITS = 10_000;
/** Python writes NaN and Infinity bare, which JSON does not allow. */
const STRING_OR_NON_FINITE = /"(?:[^"\\]|\\.)*"?|NaN|-?Infinity/g;

/** `JSON.parse`, but a whole number beyond 2^53 is a bigint and, on request, a fraction too long for a double a Decimal. */
export function parseJson(text: string, exactFractions: boolean): unknown {
  try {
    return parseExactly(text, exactFractions);
  } catch (error) {
    const quoted = text.replace(STRING_OR_NON_FINITE, (token) => (token.startsWith('"') ? token : `"${token}"`));
    if (quoted === text) throw new ValueError(messageOf(error).replace(/\s+/g, ' '), { cause: error });
    return parseExactly(quoted, exactFractions);
  }
}

function parseExactly(text: string, exactFractions: boolean): unknown {
  const parsed: unknown = JSON.parse(text);
  if (text.length > 2 * DEEPEST_VALUE && isNested(parsed) && nestsDeeper(parsed, DEEPEST_VALUE))
    throw new ValueError(`the JSON nests more than ${DEEPEST_VALUE} deep`);
  if (!(MANY_DIGITS.test(text) && LONG_WHOLE.test(text)) && !(exactFractions && LONG_FRACTION.test(text)))
    return parsed;
  lossless ??= createRequire(import.meta.url)('lossless-json') as LosslessJson;
  const { parse, isInteger } = lossless;
  const parseNumber = (digits: string): unknown => {
    if (digits.length > MOST_DIGITS) throw new ValueError(`a number has more than ${MOST_DIGITS} digits`);
    const number = Number(digits);
    if (isInteger(digits)) return Number.isSafeInteger(number) ? number : BigInt(digits);
    return exactFractions && LONG_FRACTION.test(digits) ? new Decimal(digits) : number;
  };
  return parse(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue });
}

function isNested(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function nestsDeeper(value: Record<string, unknown>, levels: number): boolean {
  if (levels === 0) return true;
  if (Array.isArray(value)) return value.some((member) => isNested(member) && nestsDeeper(member, levels - 1));
  for (const name in value) {
    const member = value[name];
    if (isNested(member) && nestsDeeper(member, levels - 1)) return true;
  }
  return false;
}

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

/** A text as it is, and any other value as its JSON without outer quotes. */
export function plainText(value: unknown): string {
  if (typeof value === 'string') return value;
  const json = toJson(value);
  return json.startsWith('"') ? JSON.parse(json) : json;
}
