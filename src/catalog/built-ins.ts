import { createRequire } from 'node:module';
import { connectors } from '../connectors/index.js';
import { coreLibrary } from '../library/core/index.js';
import type { Definition, DefinitionOf, Kind } from '../sdk/index.js';
import { Catalog, type Entry } from './catalog.js';

/** The folder under `library/` that holds each namespace. Its `index.ts` exports the definitions as `library`. */
const NAMESPACES: ReadonlyMap<string, string> = new Map([
  ['math', 'math'],
  ['str', 'str'],
  ['regex', 'regex'],
  ['time', 'time'],
  ['map', 'map'],
  ['list', 'list'],
  ['json', 'json'],
  ['unique', 'unique'],
  ['reorder', 'reorder'],
  ['pmml', 'pmml'],
  ['ml', 'ml'],
  ['streamingml', 'ml'],
  ['geo', 'geo'],
  ['nlp', 'nlp'],
  ['r', 'r'],
]);

const FUNCTION_KINDS: readonly Kind[] = ['scalar', 'aggregate', 'table', 'window', 'streamProcessor'];

const require = createRequire(import.meta.url);

function asBuiltIn(definitions: readonly Definition[]): Entry[] {
  return definitions.map((definition) => ({ name: definition.name, definition, origin: { kind: 'built-in' } }));
}

/** Loads a namespace when one of its names is first looked up, so that a query pays only for what it calls. */
class BuiltIns extends Catalog {
  private readonly loaded = new Map<string, Catalog>();

  override find<K extends Kind>(kinds: readonly K[], name: string): Entry<DefinitionOf<K>>[] {
    const folder = NAMESPACES.get(/^(.*):/.exec(name)?.[1] ?? '');
    return folder === undefined ? super.find(kinds, name) : this.load(folder).find(kinds, name);
  }

  override names(kinds: readonly Kind[]): string[] {
    const folders = kinds.some((kind) => FUNCTION_KINDS.includes(kind)) ? new Set(NAMESPACES.values()) : [];
    return [...super.names(kinds), ...[...folders].flatMap((folder) => this.load(folder).names(kinds))];
  }

  private load(folder: string): Catalog {
    const catalog = this.loaded.get(folder) ?? new Catalog(asBuiltIn(require(`../library/${folder}/index.js`).library));
    this.loaded.set(folder, catalog);
    return catalog;
  }
}

/** Everything that a query can use without a project. */
export const builtIns: Catalog = new BuiltIns(asBuiltIn([...coreLibrary, ...connectors]));

class LanguageCatalog extends Catalog {
  constructor(
    own: readonly Definition[],
    private readonly shared: Catalog,
  ) {
    super(asBuiltIn(own), shared);
  }

  override find<K extends Kind>(kinds: readonly K[], name: string): Entry<DefinitionOf<K>>[] {
    const usersOwn = this.shared.definesItself(name) ? this.shared.find(kinds, name) : [];
    return usersOwn.length > 0 ? usersOwn : super.find(kinds, name);
  }
}

/** What one language sees: the user's functions first, then the language's own built-ins, then the shared ones. */
export function forLanguage(catalog: Catalog, own: readonly Definition[]): Catalog {
  return new LanguageCatalog(own, catalog);
}
