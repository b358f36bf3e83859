import { createRequire } from 'node:module';
import { guessOrList } from '../../catalog/suggest.js';
import { ValueReader } from '../../connectors/values/read.js';
import { type Field, isWholeRecord, type Mapping, type Message, messageOf, ValueError } from '../../sdk/index.js';
import type { ChosenMapping } from './configure.js';

// Most apps have no paths and no patterns, and should not wait for these to load.
const require = createRequire(import.meta.url);
const jsonPaths = (): typeof import('../../library/json/path.js') => require('../../library/json/path.js');
const regexes = (): typeof import('../../library/shared/regex/index.js') =>
  require('../../library/shared/regex/index.js');

/** An event, or its values in the order of the stream. */
type Row = object;

export interface Decoded {
  readonly rows: Row[];
  readonly faults: { readonly reason: unknown; readonly input: unknown }[];
}

export interface Decoder {
  /** The transport properties that it reads. */
  readonly properties: readonly string[];
  decode(message: Message): Decoded;
}

const PROPERTY = /^trp:/i;
const utf8 = new TextDecoder('utf-8', { fatal: true });

const asItIs = ({ payload }: Message): Decoded => ({ rows: [payload as Row], faults: [] });

export function decoderFor(mapping: ChosenMapping | undefined): Decoder {
  if (!mapping) return { properties: [], decode: asItIs };
  const { definition, context } = mapping;
  const paths = pathsOf(mapping);
  const isProperty = (_: unknown, index: number): boolean => PROPERTY.test(paths?.[index] ?? '');
  const isMapped = (_: unknown, index: number): boolean => !isProperty(_, index);
  const reader = new ValueReader({});
  const properties = context.fields
    .map(({ type }, index) => ({ index, name: paths?.[index]?.replace(PROPERTY, '') ?? '', read: reader.json(type) }))
    .filter(isProperty);

  let current: Decoded = { rows: [], faults: [] };
  let extras: unknown[] = [];
  const read = definition.decoder?.({
    ...context,
    fields: context.fields.filter(isMapped),
    paths: paths?.filter(isMapped),
    jsonPath(text) {
      const path = jsonPaths().jsonPath(text);
      return (document) => path.read(document, true);
    },
    regex: (pattern) => regexes().javaRegex(pattern),
    emit(values) {
      for (let at = 0; at < extras.length; at++) values.splice(properties[at]?.index ?? 0, 0, extras[at]);
      current.rows.push(values);
    },
    reject: (reason, input) => current.faults.push({ reason, input }),
  });
  const readProperties = (given: Message['properties'] = {}): unknown[] =>
    properties.map(({ name, read }) => {
      try {
        return Object.hasOwn(given, name) ? read(given[name]) : null;
      } catch (error) {
        throw new ValueError(`trp:${name}: ${messageOf(error)}`);
      }
    });

  return {
    properties: properties.map(({ name }) => name),
    decode(message) {
      let { payload } = message;
      const isEvent = typeof payload === 'object' && !(payload instanceof Uint8Array);
      if (isEvent && definition.body !== 'object') return asItIs(message);
      current = { rows: [], faults: [] };
      try {
        payload = bodyOf(payload, definition.body);
        if (properties.length > 0) extras = readProperties(message.properties);
        read?.(payload, message.heading);
        return current;
      } catch (reason) {
        return { rows: [], faults: [{ reason, input: payload }] };
      }
    },
  };
}

function bodyOf(payload: Message['payload'], body: Mapping['body']): Message['payload'] {
  if (body === 'bytes') return typeof payload === 'string' ? Buffer.from(payload) : payload;
  if (body === 'object' || !(payload instanceof Uint8Array)) return payload;
  try {
    return utf8.decode(payload);
  } catch {
    throw new ValueError('the message is not UTF-8 text');
  }
}

/** What `@attributes` says of each field, by name or by position. */
function pathsOf({ detail, context: { fields } }: ChosenMapping): string[] | undefined {
  if (!detail) return undefined;
  if (isWholeRecord(fields)) throw new Error('"attributes" needs "columns"');
  const { elements } = detail;
  const names = fields.map(({ name }: Field) => name);
  if (elements.every(({ key }) => key === undefined)) {
    if (elements.length === fields.length) return elements.map(({ value }) => value);
    throw new Error(`@attributes has ${elements.length} values for the attributes ${names.join(', ')}`);
  }
  for (const { key } of elements) {
    if (key === undefined) throw new Error('@attributes must name all of its values or none');
    if (!names.includes(key))
      throw new Error(`@attributes names "${key}", which is no attribute. ${guessOrList(key, names, 'There are')}`);
  }
  return names.map((name) => {
    const element = elements.find(({ key }) => key === name);
    if (element) return element.value;
    throw new Error(`@attributes does not say where to find ${name}`);
  });
}
