import { describeValue, ValueError } from '../../../sdk/index.js';
import { KIND, type XmlNode } from './node.js';

type Namespaces = ReadonlyMap<string, string>;

const OUTERMOST: Namespaces = new Map([
  ['', ''],
  ['xml', 'http://www.w3.org/XML/1998/namespace'],
]);
const ESCAPES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  '\t': '&#9;',
  '\n': '&#10;',
  '\r': '&#13;',
};
const IN_TEXT = /[&<>]|[^\t\n -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const IN_ATTRIBUTE = /[&<"]|[^ -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

function escaped(character: string): string {
  const reference = ESCAPES[character];
  if (reference === undefined) throw new ValueError(`XML cannot hold the character ${describeValue(character)}`);
  return reference;
}

/** Declares each namespace where it is first needed, so that a node means the same wherever it has been put. */
export function writeXml(node: XmlNode, outer = OUTERMOST): string {
  if (node.isText) return node.nodeValue.replace(IN_TEXT, escaped);
  if (node.nodeType === KIND.comment) return `<!--${node.nodeValue}-->`;
  if (node.nodeType === KIND.instruction) return `<?${node.nodeName} ${node.nodeValue}?>`;
  if (!node.isElement) return writeChildren(node, outer);
  let scope = outer;
  let tag = node.nodeName;
  const declare = (prefix: string, namespace: string): void => {
    if (scope.get(prefix) === namespace) return;
    scope = new Map(scope).set(prefix, namespace);
    tag += ` xmlns${prefix && ':'}${prefix}="${namespace.replace(IN_ATTRIBUTE, escaped)}"`;
  };
  declare(node.prefix ?? '', node.namespaceURI ?? '');
  for (const prefix in node.declarations) declare(prefix, node.declarations[prefix] as string);
  for (const { prefix, namespaceURI, nodeName, nodeValue } of node.attributes) {
    if (prefix) declare(prefix, namespaceURI ?? '');
    tag += ` ${nodeName}="${nodeValue.replace(IN_ATTRIBUTE, escaped)}"`;
  }
  return node.firstChild ? `<${tag}>${writeChildren(node, scope)}</${node.nodeName}>` : `<${tag}/>`;
}

export function writeChildren(node: XmlNode, scope = OUTERMOST): string {
  let xml = '';
  for (let child = node.firstChild; child; child = child.nextSibling) xml += writeXml(child, scope);
  return xml;
}
