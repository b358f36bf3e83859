import { DOMParser, type Element, ParseError } from '@xmldom/xmldom';
import { lineOf, type Place, SourceError } from '../source-error.js';
import type { ForeignFunction } from './foreign-function.js';

type Locate = (node: { lineNumber?: number; columnNumber?: number } | undefined) => Place;

/** Reads the `<custom-function>` entries of a StreamBase server configuration. No external entity is ever fetched. */
export function readStreamBaseFunctions(file: string, text: string): ForeignFunction[] {
  const locate: Locate = (node) => {
    const line = node?.lineNumber || 1;
    return { file, line, column: node?.columnNumber || 1, lineText: lineOf(text, line) };
  };
  const elements = parseXml(text, locate).getElementsByTagNameNS('*', 'custom-function');
  return Array.from(elements, (element) => functionOf(element, locate(element)));
}

function parseXml(text: string, locate: Locate) {
  let fault = '';
  // Left alone, the parser would log what it can step over, and guess.
  const onError = (_level: string, message: string) => {
    fault ||= message;
    throw new Error(message);
  };
  try {
    return new DOMParser({ onError }).parseFromString(text, 'text/xml');
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const hint = "Expected StreamBase's XML configuration (.sbconf), or Siddhi's <namespace>.siddhiext.";
    const message = `This is not well-formed XML: ${fault}`;
    throw new SourceError([{ message, place: locate(error.locator), hint: /^\s*</.test(text) ? undefined : hint }]);
  }
}

function functionOf(element: Element, place: Place): ForeignFunction {
  const [name, alias, javaClass, type] = ['name', 'alias', 'class', 'type'].map(
    (attribute) => element.getAttribute(attribute)?.trim() || undefined,
  );
  const owner = javaClass ?? name;
  if (owner === undefined) throw new SourceError([{ message: 'A custom-function needs a "name" or a "class"', place }]);
  const isAggregate = type === 'aggregate';
  return {
    name: alias ?? name ?? owner.slice(owner.lastIndexOf('.') + 1),
    class: owner,
    method: javaClass && !isAggregate ? name : undefined,
    note: [isAggregate && 'aggregate', declaredSignature(element)].filter(Boolean).join(' ') || undefined,
    place,
  };
}

function declaredSignature(element: Element): string | undefined {
  const [result] = childrenNamed(element, 'return');
  const args = childrenNamed(element, 'args').flatMap((list) => childrenNamed(list, 'arg'));
  return result && `${args.map(typeOf).join(',')}->${typeOf(result)}`;
}

/** A StreamBase type under our name for it. */
function typeOf(element: Element): string {
  const type = element.getAttribute('type') ?? 'any';
  if (type === 'list') return `array<${childrenNamed(element, 'element-type').map(typeOf)[0] ?? 'any'}>`;
  if (type !== 'tuple') return type === 'blob' ? 'bytes' : type;
  const fields = childrenNamed(element, 'schema').flatMap((schema) => childrenNamed(schema, 'field'));
  return `struct<${fields.map((field) => `${field.getAttribute('name')}:${typeOf(field)}`).join(',')}>`;
}

function childrenNamed(parent: Element, name: string): Element[] {
  return [...parent.getElementsByTagNameNS('*', name)].filter((child) => child.parentNode === parent);
}
