import { parseLenientJson } from '../../library/shared/lenient-json.js';
import { parseJavaDouble, parseJavaLong } from '../../library/shared/numbers.js';
import { javaRegex } from '../../library/shared/regex/index.js';
import { checkerFor, describeValue, toJson, toText, ValueError } from '../../sdk/index.js';
import type { ConfigElement, Mediator } from './element.js';
import type { Message, Property } from './message.js';
import { pathOf, textAt } from './paths.js';
import { elementIn } from './xml/read.js';
import { XPath } from './xpath.js';

const SCOPES = [
  'default',
  'axis2',
  'transport',
  'operation',
  'axis2-client',
  'registry',
  'system',
  'trace',
  'analytics',
] as const;
const TYPES = ['STRING', 'INTEGER', 'LONG', 'SHORT', 'FLOAT', 'DOUBLE', 'BOOLEAN', 'OM', 'JSON'] as const;
type PropertyType = (typeof TYPES)[number];

const NUMBER_TYPES = { INTEGER: 'int', LONG: 'long', SHORT: 'short', FLOAT: 'float', DOUBLE: 'double' } as const;

export function propertyMediator(element: ConfigElement): Mediator['mediate'] {
  element.allow('name', 'value', 'expression', 'type', 'scope', 'action', 'pattern', 'group');
  const key = { name: element.required('name'), scope: element.choice('scope', SCOPES) };
  if (element.choice('action', ['set', 'remove']) === 'remove')
    return (message) => void message.properties(key.scope).delete(key.name);
  const read = element.checking(() => readerOf(element));
  return (message) => message.set(key, read(message));
}

function readerOf(element: ConfigElement): (message: Message) => Property {
  const type = element.choice('type', TYPES);
  const narrow = narrowingOf(element);
  const value = element.optional('value');
  if (value !== undefined) {
    const read = (): Property => converted(narrow(value), type);
    read();
    return read;
  }
  const expression = element.optional('expression');
  if (expression === undefined) {
    const [child = element.refuse('This <property> needs a value, an expression or a child element')] =
      element.node.elements;
    return () => child.copy();
  }
  const path = pathOf(expression, element.node);
  return (message) => {
    const found = type === 'OM' && path instanceof XPath ? path.evaluate(message) : [];
    const [only, second] = typeof found === 'object' ? found : [];
    // An element that holds XML as text is parsed; any other is taken as it is.
    if (only?.isElement && !second) return elementIn(only.ownText) ?? only.copy();
    return converted(narrow(textAt(path, message)), type);
  };
}

function narrowingOf(element: ConfigElement): (text: string) => string {
  const pattern = element.optional('pattern');
  if (pattern === undefined) return (text) => text;
  const { groupCount } = javaRegex(pattern);
  const group = element.optional('group') ?? '0';
  if (!/^\d+$/.test(group)) element.refuse(`The group must be a number, not "${group}"`);
  if (Number(group) > groupCount) return () => '';
  const whole = javaRegex(`\\A(?:${pattern})\\z`);
  return (text) => whole.find(text)?.[Number(group)] ?? '';
}

function converted(text: string, type: PropertyType): Property {
  const fail = (): never => {
    throw new ValueError(`${describeValue(text)} is not of the type ${type}`);
  };
  if (type === 'STRING') return text;
  if (type === 'OM') return elementIn(text) ?? fail();
  if (type === 'JSON') return toJson(/^\s*[[{]/.test(text) ? parseLenientJson(text) : jsonOrText(text));
  if (type === 'BOOLEAN') return { primitive: String(/^(true|yes|1)$/i.test(text)) };
  const number = parseJavaLong(text) ?? parseJavaDouble(text) ?? fail();
  return { primitive: toText(checkerFor(NUMBER_TYPES[type])(number), NUMBER_TYPES[type]) };
}

/** What a text holds if it is JSON, and otherwise the text. */
export function jsonOrText(text: string): unknown {
  try {
    return parseLenientJson(text);
  } catch {
    return text;
  }
}
