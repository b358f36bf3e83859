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

const TRANSPORT_KINDS: readonly Kind[] = ['source', 'sink', 'mapping', 'store'];

const require = createRequire(import.meta.url);

function asBuiltIn(definitions: readonly Definition[]): Entry[] {
  return definitions.map((definition) => ({ name: definition.name, definition, origin: { kind: 'built-in' } }));
}

/** Loads a namespace, or the transports, on the first look-up there, so that a query pays only for what it calls. */
class BuiltIns extends Catalog {
  private readonly loaded = new Map<string, Catalog>();

  override find<K extends Kind>(kinds: readonly K[], name: string): Entry<DefinitionOf<K>>[] {
    const folder = NAMESPACES.get(/^(.*):/.exec(name)?.[1] ?? '');
    if (folder !== undefined) return this.load(`library/${folder}/index`).find(kinds, name);
    return [...super.find(kinds, name), ...(this.transportsFor(kinds)?.find(kinds, name) ?? [])];
  }

  override names(kinds: readonly Kind[]): string[] {
    const folders = kinds.some((kind) => FUNCTION_KINDS.includes(kind)) ? new Set(NAMESPACES.values()) : [];
    const inNamespaces = [...folders].flatMap((folder) => this.load(`library/${folder}/index`).names(kinds));
    return [...new Set([...super.names(kinds), ...(this.transportsFor(kinds)?.names(kinds) ?? []), ...inNamespaces])];
  }

  private transportsFor(kinds: readonly Kind[]): Catalog | undefined {
    return kinds.some((kind) => TRANSPORT_KINDS.includes(kind)) ? this.load('connectors/transports') : undefined;
  }

  private load(module: string): Catalog {
    const catalog = this.loaded.get(module) ?? new Catalog(asBuiltIn(require(`../${module}.js`).library));
    this.loaded.set(module, catalog);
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
