import { readFileSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { reasonOf } from '../../catalog/file-errors.js';
import { childOf, entriesOf, FieldPath, isMap, plainValue, Typed, type Value } from '../../library/el/record/index.js';
import { plainCopy } from '../../library/json/documents.js';
import { CompileError } from '../../plan/compile-error.js';
import type { Span } from '../../plan/diagnostic.js';
import { Refusal } from '../../plan/problems.js';
import { keyOf, ValueError } from '../../sdk/index.js';
import { expression, fieldPath, group, listOf, pairsOf, targetPath, text, verbatim } from '../settings/index.js';
import { spanIn } from '../settings/written.js';
import { editor } from '../stage.js';
import { missing, put, spell } from '../stages/fields.js';
import type { Mediators } from './api.js';
import { mediators } from './index.js';

type Fault = CompileError['diagnostics'][number];

async function load(
  xml: string,
  file: string,
  place: (fault: Fault) => { message?: string; span: Span },
): Promise<Mediators> {
  try {
    return await mediators(xml, { file });
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    throw new Refusal(error.diagnostics.map((fault) => ({ ...fault, ...place(fault) })));
  }
}

function readText(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    throw new ValueError(`cannot read ${file}${isAbsolute(file) ? '' : ` in ${process.cwd()}`}: ${reasonOf(error)}`);
  }
}

/** Gives back their field types to the values that the mediators left in place. */
function withTypesOf(before: Value | undefined, after: Value): Value {
  if (before instanceof Typed) return keyOf(before.value) === keyOf(after) ? before : after;
  if (Array.isArray(after)) return after.map((member, index) => withTypesOf(childOf(before, index), member));
  if (!isMap(after)) return after;
  const entries = entriesOf(after).map(([name, member]) => [name, withTypesOf(childOf(before, name), member)] as const);
  return before instanceof Map ? new Map(entries) : Object.fromEntries(entries);
}

export const mediate = editor({
  key: 'mediate',
  description: 'Runs Enrich and Property mediators on the record, or on a field that holds XML text, a map or a list.',
  settings: group(
    {
      xml: verbatim
        .map((node) => load(node.text, 'xml', ({ span }) => ({ span: spanIn(node, span) })))
        .optional()
        .about('The <enrich> and <property> elements.'),
      file: text
        .map((file, _, { span }) =>
          load(readText(file), file, ({ line, column, message }) => ({
            message: `${file}:${line}:${column}: ${message}`,
            span,
          })),
        )
        .optional()
        .about('A file that holds them.'),
      field: fieldPath.optional().about('The payload. The default is the whole record.'),
      into: targetPath.optional().about('Where the result goes. The default is the same field.'),
      properties: pairsOf(text, expression('string')).or([]).about('Properties to set before the first mediator.'),
      attributes: listOf(text).or([]).about('Properties to keep as header attributes.'),
    },
    'xml',
  ),
  edit({ xml, file, field = FieldPath.ROOT, into = field, properties, attributes }) {
    const sequence = xml ?? file;
    if (!sequence || (xml && file)) throw new ValueError('give the mediators either as "xml" or in a "file"');
    return (record) => {
      const value = field.get(record);
      if (value === undefined) return missing(spell(field));
      const given = Object.fromEntries(properties.map(([name, each]) => [name, each.evaluate(record)]));
      const result = sequence.run(plainCopy(plainValue(value)), given);
      put(record, into, withTypesOf(into === field ? value : undefined, result.payload as Value));
      for (const name of attributes)
        if (Object.hasOwn(result.properties, name)) record.setAttribute(name, result.properties[name] as string);
    };
  },
});
