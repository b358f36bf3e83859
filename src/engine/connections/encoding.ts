import { guessOrList } from '../../catalog/suggest.js';
import { templateFiller } from '../../connectors/mappings/template.js';
import { ArgumentError, type Field, type NamedRow, type Outgoing, type Sink, type Template } from '../../sdk/index.js';
import type { Config } from './configure.js';

type Options = Outgoing['options'];

export interface Encoder {
  readonly heading: string;
  payloadOf(event: NamedRow): string | object;
  optionsOf(event: NamedRow): Options;
}

/** Siddhi also takes three braces, for a value that is not to be escaped. Here all are. */
const PLACEHOLDER = /\{\{\{\s*([^{}]*?)\s*\}\}\}|\{\{\s*([^{}"]*?)\s*\}\}/g;

/** With no fields, as at a pipeline's end, any name will do. */
function parseTemplate(text: string, known: readonly Field[]): Template {
  const texts: string[] = [];
  const fields: Field[] = [];
  const names = known.map(({ name }) => name);
  let end = 0;
  for (const match of text.matchAll(PLACEHOLDER)) {
    const name = match[1] ?? match[2] ?? '';
    const field = known.length === 0 ? ({ name, type: 'any' } as const) : known[names.indexOf(name)];
    if (!field) throw new Error(`{{${name}}} is no attribute. ${guessOrList(name, names, 'There are')}`);
    texts.push(text.slice(end, match.index));
    fields.push(field);
    end = match.index + match[0].length;
  }
  return { texts: [...texts, text.slice(end)], fields };
}

export function encoderFor({ mapping, definition, context: { options, fields } }: Config<Sink>): Encoder {
  const templates = mapping?.detail?.elements.map(({ key, value }) => ({ key, ...parseTemplate(value, fields) }));
  let heading = '';
  const setHeading = (text: string): void => {
    heading = text;
  };
  const encode =
    mapping?.definition.encoder?.({ ...mapping.context, templates, setHeading }) ?? ((event: NamedRow) => event);
  const varying = Object.entries(options).flatMap(([name, value]) => {
    if (typeof value !== 'string' || value.search(PLACEHOLDER) < 0) return [];
    const protect = definition.callbacks.varying?.[name];
    if (!protect) throw new ArgumentError(name, 'cannot vary with the event');
    const fill = templateFiller(parseTemplate(value, fields), (field) => (text) => {
      if (text === null) throw new Error(`${name} needs ${field.name}, which is null`);
      return protect(text);
    });
    return [{ name, fill }];
  });
  return {
    heading,
    payloadOf: heading === '' || definition.callbacks.writesHeading ? encode : (event) => heading + encode(event),
    optionsOf(event) {
      if (varying.length === 0) return options;
      const filled = { ...options };
      for (const { name, fill } of varying) filled[name] = fill(event);
      return filled;
    },
  };
}
