import { type Document, isMap, isNode, isScalar, parseDocument } from 'yaml';
import * as z from 'zod/mini';
import type { Blame, SettingsFile } from './settings.js';
import { didYouMean, type Problem, placeAt, SourceError } from './source-error.js';

export const FUNCTION_NAME = /^[A-Za-z_][\w-]*(:[A-Za-z_]\w*)?$/;

/** A group of settings. Its message for an unknown key lists the known ones, to be matched against later. */
function group<Shape extends z.core.$ZodLooseShape>(shape: Shape, example: string) {
  return z.strictObject(shape, {
    error: ({ code }) => (code === 'unrecognized_keys' ? Object.keys(shape).join(', ') : `Expected ${example}`),
  });
}

/** Lets a group be written as only the text of its main key. */
function shorthand<Schema extends z.ZodMiniType>(key: string, schema: Schema) {
  return z.pipe(
    z.transform((value): unknown => (typeof value === 'string' ? { [key]: value } : value)),
    schema,
  );
}

function byName<Schema extends z.ZodMiniType>(schema: Schema) {
  return z.nullish(
    z.record(z.string().check(z.regex(FUNCTION_NAME)), schema, {
      error: ({ code }) =>
        code === 'invalid_key' ? 'A name looks like "fee" or "trade:fee"' : 'Expected lines of "name: …"',
    }),
  );
}

const text = z.string({
  error: ({ input, path }) =>
    input === undefined ? `"${String(path?.at(-1))}" is missing` : 'Expected text: put the value in quotes',
});
const optionalText = z.optional(text);

const mapping = group(
  { module: optionalText, class: optionalText, export: optionalText, signature: optionalText, parameter: optionalText },
  '{ module: …, export: … }',
).check(z.refine((entry) => 'module' in entry !== 'class' in entry, 'Give either "module" or "class"'));

const alias = group({ for: text, parameter: optionalText }, "a function's name, or { for: …, parameter: … }");

const allowedModule = group(
  {
    module: text,
    exports: z.optional(z.record(z.string(), z.nullable(text), 'Expected lines of "export: signature"')),
  },
  "a module's name, or { module: …, exports: … }",
);

const schema = group(
  {
    names: byName(shorthand('module', mapping)),
    aliases: byName(shorthand('for', alias)),
    allow: z.nullish(z.array(shorthand('module', allowedModule), 'Expected a list, with a "- " before each module')),
  },
  '"names:", "aliases:" or "allow:"',
);

/** Throws a `SourceError` with all that is wrong. The document still has its comments, for editing. */
export function parseSettings(file: string, source: string): SettingsFile & { readonly document: Document } {
  const document = parseDocument(source, { prettyErrors: false });
  const [syntaxError] = document.errors;
  if (syntaxError) {
    throw new SourceError([{ message: syntaxError.message, place: placeAt(file, source, syntaxError.pos[0]) }]);
  }
  const blame: Blame = (keys, message, hint) => {
    const [start, end] = rangeOf(document, keys);
    return { message, hint, place: placeAt(file, source, start, end - start) };
  };
  const parsed = schema.safeParse(valueOfDocument(document, blame) ?? {});
  if (!parsed.success) throw new SourceError(parsed.error.issues.flatMap((issue) => problemsOf(issue, blame)));
  const { names, aliases, allow } = parsed.data;
  return { settings: { names: names ?? {}, aliases: aliases ?? {}, allow: allow ?? [] }, blame, document };
}

function valueOfDocument(document: Document, blame: Blame): unknown {
  try {
    return document.toJS();
  } catch (error) {
    if (!(error instanceof ReferenceError)) throw error;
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
