import { type Document, isMap, isNode, isScalar, type ParseOptions, type SchemaOptions } from '../vendor/yaml.js';
import { z } from '../vendor/zod-mini.js';
import { pastingHint } from './pasted-yaml.js';
import type { Blame } from './settings.js';
import { type Problem, placeAt, SourceError } from './source-error.js';
import { didYouMean } from './suggest.js';
import { parseYamlDocument } from './yaml-document.js';

/** A group of settings. Its message for an unknown key lists the known ones, to be matched against later. */
export function group<Shape extends z.core.$ZodLooseShape>(shape: Shape, example: string) {
  return z.strictObject(shape, {
    error: ({ code }) => (code === 'unrecognized_keys' ? Object.keys(shape).join(', ') : `Expected ${example}`),
  });
}

export const text = z.string({
  error: ({ input, path }) =>
    input === undefined ? `"${String(path?.at(-1))}" is missing` : 'Expected text: put the value in quotes',
});

/** Reads YAML of a known shape, or throws a `SourceError` with all that is wrong. */
export function parseYaml<Data>(
  file: string,
  source: string,
  schema: z.ZodMiniType<Data>,
  options?: ParseOptions & SchemaOptions,
) {
  const { document, error: syntaxError } = parseYamlDocument(source, options);
  if (syntaxError) {
    throw new SourceError([
      { message: syntaxError.message, hint: pastingHint(source), place: placeAt(file, source, syntaxError.pos[0]) },
    ]);
  }
  const blame: Blame = (keys, message, hint) => {
    const [start, end] = rangeOf(document, keys);
    return { message, hint, place: placeAt(file, source, start, end - start) };
  };
  const parsed = schema.safeParse(valueOfDocument(document, blame) ?? {});
  if (!parsed.success) throw new SourceError(parsed.error.issues.flatMap((issue) => problemsOf(issue, blame)));
  return { data: parsed.data, blame, document };
}

function valueOfDocument(document: Document, blame: Blame): unknown {
  try {
    return document.toJS();
  } catch (error) {
    if (!(error instanceof ReferenceError)) throw error;
    if (error.message.startsWith('Excessive'))
      throw new SourceError([blame([], 'The aliases here repeat an anchor more than 100 times')]);
    throw new SourceError([blame([], error.message, 'Put quotes around a value that starts with "*".')]);
  }
}

function problemsOf(issue: z.core.$ZodIssue, blame: Blame): Problem[] {
  if (issue.code !== 'unrecognized_keys') return [blame(issue.path, issue.message)];
  return issue.keys.map((key) => {
    const hint = didYouMean(key, issue.message.split(', ')) ?? `The keys here are ${issue.message}.`;
    return blame([...issue.path, key], `Unknown key "${key}"`, hint);
  });
}

/** Where the last of the keys is written, or else the nearest before it that is. */
function rangeOf(document: Document, keys: readonly PropertyKey[]): readonly [number, number, ...number[]] {
  if (keys.length === 0) return [0, 1];
  const parent = document.getIn(keys.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === keys.at(-1))?.key
    : document.getIn(keys, true);
  return (isNode(node) ? node.range : undefined) ?? rangeOf(document, keys.slice(0, -1));
}
