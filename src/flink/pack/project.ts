import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { builtIns } from '../../catalog/built-ins.js';
import { readPlugins } from '../../catalog/bundle/plugins.js';
import { Catalog, type Entry, type Library } from '../../catalog/catalog.js';
import { LoadedModules } from '../../catalog/exports.js';
import { link, type Recipe } from '../../catalog/link.js';
import { isInside, relativePath } from '../../catalog/paths.js';
import { folderResources } from '../../catalog/resources.js';
import { runScript, type Script } from '../../catalog/script.js';
import { filesUnder } from '../../catalog/sources.js';
import { once } from '../../runtime/once.js';

/** Unlike a bundle, it keeps the project's allow-list, and its aliases may stand for the functions of its plugins. */
const FUNCTIONS_FILE = '.millrace-functions.json';

interface Carried {
  readonly script: Script | undefined;
  readonly recipe: Recipe;
  /** By origin, the digests of functions' code. Snapshots hold them, and working them out takes a native parser. */
  readonly prints: Readonly<Record<string, string | undefined>>;
}

/**
 * The files that a worker needs of a project, by their paths in it: its functions, compiled; `plugins/` and
 * `resources/`; and each of `named` that is a file in the project, such as a model that a query loads.
 */
export async function projectFiles(
  folder: string,
  functions: readonly string[],
  named: readonly string[],
): Promise<Record<string, Uint8Array>> {
  const [{ readProjectParts }, { compileProject }, { portableScript }] = await Promise.all([
    import('../../catalog/project.js'),
    import('../../catalog/compiled-project.js'),
    import('../../catalog/bundle/portable.js'),
  ]);
  const parts = await readProjectParts(folder, { functions });
  const plugins = readPlugins(parts.folder);
  const { script, recipe, library } = await compileProject(parts, builtIns.withLibraries(plugins), portableScript);
  const carried: Carried = { script, recipe, prints: printsOf([...plugins, library]) };
  const files = [
    ...['plugins', 'resources'].flatMap((name) => filesUnder(path.join(parts.folder, name), /^\./)),
    ...named
      .map((name) => path.resolve(parts.folder, name))
      .filter((file) => isInside(parts.folder, file) && existsSync(file) && statSync(file).isFile()),
  ];
  return {
    ...Object.fromEntries(files.map((file) => [relativePath(parts.folder, file), readFileSync(file)])),
    [FUNCTIONS_FILE]: Buffer.from(JSON.stringify(carried)),
  };
}

/** The functions of a project whose `projectFiles` lie in this folder. */
export function carriedCatalog(folder: string): Catalog {
  const { script, recipe, prints }: Carried = JSON.parse(readFileSync(path.join(folder, FUNCTIONS_FILE), 'utf8'));
  const installed = builtIns.withLibraries(readPlugins(folder).map((plugin) => withPrints(plugin, prints)));
  const namespaces = script ? runScript(script, folder) : new Map();
  const loaded = new LoadedModules(namespaces, recipe.typed, { resources: folderResources(folder) });
  const library = link(recipe, loaded, installed, (_keys, message, hint) => ({ message, hint }));
  return installed.withLibraries([withPrints(library, prints)]);
}

function printsOf(libraries: readonly Library[]): Carried['prints'] {
  const entries = libraries.flatMap((library) => {
    const { catalog, modules } = library.load();
    return [...catalog.entries(), ...[...modules.values()].flatMap((exports) => [...exports.values()].flat())];
  });
  return Object.fromEntries(entries.map(({ origin, codePrint }) => [JSON.stringify(origin), codePrint?.()]));
}

function withPrints(library: Library, prints: Carried['prints']): Library {
  const printed = (entry: Entry): Entry => {
    const print = prints[JSON.stringify(entry.origin)];
    return { ...entry, codePrint: print === undefined ? undefined : () => print };
  };
  const load = once(() => {
    const { catalog, modules } = library.load();
    return {
      catalog: new Catalog(catalog.entries().map(printed)),
      modules: mapValues(modules, (exports) => mapValues(exports, (entries) => entries.map(printed))),
    };
  });
  return { ...library, load };
}

function mapValues<From, To>(map: ReadonlyMap<string, From>, change: (value: From) => To): Map<string, To> {
  return new Map([...map].map(([key, value]) => [key, change(value)]));
}
