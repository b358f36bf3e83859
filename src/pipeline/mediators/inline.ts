import { toJson } from '../../sdk/index.js';
import { JsonEval } from './json-path.js';
import type { Message } from './message.js';
import { type Path, pathOf, textAt } from './paths.js';
import type { XmlNode } from './xml/node.js';
import { elementIn } from './xml/read.js';

/** Splitting by it gives text and paths by turns. */
const PLACEHOLDER = /\{([^\s",<>}\]{]+)\}/;
const BARE_WORD = /^[^\s"'/\\;#={}[\]:,]*$/;

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Fills in the `{xpath}` and `{json-eval(…)}` of a text. Within JSON, a value cannot break out of its place. */
export function template(text: string, element: XmlNode): (message: Message) => string {
  const pieces = text.split(PLACEHOLDER);
  const makesJson = /^\s*[[{"]/.test(pieces[0] ?? '');
  let inString = false;
  const parts = pieces.map((piece, index): ((message: Message) => string) => {
    if (index % 2 === 0) {
      if (piece.replace(/\\.|[^"]/gs, '').length % 2 === 1) inString = !inString;
      return () => piece;
    }
    const path = pathOf(piece, element);
    if (!inString) return (message) => asToken(textAt(path, message), path, makesJson);
    return (message) => (makesJson ? toJson(textAt(path, message)).slice(1, -1) : textAt(path, message));
  });
  return (message) => parts.map((part) => part(message)).join('');
}

function asToken(value: string, path: Path, makesJson: boolean): string {
  if (isJson(value)) return value;
  if (makesJson) return toJson(value);
  const isBare = BARE_WORD.test(value) && !(value === '' && path instanceof JsonEval);
  return isBare || elementIn(value) ? value : `"${value}"`;
}

/** An element, or a text with placeholders. One that has some may turn out to be XML. */
export function inlineContent(holder: XmlNode): ((message: Message) => XmlNode | string) | undefined {
  const [element] = holder.elements;
  if (element) {
    if (!PLACEHOLDER.test(element.ownText)) return () => element.copy();
    const fill = template(element.ownText, element);
    return (message) => Object.assign(element.copy(), { ownText: fill(message) });
  }
  const text = holder.ownText;
  if (text.trim() === '') return undefined;
  if (!PLACEHOLDER.test(text)) return () => text;
  const fill = template(text, holder);
  return (message) => {
    const filled = fill(message);
    return elementIn(filled) ?? filled;
  };
}
