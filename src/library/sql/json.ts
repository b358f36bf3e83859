import { isPlainObject, parseJson, plainText, scalar, ValueError } from '../../sdk/index.js';
import { cached } from '../shared/cache.js';
import { prepared } from '../shared/prepared.js';

const STEP = /\.([^.[*]+)|\[(\d+)\]|\['([^']*)'\]/gy;
const stepsOf = cached((path): (string | number)[] => {
  const steps = [...path.slice(1).matchAll(STEP)];
  if (`$${steps.map(([step]) => step).join('')}` !== path) throw new ValueError("must be a path such as $.a[0]['b c']");
  return steps.map(([, name, index, quoted]) => name ?? quoted ?? Number(index));
});

function member(value: unknown, step: string | number): unknown {
  if (typeof step === 'number') return Array.isArray(value) ? value[step] : undefined;
  return isPlainObject(value) && Object.hasOwn(value, step) ? value[step] : undefined;
}

function extract(text: string, steps: readonly (string | number)[]): string | null {
  try {
    const value = steps.reduce(member, parseJson(text, true)) ?? null;
    return value === null ? null : plainText(value);
  } catch (error) {
    // JSON that is past a limit is still JSON, so it must not pass for a text that is none.
    if ((error instanceof ValueError ? error.cause : error) instanceof SyntaxError) return null;
    throw error;
  }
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
