import {
  ArgumentError,
  describeValue,
  isPlainObject,
  type OptionsOf,
  type OutputerContext,
  parseJson,
  plainText,
  ValueError,
  type Writer,
} from '../../sdk/index.js';
import { rowToJson } from '../values/write.js';
import type { WRITE_OPTIONS } from './index.js';

const NAME = /^[\p{L}_][\p{L}\p{N}_.-]*$/u;
const FORBIDDEN = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;
const HARMLESS = /^[ !#-%(-;=?-~]*$/;
const IN_TEXT = /[<>&\r]/g;
const ENTITIES: Readonly<Record<string, string>> = { '<': '&lt;', '>': '&gt;', '&': '&amp;', '"': '&quot;' };

export function checked(name: string): string {
  if (NAME.test(name)) return name;
  throw new ValueError(`${describeValue(name)} cannot be a name in XML`);
}

export function escaped(value: unknown, special: RegExp): string {
  const text = plainText(value);
  if (HARMLESS.test(text)) return text;
  if (FORBIDDEN.test(text)) throw new ValueError(`XML cannot hold a character of ${describeValue(text)}`);
  return text.replace(special, (mark) => ENTITIES[mark] ?? `&#${mark.charCodeAt(0)};`);
}

/** The reverse of the simple layout. Null is left out, except in a list, where it is an empty element. */
function elementOf(name: string, value: unknown): string {
  if (typeof value !== 'object') return `<${name}>${escaped(value, IN_TEXT)}</${name}>`;
  const members = isPlainObject(value) ? value : { [Array.isArray(value) ? 'item' : '#text']: value };
  let [attributes, content] = ['', ''];
  for (const [key, member] of Object.entries(members)) {
    if (member === null) continue;
    if (key.startsWith('@')) attributes += ` ${checked(key.slice(1))}="${escaped(member, /[<&"\t\n\r]/g)}"`;
    else if (key === '#text') content += escaped(member, IN_TEXT);
    else for (const each of Array.isArray(member) ? member : [member]) content += elementOf(checked(key), each);
  }
  return `<${name}${attributes}>${content}</${name}>`;
}

export function openXmlWriter(ctx: OutputerContext<OptionsOf<typeof WRITE_OPTIONS>>): Writer {
  const { root = 'records', record = 'record' } = ctx.options;
  for (const [option, name] of Object.entries({ root, record }))
    if (!NAME.test(name)) throw new ArgumentError(option, 'must be the name of an element');
  const toJson = rowToJson(ctx.fields);
  ctx.write(`<?xml version="1.0" encoding="UTF-8"?>\n<${root}>\n`);
  return {
    write: (row) => ctx.write(`  ${elementOf(record, parseJson(toJson(row), true))}\n`),
    end: () => ctx.write(`</${root}>\n`),
  };
}
