import { createRequire } from 'node:module';
import type { Document, Element, Node } from '@xmldom/xmldom';
import { type DecoderContext, messageOf, type OptionsOf, ValueError } from '../../sdk/index.js';
import type { Element as Parsed } from '../xml/layouts.js';
import { type XPathLibrary, xpathLibrary } from '../xml/xpath-library.js';
import { eventTaker } from './values.js';
import type { XML_OPTIONS } from './xml.js';
import { parseXml } from './xml-default.js';

type XPath = ReturnType<XPathLibrary<Node>['parse']>;

/** What each path finds from one element. */
type Texts = readonly (string | undefined)[];

/** How one kind of tree is searched. */
interface Finder<Item> {
  /** The enclosing elements, or else the root. */
  elementsOf(root: Parsed, text: string): readonly Item[];
  childrenOf(element: Item): readonly Item[];
  textsIn(element: Item): Texts;
}

const require = createRequire(import.meta.url);
const NAMES = String.raw`[A-Za-z_][\w.-]*(?:/[A-Za-z_][\w.-]*)*`;
const PLAIN_PATH = new RegExp(String.raw`^(?:${NAMES}|(?:${NAMES}/)?@[\w.-]+)$`);
const PLAIN_ENCLOSING = new RegExp(`^/${NAMES}$`);

function follow(from: readonly Parsed[], names: readonly string[]): readonly Parsed[] {
  let found = from;
  for (const name of names) {
    const matches: Parsed[] = [];
    for (const { children } of found)
      for (const child of children) if (child.tag.local === name && child.tag.uri === '') matches.push(child);
    found = matches;
  }
  return found;
}

/** For paths of plain names, which need no DOM. It notes an element with children, as their text is kept apart. */
function plainFinder(paths: readonly string[], enclosing: string | undefined, noteMixed: () => void): Finder<Parsed> {
  const steps = paths.map((path) => {
    const [names = '', attribute] = path.split('@');
    return { names: names.split('/').filter(Boolean), attribute };
  });
  const outer = enclosing?.split('/').slice(1);
  return {
    elementsOf: (root) => (outer ? follow([{ ...root, children: [root] }], outer) : [root]),
    childrenOf: ({ children }) => children,
    textsIn: (element) =>
      steps.map(({ names, attribute }) => {
        const found = follow([element], names);
        if (attribute) return found.find(({ tag }) => tag.attributes[attribute])?.tag.attributes[attribute]?.value;
        if (found[0]?.children.length) noteMixed();
        return found[0]?.text;
      }),
  };
}

function compile(path: string): XPath {
  try {
    return xpathLibrary<Node>().parse(path);
  } catch (error) {
    throw new ValueError(`"${path}" is not an XPath: ${messageOf(error)}`);
  }
}

const isElement = (node: Node): node is Element => node.nodeType === node.ELEMENT_NODE;

/** In Siddhi an absolute path starts at the event's own element. */
function detached(element: Element): Element {
  const document = (element.ownerDocument as Document).implementation.createDocument(null, '');
  return document.appendChild(document.importNode(element, true)) as Element;
}

function domFinder(written: readonly string[], enclosing: string | undefined, declared = ''): Finder<Element> {
  const { DOMParser }: typeof import('@xmldom/xmldom') = require('@xmldom/xmldom');
  const namespaces = Object.fromEntries(declared.split(',').map((pair) => pair.trim().split(/=(.*)/, 2)));
  const paths = written.map(compile);
  const hasAbsolute = enclosing !== undefined && written.some((path) => path.trim().startsWith('/'));
  const enclosed = enclosing === undefined ? undefined : compile(enclosing);
  return {
    elementsOf(_, text) {
      const node = new DOMParser({ onError: () => {} }).parseFromString(text, 'text/xml').documentElement as Element;
      // Left unsorted, as the library takes n² steps to put n siblings in the order that they have already.
      return enclosed ? (enclosed.evaluate({ node, namespaces }).nodes?.filter(isElement) ?? []) : [node];
    },
    childrenOf: (element) => Array.from(element.childNodes).filter(isElement),
    textsIn(element) {
      const node = hasAbsolute ? detached(element) : element;
      return paths.map((path) => {
        const found = path.evaluate({ node, namespaces });
        return found.nodes?.length === 0 ? undefined : found.stringValue();
      });
    },
  };
}

export function xpathDecoder(ctx: DecoderContext<OptionsOf<typeof XML_OPTIONS>>): (text: string) => void {
  const { namespaces, 'enclosing.element': enclosing, 'enclosing.element.as.event': isEvent } = ctx.options;
  const paths = ctx.paths ?? ctx.fields.map(({ name }) => name);
  const isPlain = paths.every((path) => PLAIN_PATH.test(path)) && PLAIN_ENCLOSING.test(enclosing ?? '/root');
  const plain = plainFinder(paths, enclosing, () => {
    dom ??= domFinder(paths, enclosing, namespaces);
  });
  let dom = isPlain ? undefined : domFinder(paths, enclosing, namespaces);
  const take = eventTaker<Texts>(ctx, (texts, index) => texts[index]);
  const hasAny = (texts: Texts): boolean => texts.some((text) => text !== undefined);

  /** An enclosing element's children are the events, unless the paths find something only in the element itself. */
  function eventsIn<Item>(finder: Finder<Item>, root: Parsed, text: string): Texts[] {
    const elements = finder.elementsOf(root, text);
    if (elements.length === 0) throw new ValueError(`the message has no element at ${enclosing}`);
    if (isEvent || enclosing === undefined) return elements.map(finder.textsIn);
    return elements.flatMap((element) => {
      const children = finder.childrenOf(element).map(finder.textsIn);
      const own = children.some(hasAny) ? [] : finder.textsIn(element);
      return hasAny(own) ? [own] : children;
    });
  }

  return (text) => {
    // This also stands guard for the DOM's parser, which lets faults and any depth pass.
    const root = parseXml(text);
    const quick = dom ? [] : eventsIn(plain, root, text);
    for (const texts of dom ? eventsIn(dom, root, text) : quick) take(texts, text);
  };
}
