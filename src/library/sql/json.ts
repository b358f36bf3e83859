import { createRequire } from 'node:module';
import type * as LosslessJson from 'lossless-json';
import { isPlainObject, scalar, ValueError } from '../../sdk/index.js';
import { cached } from '../shared/cache.js';
import { prepared } from '../shared/prepared.js';

const STEP = /\.([^.[*]+)|\[(\d+)\]|\['([^']*)'\]/gy;
/** Only a text with this many digits in a row can hold a number that JSON.parse would change. */
const LONG_NUMBER = /\d{16}/;

const stepsOf = cached((path): (string | number)[] => {
  const steps = [...path.slice(1).matchAll(STEP)];
  if (`$${steps.map(([step]) => step).join('')}` !== path) throw new ValueError("must be a path such as $.a[0]['b c']");
  return steps.map(([, name, index, quoted]) => name ?? quoted ?? Number(index));
});

function member(value: unknown, step: string | number): unknown {
  if (typeof step === 'number') return Array.isArray(value) ? value[step] : undefined;
  return isPlainObject(value) && Object.hasOwn(value, step) ? value[step] : undefined;
}

let lossless: typeof LosslessJson | undefined;

function extract(text: string, steps: readonly (string | number)[]): string | null {
  const json = LONG_NUMBER.test(text) ? loadLossless() : JSON;
  try {
    const value = steps.reduce(member, json.parse(text)) ?? null;
    return value === null || typeof value === 'string' ? value : (json.stringify(value) ?? null);
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}

function loadLossless(): typeof LosslessJson {
  lossless ??= createRequire(import.meta.url)('lossless-json') as typeof LosslessJson;
  return lossless;
}

export const getJsonObject = scalar({
  name: 'get_json_object',
  description: 'The part of a JSON text at a path, as text. Null if it has none, or is not JSON.',
  params: { json: 'string', path: 'string' },
  returns: 'string',
  examples: [
    { args: ['{"a":[1,{"b":"x"}]}', '$.a[1].b'], result: 'x' },
    { args: ['{"id":9007199254740993}', '$.id'], result: '9007199254740993' },
  ],
  setup(site) {
    const stepsFor = prepared(site, 'path', stepsOf);
    return (json, path) => extract(json, stepsFor(path));
  },
});
