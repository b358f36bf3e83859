import { stringify } from '../../vendor/yaml.js';

/** What can be written. A `Map` keeps its order whatever the keys. Text that spells a number or a flag is written bare. */
export type Plain = null | boolean | number | string | readonly Plain[] | ReadonlyMap<string, Plain>;

export type Style = 'block' | 'flow' | 'json';

const BARE = /^(-?(0|[1-9]\d{0,14})(\.\d{1,15})?|true|false)$/;
/** A list of values stays on one line up to this length. */
const SHORT_LIST = 80;

export const isPlainMap = (value: Plain | undefined): value is ReadonlyMap<string, Plain> => value instanceof Map;
export const isPlainList = (value: Plain | undefined): value is readonly Plain[] => Array.isArray(value);
const isSingle = (value: Plain): boolean => value === null || typeof value !== 'object';

/** On one line. In a block, that is only for a value that `fitsOnLine`. */
export function inline(value: Plain, style: Style): string {
  const inner = style === 'json' ? style : 'flow';
  if (isPlainList(value)) return `[${value.map((item) => inline(item, inner)).join(', ')}]`;
  if (isPlainMap(value))
    return value.size > 0 ? `{ ${[...value].map(([key, each]) => pair(key, each, inner)).join(', ')} }` : '{}';
  if (value === null && style === 'block') return '';
  return typeof value === 'string' && !BARE.test(value) ? quoted(value, style) : String(value);
}

export function quoted(text: string, style: Style): string {
  if (style === 'json' || /\p{Cc}|[\u2028\u2029]/u.test(text)) return JSON.stringify(text);
  if (style === 'block') return stringify(text, { lineWidth: 0, blockQuote: false }).trimEnd();
  return stringify([text], { lineWidth: 0, collectionStyle: 'flow', flowCollectionPadding: false }).trim().slice(1, -1);
}

export function fitsOnLine(value: Plain): boolean {
  if (isPlainMap(value)) return value.size === 0;
  if (isPlainList(value)) return value.every(isSingle) && inline(value, 'flow').length <= SHORT_LIST;
  return typeof value !== 'string' || !value.includes('\n');
}

/** Lines after the first are indented from the key. */
export function pair(key: string, value: Plain, style: Style): string {
  const name = quoted(key, style);
  if (style !== 'block' || fitsOnLine(value)) return `${name}: ${inline(value, style)}`.trimEnd();
  if (typeof value === 'string') return stringify(new Map([[key, value]]), { lineWidth: 0 }).replace(/\n$/, '');
  return indented(`${name}:\n${block(value)}`, '  ');
}

/** A member of a list, with its dash in a block. */
export function item(value: Plain, style: Style): string {
  return style === 'block' ? indented(`- ${block(value)}`, '  ') : inline(value, style);
}

function block(value: Plain): string {
  if (fitsOnLine(value) || isSingle(value)) return inline(value, 'block');
  if (isPlainMap(value)) return [...value].map(([key, each]) => pair(key, each, 'block')).join('\n');
  return (value as readonly Plain[]).map((each) => item(each, 'block')).join('\n');
}

/** All lines but the first. */
export function indented(text: string, indent: string): string {
  return text.replace(/\n(?=.)/g, `\n${indent}`);
}
