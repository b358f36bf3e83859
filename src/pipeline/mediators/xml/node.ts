import { describeValue, ValueError } from '../../../sdk/index.js';

/** The DOM's numbers, which the XPath library tests. */
export const KIND = { element: 1, attribute: 2, text: 3, instruction: 7, comment: 8, document: 9 } as const;
type Kind = (typeof KIND)[keyof typeof KIND];

const PRECEDING = 2;
const FOLLOWING = 4;

type Attributes = readonly XmlNode[] & { item(index: number): XmlNode | undefined };

function attributeList(nodes: XmlNode[]): Attributes {
  return Object.assign(nodes, { item: (index: number) => nodes[index] });
}

const NO_ATTRIBUTES = attributeList([]);

/** Counts changes to any tree. A node's `position` holds only while its `numberedAt` equals this. */
let changes = 0;
let lastPosition = 0;

/** As much of the DOM as XPath reads. Unlike a full DOM's, an edit or a comparison of order takes constant time. */
export class XmlNode {
  readonly localName: string;
  readonly prefix: string | null;
  parentNode: XmlNode | null = null;
  firstChild: XmlNode | null = null;
  lastChild: XmlNode | null = null;
  nextSibling: XmlNode | null = null;
  previousSibling: XmlNode | null = null;
  ownerElement: XmlNode | null = null;
  attributes = NO_ATTRIBUTES;
  /** The namespaces that the element declares, by prefix. */
  declarations: Readonly<Record<string, string>> | undefined = undefined;
  /** For the XML view of a JSON payload, what the element stands for. */
  json: { readonly key: string; readonly value: unknown } | undefined = undefined;
  private position = 0;
  private numberedAt = -1;

  constructor(
    readonly nodeType: Kind,
    readonly nodeName = '',
    readonly namespaceURI: string | null = null,
    public nodeValue = '',
  ) {
    const colon = nodeName.indexOf(':');
    this.localName = nodeName.slice(colon + 1);
    this.prefix = colon < 0 ? null : nodeName.slice(0, colon);
  }

  static text(text: string): XmlNode {
    return new XmlNode(KIND.text, '', null, text);
  }

  /** What the DOM calls an attribute's text. */
  get value(): string {
    return this.nodeValue;
  }

  get isElement(): boolean {
    return this.nodeType === KIND.element;
  }

  get isText(): boolean {
    return this.nodeType === KIND.text;
  }

  /** The top of its tree, which for a node in a property is no document. */
  get ownerDocument(): XmlNode {
    return (this.parentNode ?? this.ownerElement)?.ownerDocument ?? this;
  }

  get childNodes(): XmlNode[] {
    const children: XmlNode[] = [];
    for (let child = this.firstChild; child; child = child.nextSibling) children.push(child);
    return children;
  }

  get elements(): XmlNode[] {
    return this.childNodes.filter((child) => child.isElement);
  }

  /** Without that of its child elements. */
  get ownText(): string {
    return this.childNodes.reduce((text, child) => (child.isText ? text + child.nodeValue : text), '');
  }

  /** The new text goes after any child elements. */
  set ownText(text: string) {
    for (const child of this.childNodes) if (child.isText) child.remove();
    if (text !== '') this.append(XmlNode.text(text));
  }

  setAttributes(attributes: XmlNode[]): void {
    for (const attribute of attributes) attribute.ownerElement = this;
    if (attributes.length > 0) this.attributes = attributeList(attributes);
  }

  getAttributeNodeNS(namespace: string | null, name: string): XmlNode | null {
    return this.attributes.find((each) => each.namespaceURI === namespace && each.localName === name) ?? null;
  }

  getAttributeNS(namespace: string | null, name: string): string | undefined {
    return this.getAttributeNodeNS(namespace, name)?.nodeValue;
  }

  /** Takes the node from wherever it was, and puts it before the child `next`, or else last. */
  insert(node: XmlNode, next: XmlNode | null): void {
    if (node === next) return;
    for (let outer: XmlNode | null = this; outer; outer = outer.parentNode)
      if (outer === node)
        throw new ValueError(`the element ${describeValue(node.nodeName)} cannot be moved into itself`);
    node.remove();
    const previous = next ? next.previousSibling : this.lastChild;
    node.parentNode = this;
    node.previousSibling = previous;
    node.nextSibling = next;
    if (previous) previous.nextSibling = node;
    else this.firstChild = node;
    if (next) next.previousSibling = node;
    else this.lastChild = node;
  }

  append(node: XmlNode): XmlNode {
    this.insert(node, null);
    return node;
  }

  remove(): void {
    changes++;
    const { parentNode: parent, previousSibling: previous, nextSibling: next } = this;
    if (!parent) return;
    if (previous) previous.nextSibling = next;
    else parent.firstChild = next;
    if (next) next.previousSibling = previous;
    else parent.lastChild = previous;
    this.parentNode = this.previousSibling = this.nextSibling = null;
  }

  copy(): XmlNode {
    const copy = new XmlNode(this.nodeType, this.nodeName, this.namespaceURI, this.nodeValue);
    copy.declarations = this.declarations;
    copy.json = this.json;
    if (this.attributes.length > 0) copy.setAttributes(this.attributes.map((attribute) => attribute.copy()));
    for (let child = this.firstChild; child; child = child.nextSibling) copy.append(child.copy());
    return copy;
  }

  /** The other may be one of the library's own namespace nodes, which follows its element. */
  compareDocumentPosition(other: XmlNode | { readonly ownerElement: XmlNode }): number {
    const place = other instanceof XmlNode ? other.place() : other.ownerElement.place() + 0.5;
    return place < this.place() ? PRECEDING : FOLLOWING;
  }

  private place(): number {
    if (this.numberedAt !== changes) this.ownerDocument.number();
    return this.position;
  }

  private number(): void {
    this.position = ++lastPosition;
    this.numberedAt = changes;
    for (const attribute of this.attributes) attribute.number();
    for (let child = this.firstChild; child; child = child.nextSibling) child.number();
  }
}
