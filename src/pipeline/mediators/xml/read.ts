import { SaxesParser, type SaxesTagNS } from 'saxes';
import type { Span } from '../../../plan/diagnostic.js';
import { DEEPEST_VALUE, messageOf, ValueError } from '../../../sdk/index.js';
import { declareEntities } from './entities.js';
import { KIND, XmlNode } from './node.js';

export class XmlError extends ValueError {
  constructor(
    readonly problem: string,
    readonly offset: number,
    line: number,
    column: number,
  ) {
    super(`the XML is refused at line ${line}, column ${column}: ${problem}`);
  }
}

interface ReadOptions {
  /** The namespace of elements that have no prefix, until the text says otherwise. */
  readonly namespace?: string;
  /** Is told where each element's opening tag stands. */
  readonly spans?: Map<XmlNode, Span>;
}

/** Gives a document node. Unless the text has a declaration or a DOCTYPE, it may hold any number of elements. */
export function readXml(text: string, { namespace, spans }: ReadOptions = {}): XmlNode {
  // Editors leave a byte order mark or blank lines before the declaration.
  const start = text.length - text.trimStart().length;
  const body = text.slice(start);
  const fragment = !/^<\?xml\s/.test(body) && !text.slice(0, text.search(/<[^!?]|$/)).includes('<!DOCTYPE');
  const parser = new SaxesParser({
    xmlns: true,
    fragment,
    position: false,
    resolvePrefix: (prefix: string) => (prefix ? undefined : namespace),
  });
  const document = new XmlNode(KIND.document);
  let current = document;
  let depth = 0;

  function addText(piece: string): void {
    if (depth === 0 && piece.trim() !== '') throw new ValueError('there is text outside any element');
    if (current.lastChild?.isText) current.lastChild.nodeValue += piece;
    else if (depth > 0) current.append(XmlNode.text(piece));
  }

  parser.on('doctype', (doctype) => declareEntities(doctype, parser.ENTITIES));
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('comment', (comment) => current.append(new XmlNode(KIND.comment, '', null, comment)));
  parser.on('processinginstruction', ({ target, body }) =>
    current.append(new XmlNode(KIND.instruction, target, null, body)),
  );
  parser.on('opentag', (tag) => {
    if (++depth > DEEPEST_VALUE) throw new ValueError(`its elements nest more than ${DEEPEST_VALUE} deep`);
    current = current.append(elementOf(tag, (prefix) => parser.resolve(prefix)));
    const end = start + parser.position;
    spans?.set(current, { start: text.lastIndexOf('<', end - 1), end });
  });
  parser.on('closetag', () => {
    depth--;
    current = current.parentNode ?? document;
  });
  try {
    parser.write(body).close();
  } catch (error) {
    const offset = Math.min(text.length, start + Math.max(0, parser.position - 1));
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    throw new XmlError(messageOf(error).replace(/\.$/, ''), offset, lines.length, (lines.at(-1)?.length ?? 0) + 1);
  }
  return document;
}

function elementOf({ name, uri, attributes }: SaxesTagNS, resolve: (prefix: string) => string | undefined): XmlNode {
  const element = new XmlNode(KIND.element, name, uri || null);
  const declare = (prefix: string, namespace: string | undefined): void => {
    if (namespace === undefined) return;
    element.declarations ??= Object.create(null);
    Object.assign(element.declarations as object, { [prefix]: namespace });
  };
  const own: XmlNode[] = [];
  for (const key in attributes) {
    const { prefix, local, uri, value } = attributes[key] as SaxesTagNS['attributes'][string];
    if (key === 'xmlns' || prefix === 'xmlns') declare(prefix && local, value);
    else own.push(new XmlNode(KIND.attribute, key, uri || null, value));
    // A value such as xsi:type="xs:int" needs its prefix wherever the element is copied to.
    const used = /^([\w.-]+):[\w.-]+$/.exec(value)?.[1];
    if (used && used !== 'xmlns') declare(used, resolve(used));
  }
  element.setAttributes(own);
  return element;
}

/** The one element that a text holds, if it is XML. */
export function elementIn(text: string): XmlNode | undefined {
  if (!text.trimStart().startsWith('<')) return undefined;
  try {
    const [element, ...others] = readXml(text).elements;
    element?.remove();
    return others.length === 0 ? element : undefined;
  } catch (error) {
    if (error instanceof XmlError) return undefined;
    throw error;
  }
}
