import { type CallSite, deepCopy, type ResultSpec, type Scalar, scalar, table, toJson } from '../../sdk/index.js';
import { parseJavaDouble, parseJavaInt, parseJavaLong } from '../shared/numbers.js';
import { prepared } from '../shared/prepared.js';
import { checkDocumentType, documentOf } from './documents.js';
import { type JsonPath, jsonPath } from './path.js';

export function pathFor(site: CallSite): (text: string | null) => JsonPath {
  checkDocumentType(site);
  return prepared(site, 'path', jsonPath);
}

const read = (json: unknown, path: JsonPath): unknown => path.read(documentOf(json), typeof json === 'string');

const SAMPLE = '{"open":true,"depth":2.5,"pumps":[{"id":"p1","kw":4},{"id":"p2","kw":11}]}';

function getter(
  name: string,
  description: string,
  returns: ResultSpec,
  convert: (found: unknown, path: JsonPath) => unknown,
  [path, result]: readonly [string, unknown],
): Scalar {
  return scalar({
    name,
    description,
    params: { json: 'any?', path: 'string?' },
    returns: () => returns,
    examples: [{ args: [SAMPLE, path], result }],
    setup(site) {
      const pathOf = pathFor(site);
      return (json, text) => {
        const path = pathOf(text);
        return convert(read(json, path), path);
      };
    },
  });
}

function single(found: unknown): unknown {
  return Array.isArray(found) && found.length === 1 ? found[0] : found;
}

function typedGetter(
  name: string,
  type: ResultSpec,
  convert: (value: string | number) => unknown,
  example: readonly [string, unknown],
): Scalar {
  const description = `The ${type} at a path, even if it is in quotes or alone in an array. Null if there is none.`;
  const convertFound = (found: unknown): unknown => {
    const value = single(found) ?? null;
    return typeof value === 'object' ? null : convert(typeof value === 'number' ? value : String(value));
  };
  return getter(name, description, type, convertFound, example);
}

const toInt = (value: string | number) => (value === ((value as number) | 0) ? value | 0 : parseJavaInt(String(value)));
const toDouble = (value: string | number) => (typeof value === 'number' ? value : parseJavaDouble(value));

function toLong(value: string | number): unknown {
  if (typeof value === 'string') return parseJavaLong(value);
  return Number.isSafeInteger(value) ? value + 0 : null;
}

function toFloat(value: string | number): number | null {
  const double = toDouble(value);
  return double === null ? null : Math.fround(double);
}

function toBool(value: string | number): boolean | null {
  const word = String(value).toLowerCase();
  return word === 'true' || word === 'false' ? word === 'true' : null;
}

function toStringOrNull(found: unknown): string | null {
  if (found === undefined || found === null) return null;
  return typeof found === 'string' ? found : toJson(found);
}

function tokenizer(name: string, type: 'string' | 'object', result: unknown[][]) {
  const [element, lone] = type === 'string' ? [toJson, toStringOrNull] : [deepCopy, deepCopy];
  return table({
    name,
    description:
      `A row for each element of the array at a path, or one for any other value, as ${type === 'string' ? 'JSON text' : 'an object'}. ` +
      'Where there is nothing: no row, or one with null if `dropMissing` is false.',
    params: { json: 'any?', path: 'string?', 'dropMissing?': 'const bool' },
    columns: { jsonElement: type },
    examples: [{ args: [SAMPLE, '$.pumps[*].id'], result }],
    setup(site) {
      const pathOf = pathFor(site);
      return {
        process(ctx, json, path, dropMissing = true) {
          const found = read(json, pathOf(path)) ?? [];
          if (!Array.isArray(found)) ctx.emit(lone(found));
          else if (found.length === 0 && !dropMissing) ctx.emit(null);
          else for (const member of found) ctx.emit(element(member));
        },
      };
    },
  });
}

export const readingFunctions = [
  typedGetter('json:getInt', 'int', toInt, ["$.pumps[?(@.id == 'p2')].kw", 11]),
  typedGetter('json:getLong', 'long', toLong, ['$.pumps[0].kw', 4]),
  typedGetter('json:getFloat', 'float', toFloat, ['$.depth', 2.5]),
  typedGetter('json:getDouble', 'double', toDouble, ['depth', 2.5]),
  typedGetter('json:getBool', 'bool', toBool, ['$.open', true]),
  getter(
    'json:getString',
    'The string at a path, or any other value there as compact JSON. Null if there is none.',
    'string',
    toStringOrNull,
    ['$..id', '["p1","p2"]'],
  ),
  getter(
    'json:getObject',
    'The value at a path, or the list of its matches if it has not just one. Null if the path is missing.',
    'object',
    (found, path) => deepCopy(path.lists ? single(found) : found) ?? null,
    ['$.pumps[-1]', { id: 'p2', kw: 11 }],
  ),
  getter(
    'json:isExists',
    'Whether a path leads to anything, even to null.',
    'bool',
    (found, path) => found !== undefined && !(path.lists && (found as unknown[]).length === 0),
    ['$.pumps[2]', false],
  ),
  tokenizer('json:tokenize', 'string', [['"p1"'], ['"p2"']]),
  tokenizer('json:tokenizeAsObject', 'object', [['p1'], ['p2']]),
];
