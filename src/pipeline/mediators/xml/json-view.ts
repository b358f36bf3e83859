import { isPlainObject, parseJson, plainText } from '../../../sdk/index.js';
import { KIND, XmlNode } from './node.js';

// Synapse's XML view of JSON: <jsonObject> or <jsonArray>, with an element for each member. An array under a key is an
// element of that name for each of its members, after the instruction <?xml-multiple name?>.

const MULTIPLE = 'xml-multiple';
const PRIMITIVE = /^(?:true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)$/;

export function viewOfJson(value: unknown): XmlNode {
  return elementFor(Array.isArray(value) ? 'jsonArray' : 'jsonObject', value);
}

function nameFor(key: string): string {
  return key.replace(/[^\p{L}\p{N}_.-]/gu, '_').replace(/^(?![\p{L}_])/u, '_');
}

function elementFor(key: string, value: unknown): XmlNode {
  const element = new XmlNode(KIND.element, nameFor(key));
  element.json = { key, value };
  if (Array.isArray(value)) for (const member of value) element.append(elementFor('jsonElement', member));
  else if (!isPlainObject(value)) element.ownText = value === null ? '' : plainText(value);
  else {
    for (const [name, member] of Object.entries(value)) {
      const isList = Array.isArray(member);
      if (isList)
        element.append(new XmlNode(KIND.instruction, MULTIPLE, null, nameFor(name))).json = {
          key: name,
          value: member,
        };
      for (const each of isList ? member : [member]) element.append(elementFor(name, each));
    }
  }
  return element;
}

export function isJsonView({ nodeName }: XmlNode): boolean {
  return nodeName === 'jsonObject' || nodeName === 'jsonArray';
}

/** What was not edited comes back as it was. A new text that looks like a number or a boolean is one. */
export function jsonOfView(element: XmlNode): unknown {
  const was = element.json?.value;
  if (Array.isArray(was) || element.nodeName === 'jsonArray') return element.elements.map(jsonOfView);
  const members = new Map<string, { isList: boolean; values: unknown[] }>();
  const memberFor = (key: string) => {
    const member = members.get(key) ?? { isList: false, values: [] };
    members.set(key, member);
    return member;
  };
  for (const { localName, nodeValue } of element.attributes) memberFor(`@${localName}`).values.push(nodeValue);
  for (const child of element.childNodes) {
    if (child.isElement) memberFor(child.json?.key ?? child.localName).values.push(jsonOfView(child));
    else if (child.nodeName === MULTIPLE) memberFor(child.json?.key ?? child.nodeValue.trim()).isList = true;
  }
  const text = element.ownText;
  if (members.size === 0 && !((isPlainObject(was) || isJsonView(element)) && text.trim() === ''))
    return scalarOf(text, was);
  if (text.trim() !== '') memberFor('$').values.push(scalarOf(text, undefined));
  return Object.fromEntries(
    Array.from(members, ([key, { isList, values }]) => [key, isList || values.length > 1 ? values : values[0]]),
  );
}

function scalarOf(text: string, was: unknown): unknown {
  if (typeof was === 'string') return text;
  if (text === '') return null;
  if (was !== undefined && plainText(was) === text) return was;
  return PRIMITIVE.test(text) ? parseJson(text, false) : text;
}
