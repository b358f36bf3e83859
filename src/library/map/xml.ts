import { createRequire } from 'node:module';
import type { Element } from '@xmldom/xmldom';
import { DEEPEST_VALUE, describeValue, toText, ValueError } from '../../sdk/index.js';
import { entriesOf, isMap, type MapValue } from '../shared/containers.js';
import { parseJavaLong } from '../shared/numbers.js';

let xmldom: typeof import('@xmldom/xmldom') | undefined;

const NUMBER = /^-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
const NAME = /^[\p{L}_][\p{L}\p{M}\p{N}_.:-]*$/u;
const ESCAPES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '\r': '&#13;' };
const SPECIAL = /[&<>]|[^\t\n -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** The parser reads no DTD and fetches nothing, so a reference to any entity but XML's own five is an error. */
export function mapFromXml(text: string): Map<unknown, unknown> {
  xmldom ??= createRequire(import.meta.url)('@xmldom/xmldom') as typeof import('@xmldom/xmldom');
  let fault = '';
  const onError = (level: string, message: string): void => {
    // The replacement character is legal, though the parser warns of it.
    if (level === 'warning' && message.includes('replacement character')) return;
    fault ||= message;
    throw new Error(message);
  };
  let root: Element | null = null;
  try {
    // The default would also turn characters that end a line only in XML 1.1 into line feeds.
    const normalizeLineEndings = (source: string): string => source.replace(/\r\n?/g, '\n');
    const parser = new xmldom.DOMParser({ onError, locator: false, normalizeLineEndings });
    root = parser.parseFromString(text.trimStart(), 'text/xml').documentElement;
  } catch (error) {
    if (!(error instanceof xmldom.ParseError)) throw error;
  }
  if (!root) throw new ValueError(`${describeValue(text)} is not well-formed XML: ${fault}`);
  return childrenOf(root, 0);
}

function childrenOf(element: Element, depth: number): Map<unknown, unknown> {
  if (depth >= DEEPEST_VALUE) throw new ValueError(`the XML nests more than ${DEEPEST_VALUE} deep`);
  const map = new Map();
  for (let child = element.firstChild; child; child = child.nextSibling) {
    if (child.nodeType !== child.ELEMENT_NODE) continue;
    const inner = childrenOf(child as Element, depth + 1);
    map.set(child.nodeName, inner.size > 0 ? inner : leafValue(child.textContent ?? ''));
  }
  return map;
}

function leafValue(text: string): unknown {
  if (text === 'true' || text === 'false') return text === 'true';
  if (!NUMBER.test(text)) return text;
  // Digits that no long holds stay text, where a double would lose some.
  return /[.eE]/.test(text) ? Number(text) : (parseJavaLong(text) ?? text);
}

export function mapToXml(map: MapValue): string {
  let xml = '';
  for (const [key, value] of entriesOf(map)) xml += elementsFor(toText(key), value);
  return xml;
}

/** A list gives an element for each member, and null an empty one. */
export function elementsFor(name: string, value: unknown): string {
  if (!NAME.test(name)) throw new ValueError(`${describeValue(name)} cannot be the name of an XML element`);
  if (Array.isArray(value)) return value.map((member) => elementsFor(name, member)).join('');
  return `<${name}>${isMap(value) ? mapToXml(value) : toText(value ?? '').replace(SPECIAL, escapeCharacter)}</${name}>`;
}

function escapeCharacter(character: string): string {
  const escaped = ESCAPES[character];
  if (escaped === undefined) throw new ValueError(`XML cannot hold the character ${describeValue(character)}`);
  return escaped;
}
