import { describeValue, ValueError } from '../../sdk/index.js';
import type { Source, Target } from './enrich.js';
import { isContainer } from './enrich-json.js';
import { JsonEval } from './json-path.js';
import { isEnvelope, type Message, nodesIn, type Property, type PropertyName } from './message.js';
import { type Path, textAt } from './paths.js';
import { jsonOrText } from './property.js';
import { KIND, XmlNode } from './xml/node.js';
import { elementIn } from './xml/read.js';

type Action = Target['action'];
type Nodes = readonly XmlNode[];

/** The rules for XML, which also serve the XML view of JSON. `content` is what a property or inline source holds. */
export function enrichXml(message: Message, source: Source, content: Property | undefined, target: Target): void {
  const nodes = nodesOf(message, source, content).map((node) => (source.clone || node.isText ? node.copy() : node));
  const [first] = nodes;
  if (target.type === 'key') throw new ValueError('a target of the type key needs a JSON payload, and json-eval paths');
  if (target.type === 'property') store(message, nodes, target.property, target.action);
  else if (target.type === 'envelope') {
    if (!first || !isEnvelope(first))
      throw new ValueError('a target of the type envelope needs a SOAP envelope from its source');
    message.envelope = first;
  } else if (!first) return;
  else if ('path' in target) placeAtPath(message, nodes, target.path, target.action);
  else placeInBody(message, nodes, target.action);
  message.followXml();
}

function nodesOf(message: Message, source: Source, content: Property | undefined): Nodes {
  if (source.type === 'envelope') return [message.envelope];
  if (source.type === 'body') return message.body.elements.slice(0, 1);
  let found: unknown = content;
  if (source.type === 'custom')
    found = source.path instanceof JsonEval ? textAt(source.path, message) : source.path.evaluate(message);
  if (typeof found === 'string') return [XmlNode.text(found)];
  return (nodesIn(found as Property) ?? []).filter((node) => node.isElement || node.isText);
}

function store(message: Message, nodes: Nodes, property: PropertyName, action: Action): void {
  const held = action === 'child' ? message.get(property) : undefined;
  const parsed = typeof held === 'string' ? elementIn(held) : undefined;
  if (held instanceof XmlNode) placeAtElement(nodes, held, action);
  else message.set(property, parsed?.ownText ?? nodes);
}

function placeInBody(message: Message, nodes: Nodes, action: Action): void {
  const { body } = message;
  const [first] = body.elements;
  const json = action === 'replace' && nodes[0]?.isText ? jsonOrText(nodes[0].nodeValue) : undefined;
  if (isContainer(json)) message.json = json;
  else placeAtElement(nodes, first ?? body, first ? action : 'child');
}

function placeAtPath(message: Message, nodes: Nodes, path: Path, action: Action): void {
  if (path instanceof JsonEval)
    throw new ValueError('a json-eval target needs a JSON payload, and a source that is JSON too');
  if (path.property) store(message, nodes, path.property, action);
  else {
    const found = path.evaluate(message);
    const [match] = typeof found === 'object' ? found : [];
    if (!match)
      throw new ValueError(`the target ${describeValue(path.text)} matches no node${adviceOn(path.text, message)}`);
    placeAtNode(nodes, match, action);
  }
}

function adviceOn(path: string, message: Message): string {
  if (/^\/[^/:]+(\/|$)/.test(path)) return '; the payload lies in a SOAP Body, so start the path with // or $body/';
  const namespace = message.body.elements[0]?.namespaceURI;
  return namespace && !path.includes(':')
    ? `; the payload is in the namespace ${namespace}, so its names need a prefix`
    : '';
}

function placeAtNode(nodes: Nodes, match: XmlNode, action: Action): void {
  const first = nodes[0] as XmlNode;
  if (match.isElement) placeAtElement(nodes, match, action);
  else if (match.nodeType === KIND.attribute) {
    if (!first.isText)
      throw new ValueError(`an element cannot be the value of the attribute ${describeValue(match.nodeName)}`);
    match.nodeValue = first.nodeValue;
  } else if (!match.isText || !match.parentNode)
    throw new ValueError('the target must be an element, an attribute or the text of an element');
  else if (first.isText) match.parentNode.ownText = first.nodeValue;
  else {
    match.parentNode.append(first);
    match.remove();
  }
}

function placeAtElement(nodes: Nodes, match: XmlNode, action: Action): void {
  const elements = nodes.filter((node) => node.isElement);
  const parent = action === 'child' ? match : match.parentNode;
  if (elements.length > 0 && !parent?.isElement)
    throw new ValueError(
      `the target ${describeValue(match.nodeName)} is outermost, so nothing can stand beside it or in its place`,
    );
  if (action === 'child') for (const element of elements) match.append(element);
  else if (action === 'sibling') {
    for (const element of elements) if (element !== match) parent?.insert(element, match.nextSibling);
  } else {
    const text = nodes.findLast((node) => node.isText);
    if (text) match.ownText = text.nodeValue;
    if (elements.length === 0) return;
    // The target may itself be among the elements that move, so a marker keeps its place.
    const marker = XmlNode.text('');
    parent?.insert(marker, match);
    match.remove();
    for (const element of elements) parent?.insert(element, marker);
    marker.remove();
  }
}
