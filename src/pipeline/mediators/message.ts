import { deepCopy, describeValue, isPlainObject, ValueError } from '../../sdk/index.js';
import { isJsonView, jsonOfView, viewOfJson } from './xml/json-view.js';
import { KIND, XmlNode } from './xml/node.js';
import { readXml } from './xml/read.js';
import { writeChildren, writeXml } from './xml/write.js';

const SOAP_1_1 = 'http://schemas.xmlsoap.org/soap/envelope/';
const SOAP_1_2 = 'http://www.w3.org/2003/05/soap-envelope';

/** A text, which may be JSON; the text of a number or boolean; an element; or the nodes that an Enrich stored. */
export type Property = string | { readonly primitive: string } | XmlNode | readonly XmlNode[];

export interface PropertyName {
  readonly scope: string;
  readonly name: string;
}

function partOf(envelope: XmlNode, name: string): XmlNode | undefined {
  return envelope.elements.find((part) => part.localName === name && part.namespaceURI === envelope.namespaceURI);
}

export function isEnvelope(node: XmlNode): boolean {
  const isSoap = node.namespaceURI === SOAP_1_1 || node.namespaceURI === SOAP_1_2;
  return isSoap && node.localName === 'Envelope' && partOf(node, 'Body') !== undefined;
}

function inDocument(envelope: XmlNode): XmlNode {
  return new XmlNode(KIND.document).append(envelope);
}

function envelopeAround(content: readonly XmlNode[]): XmlNode {
  const part = (name: string): XmlNode => new XmlNode(KIND.element, `soapenv:${name}`, SOAP_1_1);
  const envelope = inDocument(part('Envelope'));
  envelope.append(part('Header'));
  const body = envelope.append(part('Body'));
  for (const node of content) body.append(node);
  return envelope;
}

/** A payload on its way through the mediators, with its properties. It shares nothing with what it was made from. */
export class Message {
  /** Absent unless the payload is JSON. */
  private data: { readonly value: unknown } | undefined;
  /** For a JSON payload this is its XML view, made when it is first read. */
  private tree: XmlNode | undefined;
  private readonly cameInEnvelope: boolean = false;
  private readonly scopes = new Map<string, Map<string, Property>>();

  constructor(payload: unknown) {
    if (Array.isArray(payload) || isPlainObject(payload)) this.json = deepCopy(payload);
    else if (typeof payload !== 'string' || /^\s*[[{]/.test(payload))
      throw new ValueError(
        `a payload is XML text, or JSON that is parsed into an object or array, not ${describeValue(payload)}`,
      );
    else {
      const document = readXml(payload);
      const [first, second] = document.elements;
      this.cameInEnvelope = first !== undefined && !second && isEnvelope(first);
      this.tree = first && this.cameInEnvelope ? first : envelopeAround(document.childNodes);
    }
  }

  get isJson(): boolean {
    return this.data !== undefined;
  }

  /** The payload itself if it is JSON, and otherwise a rendering of the Body's first element. */
  get json(): unknown {
    if (this.data) return this.data.value;
    const [first] = this.body.elements;
    return first ? { [first.localName]: jsonOfView(first) } : {};
  }

  /** It must also be set after a change in place, so that the XML view is made again. */
  set json(value: unknown) {
    this.data = { value };
    this.tree = undefined;
  }

  get envelope(): XmlNode {
    this.tree ??= envelopeAround([viewOfJson(this.data?.value)]);
    return this.tree;
  }

  set envelope(envelope: XmlNode) {
    this.tree = inDocument(envelope);
  }

  get header(): XmlNode | undefined {
    return partOf(this.envelope, 'Header');
  }

  get body(): XmlNode {
    const body = partOf(this.envelope, 'Body');
    if (!body) throw new ValueError('the envelope has lost its Body');
    return body;
  }

  /** After an edit to the XML view of JSON. The payload stays JSON for as long as the Body holds just that view. */
  followXml(): void {
    if (!this.data || !this.tree) return;
    const [first, second] = this.body.elements;
    this.data = first && !second && isJsonView(first) ? { value: jsonOfView(first) } : undefined;
  }

  /** In the form that it came in, unless a mediator has turned it from XML to JSON or back. */
  get payload(): unknown {
    if (this.data) return this.data.value;
    return this.cameInEnvelope ? writeXml(this.envelope) : writeChildren(this.body);
  }

  properties(scope: string): Map<string, Property> {
    const properties = this.scopes.get(scope) ?? new Map();
    this.scopes.set(scope, properties);
    return properties;
  }

  get({ scope, name }: PropertyName): Property | undefined {
    return this.properties(scope).get(name);
  }

  set({ scope, name }: PropertyName, property: Property): void {
    this.properties(scope).set(name, property);
  }
}

/** `undefined` for a property that is a text, a number or a boolean. */
export function nodesIn(property: Property): readonly XmlNode[] | undefined {
  if (property instanceof XmlNode) return [property];
  return Array.isArray(property) ? property : undefined;
}

export function textOf(property: Property): string {
  if (typeof property === 'string') return property;
  if ('primitive' in property) return property.primitive;
  return [property]
    .flat()
    .map((node) => (node.isText ? node.nodeValue : writeXml(node)))
    .join('');
}
