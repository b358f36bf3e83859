import { type Entry, writtenParameters } from '../../catalog/catalog.js';
import { describeEntry, formatExample } from '../../catalog/describe.js';
import { plainText, toJson } from '../../sdk/index.js';
import type { CatalogEntry, FunctionCatalog, ParameterInfo } from '../api.js';
import type { Bench } from '../worker/bench.js';
import { entriesIn, LISTED_LANGUAGES } from './callable.js';

export function isOwn({ origin, aliasOf }: Entry): boolean {
  return origin.kind !== 'built-in' || aliasOf !== undefined;
}

export function parametersOf({ definition }: Entry): ParameterInfo[] {
  return writtenParameters(definition).map(({ name, type, optional, variadic }) => ({
    name,
    type: type === 'bigint' ? 'long' : type,
    optional,
    variadic,
  }));
}

export async function catalogOf({ catalog, project, failure }: Bench): Promise<FunctionCatalog> {
  const found = new Map<string, { entry: Entry; languages: CatalogEntry['languages'][number][] }>();
  for (const language of LISTED_LANGUAGES) {
    for (const entry of await entriesIn(language, catalog)) {
      const { kind, signature, description } = describeEntry(entry);
      const key = [kind, signature, description].join('\n');
      found.set(key, { entry, languages: [...(found.get(key)?.languages ?? []), language] });
    }
  }
  const functions = [...found.values()]
    .map(({ entry, languages }) => ({ ...describe(entry), languages }))
    .sort((a, b) => Number(b.isOwn) - Number(a.isOwn) || a.name.localeCompare(b.name));
  return { functions, notices: project.notices, failure: failure?.message };
}

function describe(entry: Entry): Omit<CatalogEntry, 'languages'> {
  const { origin, examples, ...info } = describeEntry(entry);
  return {
    ...info,
    ...(origin.kind === 'module' && { file: origin.file, bundle: origin.bundle }),
    isOwn: isOwn(entry),
    parameters: parametersOf(entry),
    examples: examples.map((example) => {
      const rows = 'args' in example ? [example.args] : 'result' in example ? example.rows : undefined;
      return { text: formatExample(entry.name, example), rows: rows?.map((row) => row.map(asTyped)) };
    }),
  };
}

/** Text gets quotes only where it would otherwise be read as something else. */
function asTyped(value: unknown): string {
  const isMistakable = typeof value === 'string' && /^$|^(null|true|false)$|^["[{\d-]|\p{Cc}/u.test(value);
  return isMistakable ? toJson(value) : plainText(value);
}
