import { plainText, toText } from '../../sdk/index.js';
import { JsonEval, jsonEvalIn } from './json-path.js';
import type { Message } from './message.js';
import type { XmlNode } from './xml/node.js';
import { writeXml } from './xml/write.js';
import { XPath } from './xpath.js';

export type Path = XPath | JsonEval;

/** An XPath's prefixes are those in scope at `element`. */
export function pathOf(text: string, element: XmlNode): Path {
  const jsonPath = jsonEvalIn(text);
  return jsonPath === undefined ? new XPath(text, (prefix) => namespaceAt(element, prefix)) : new JsonEval(jsonPath);
}

function namespaceAt(element: XmlNode | null, prefix: string): string | undefined {
  if (!element) return prefix === 'xml' ? 'http://www.w3.org/XML/1998/namespace' : undefined;
  return element.declarations?.[prefix] ?? namespaceAt(element.parentNode, prefix);
}

/** What a path gives, as one text. An element gives its own text, or its XML if it has none. */
export function textAt(path: Path, message: Message): string {
  if (path instanceof JsonEval) {
    const value = path.find(message.json);
    return value === undefined ? '' : plainText(value);
  }
  const result = path.evaluate(message);
  if (typeof result !== 'object') return toText(result, 'double');
  return result
    .map((node) => (node.firstChild || node.isElement ? node.ownText.trim() || writeXml(node) : node.nodeValue))
    .join('');
}
