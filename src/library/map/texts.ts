import { ArgumentError, describeValue, isPlainObject, scalar, toJson } from '../../sdk/index.js';
import { given } from '../shared/arguments.js';
import { asMap } from '../shared/containers.js';
import { parseLenientJson } from '../shared/lenient-json.js';
import { mapOf } from './entries.js';
import { elementsFor, mapFromXml, mapToXml } from './xml.js';

function withMaps(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withMaps);
  if (!isPlainObject(value)) return value;
  const map = new Map();
  for (const key of Object.keys(value)) map.set(key, withMaps(value[key]));
  return map;
}

const createFromJson = scalar({
  name: 'map:createFromJSON',
  description: 'Reads a JSON object as a map, with maps and lists inside it. Single quotes are allowed.',
  params: { json: 'string?' },
  returns: 'object',
  examples: [{ args: ["{'a': [1, null]}"], result: mapOf({ a: [1, null] }) }],
  call(json) {
    const value = parseLenientJson(given(json, 'json'));
    if (isPlainObject(value)) return withMaps(value);
    throw new ArgumentError('json', `must hold an object, got ${describeValue(json)}`);
  },
});

const createFromXml = scalar({
  name: 'map:createFromXML',
  description:
    'Reads the children of the root element as a map, by name; of equal names the last wins. An element with ' +
    'children is a map, and any other a bool, a number or text. Attributes are ignored.',
  params: { xml: 'string?' },
  returns: 'object',
  examples: [{ args: ['<gate><id>3</id><site>Åby</site></gate>'], result: mapOf({ id: 3, site: 'Åby' }) }],
  call: (xml) => mapFromXml(given(xml, 'xml')),
});

const toJsonText = scalar({
  name: 'map:toJSON',
  description: 'A map as compact JSON.',
  params: { map: 'any?' },
  returns: 'string',
  examples: [{ args: [mapOf({ a: [1, 'é'] })], result: '{"a":[1,"é"]}' }],
  call: (map) => toJson(asMap(map)),
});

const toXml = scalar({
  name: 'map:toXML',
  description:
    'An XML element for each entry of a map, or for each member of a list in it, all within `root` if given.',
  params: { map: 'any?', 'root?': 'const string' },
  returns: 'string',
  examples: [{ args: [mapOf({ rule: 'a<b' }), 'gate'], result: '<gate><rule>a&lt;b</rule></gate>' }],
  setup({ constants: { root } }) {
    if (typeof root === 'string') elementsFor(root, null);
  },
  call: (map, root) => (root === undefined ? mapToXml(asMap(map)) : elementsFor(root, asMap(map))),
});

export const textFunctions = [createFromJson, createFromXml, toJsonText, toXml];
