import { ArgumentError, type CallSite, describeValue, plainText } from '../../sdk/index.js';
import { argumentFor } from '../core/arguments.js';
import { entriesOf, isMap } from '../shared/containers.js';
import { parseLenientJson } from '../shared/lenient-json.js';

const LONGEST_REMEMBERED = 2 ** 20;

/** A query usually reads several paths from one text, which is then parsed once. */
let latest: { readonly text: string; readonly document: unknown } | undefined;

/** What a text holds, or a map or list as it is. The result is shared, so the caller copies what it hands on. */
export function documentOf(json: unknown): unknown {
  if (typeof json === 'object' && json !== null) return json;
  if (typeof json !== 'string') {
    throw new ArgumentError('json', `must be JSON text, a map or a list, got ${describeValue(json)}`);
  }
  if (latest?.text === json) return latest.document;
  const document = parseLenientJson(json);
  if (json.length <= LONGEST_REMEMBERED) latest = { text: json, document };
  return document;
}

export function checkDocumentType(site: CallSite): void {
  const { type } = argumentFor(site, 'json');
  if (!/^(string|object|any)$|</.test(type)) {
    throw new ArgumentError('json', `must be JSON text, a map or a list, not ${type}`);
  }
}

/** A copy in which every map is a plain object, as JSON has them. */
export function plainCopy(value: unknown): unknown {
  if (typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map(plainCopy);
  if (!isMap(value)) return value;
  return Object.fromEntries(Array.from(entriesOf(value), ([key, member]) => [plainText(key), plainCopy(member)]));
}
