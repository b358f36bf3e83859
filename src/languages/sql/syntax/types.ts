import { guessOrList } from '../../../catalog/suggest.js';
import { refuse } from '../../../plan/problems.js';
import { SIMPLE_TYPES, type SimpleType, type Type } from '../../../sdk/index.js';
import type { Cursor } from '../../shared/cursor.js';
import type { Name } from '../../shared/token.js';
import type { SqlType } from './tree.js';

/** The most digits of a DECIMAL with a declared size. */
export const MAX_PRECISION = 38;

const SPELLINGS: ReadonlyMap<string, SimpleType> = new Map([
  ['boolean', 'bool'],
  ['tinyint', 'byte'],
  ['smallint', 'short'],
  ['integer', 'int'],
  ['bigint', 'long'],
  ['real', 'float'],
  ['numeric', 'decimal'],
  ['varchar', 'string'],
  ['char', 'string'],
  ['text', 'string'],
  ['binary', 'bytes'],
  ['blob', 'bytes'],
  ['datetime', 'timestamp'],
  ...SIMPLE_TYPES.map((type) => [type, type] as const),
]);

export function parseSqlType(cursor: Cursor): SqlType {
  let parsed = cursor.nested(() => parseNamedType(cursor));
  if (cursor.at('[', ']')) {
    cursor.index += 2;
    parsed = { type: `array<${parsed.type}>` };
  }
  return parsed;
}

function parseNamedType(cursor: Cursor): SqlType {
  const collection = cursor.accept('array', 'map', 'struct');
  if (collection) return { type: parseCollection(cursor, collection) };
  const { text, span } = cursor.name('a type');
  const type = SPELLINGS.get(text.toLowerCase());
  if (!type) {
    const known = [...SPELLINGS.keys(), 'array', 'map', 'struct'];
    refuse('unknown-type', `There is no type "${text}"`, span, guessOrList(text, known, 'The types are'));
  }
  if (type === 'double') cursor.accept('precision');
  if ((type !== 'decimal' && type !== 'string') || !cursor.accept('(')) return { type };

  const first = cursor.index;
  const precision = parseSize(cursor);
  const scale = type === 'decimal' && cursor.accept(',') ? parseSize(cursor) : 0;
  const sizes = cursor.spanFrom(first);
  cursor.expect(')');
  if (type === 'string') return { type };
  if (precision < 1 || precision > MAX_PRECISION || scale > precision) {
    refuse('invalid-type', `A DECIMAL has 1 to ${MAX_PRECISION} digits, and its scale is no more than that`, sizes);
  }
  return { type, precision, scale };
}

function parseSize(cursor: Cursor): number {
  const { kind, text } = cursor.peek();
  return kind === 'number' && /^\d+$/.test(text) ? Number(cursor.next().text) : cursor.fail('a whole number');
}

function parseCollection(cursor: Cursor, kind: 'array' | 'map' | 'struct'): Type {
  const close = cursor.expect('<', '(') === '<' ? '>' : ')';
  if (kind === 'struct') return `struct<${cursor.listUntil(close, () => parseField(cursor)).join()}>`;
  const members = [parseSqlType(cursor).type];
  if (kind === 'map' && cursor.expect(',')) members.push(parseSqlType(cursor).type);
  cursor.expect(close);
  return `${kind}<${members.join()}>`;
}

function parseField(cursor: Cursor): string {
  const name = cursor.name('the name of a field');
  requireFieldName(name);
  cursor.accept(':');
  return `${name.text}:${parseSqlType(cursor).type}`;
}

export function requireFieldName({ text, span }: Name): void {
  if (!/^\w+$/.test(text)) refuse('invalid-type', "A field's name may hold only A-Z, a-z, 0-9 and _", span);
}
