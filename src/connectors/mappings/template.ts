import type { Field, NamedRow, Template } from '../../sdk/index.js';
import { textSpeller } from '../values/write.js';

/** Gives what stands in a template for an attribute's text. */
export type Protector = (text: string | null, value: unknown) => string;

/** @param protectorFor Gets each attribute, and all of the template's own text before it. */
export function templateFiller(
  { texts, fields }: Template,
  protectorFor: (field: Field, before: string) => Protector,
): (event: NamedRow) => string {
  const parts = fields.map((field, index) => ({
    name: field.name,
    spell: textSpeller(field.type),
    protect: protectorFor(field, texts.slice(0, index + 1).join('')),
    after: texts[index + 1] ?? '',
  }));
  const [first = ''] = texts;
  return (event) => {
    let text = first;
    for (const { name, spell, protect, after } of parts) {
      const value = Object.hasOwn(event, name) ? (event[name] ?? null) : null;
      text += protect(value === null ? null : spell(value), value) + after;
    }
    return text;
  };
}

/** The template of a mapping whose `@payload` is one text. */
export function onlyTemplate(templates: readonly Template[] | undefined): Template | undefined {
  if (templates && templates.length !== 1) throw new Error('@payload takes one text');
  return templates?.[0];
}
