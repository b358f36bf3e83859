import { createRequire } from 'node:module';
import type { Document, Element, Node } from '@xmldom/xmldom';
import { type DecoderContext, messageOf, type OptionsOf, ValueError } from '../../sdk/index.js';
import { eventTaker } from './values.js';
import type { XML_OPTIONS } from './xml.js';
import { parseXml } from './xml-default.js';

/** What is used of the library, whose own declarations lack it. Only a node set has `nodes`. */
interface XPath {
  evaluate(options: { node: Node; namespaces: Record<string, string> }): { nodes?: Node[]; stringValue(): string };
}

const require = createRequire(import.meta.url);
const isElement = (node: Node): node is Element => node.nodeType === node.ELEMENT_NODE;

function compile(path: string): XPath {
  try {
    return require('xpath').parse(path);
  } catch (error) {
    throw new ValueError(`"${path}" is not an XPath: ${messageOf(error)}`);
  }
}

/** In Siddhi an absolute path starts at the event's own element. */
function detached(element: Element): Element {
  const document = (element.ownerDocument as Document).implementation.createDocument(null, '');
  return document.appendChild(document.importNode(element, true)) as Element;
}

export function xpathDecoder(ctx: DecoderContext<OptionsOf<typeof XML_OPTIONS>>): (text: string) => void {
  const { DOMParser }: typeof import('@xmldom/xmldom') = require('@xmldom/xmldom');
  const {
    namespaces: declared = '',
    'enclosing.element': enclosing,
    'enclosing.element.as.event': isEvent,
  } = ctx.options;
  const namespaces = Object.fromEntries(declared.split(',').map((pair) => pair.trim().split(/=(.*)/, 2)));
  const written = ctx.paths ?? ctx.fields.map(({ name }) => name);
  const paths = written.map(compile);
  const hasAbsolute = enclosing !== undefined && written.some((path) => path.trim().startsWith('/'));
  const enclosed = enclosing === undefined ? undefined : compile(enclosing);

  const textsIn = (element: Element): (string | undefined)[] => {
    const node = hasAbsolute ? detached(element) : element;
    return paths.map((path) => {
      const found = path.evaluate({ node, namespaces });
      return found.nodes?.length === 0 ? undefined : found.stringValue();
    });
  };
  /** The children are the events, unless the paths find nothing in any of them. */
  const eventsIn = (element: Element): (string | undefined)[][] => {
    const children = isEvent ? [] : Array.from(element.childNodes).filter(isElement).map(textsIn);
    const hasAny = (texts: readonly unknown[]): boolean => texts.some((text) => text !== undefined);
    if (children.some(hasAny)) return children;
    const own = textsIn(element);
    return isEvent || hasAny(own) ? [own] : children;
  };
  const take = eventTaker<readonly unknown[]>(ctx, (texts, index) => texts[index]);

  return (text) => {
    // The DOM's parser lets faults and any depth pass.
    parseXml(text);
    const root = new DOMParser({ onError: () => {} }).parseFromString(text, 'text/xml').documentElement as Element;
    // Left unsorted, as the library takes n² steps to put n siblings in the order that they have already.
    const elements = enclosed?.evaluate({ node: root, namespaces }).nodes?.filter(isElement) ?? [];
    if (enclosed && elements.length === 0) throw new ValueError(`the message has no element at ${enclosing}`);
    for (const texts of enclosed ? elements.flatMap(eventsIn) : [textsIn(root)]) take(texts, text);
  };
}
