import type { Catalog, Entry } from '../../catalog/catalog.js';
import { describeEntry } from '../../catalog/describe.js';
import type { Kind } from '../../sdk/index.js';
import type { Completion } from '../api.js';
import { type CallingLanguage, entriesIn } from '../functions/callable.js';
import { isOwn, parametersOf } from '../functions/catalog.js';

/** One item for each name, the project's own first. Its detail has a line for each overload. */
export async function functionItems(
  language: CallingLanguage,
  catalog: Catalog,
  kinds: readonly Kind[],
): Promise<Completion[]> {
  const entries = (await entriesIn(language, catalog)).filter(({ definition }) => kinds.includes(definition.kind));
  const byName = new Map<string, Entry[]>();
  for (const entry of entries.sort((a, b) => Number(isOwn(b)) - Number(isOwn(a))))
    byName.set(entry.name, [...(byName.get(entry.name) ?? []), entry]);
  return [...byName].map(([label, overloads]): Completion => {
    const [first] = overloads as [Entry];
    const { description } = first.definition;
    if (!('parameters' in first.definition)) return { label, kind: 'value', description };
    const places = parametersOf(first)
      .filter(({ optional }) => !optional)
      .map(({ name }, index) => `\${${index + 1}:${name}}`);
    return {
      label,
      kind: first.definition.kind === 'window' ? 'window' : 'function',
      detail: overloads.map((entry) => describeEntry(entry).signature).join('\n'),
      description,
      snippet: `${label}(${places.join(', ')})`,
    };
  });
}
