import { FUNCTION_NAME } from '../sdk/definition.js';
import type { Document } from '../vendor/yaml.js';
import { z } from '../vendor/zod-mini.js';
import type { SettingsFile } from './settings.js';
import { group, parseYaml, text } from './yaml-file.js';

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
  // Every value is text as it was written, so that `parameter: 1.50` needs no quotes.
  const { data, blame, document } = parseYaml(file, source, schema, { schema: 'failsafe', customTags: ['null'] });
  const { names, aliases, allow } = data;
  return { settings: { names: names ?? {}, aliases: aliases ?? {}, allow: allow ?? [] }, blame, document };
}
