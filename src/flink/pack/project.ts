import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { builtIns } from '../../catalog/built-ins.js';
import { readPlugins } from '../../catalog/bundle/plugins.js';
import type { Catalog } from '../../catalog/catalog.js';
import { LoadedModules } from '../../catalog/exports.js';
import { link, type Recipe } from '../../catalog/link.js';
import { isInside, relativePath } from '../../catalog/paths.js';
import { folderResources } from '../../catalog/resources.js';
import { runScript, type Script } from '../../catalog/script.js';
import { filesUnder } from '../../catalog/sources.js';

/** Unlike a bundle, it keeps the project's allow-list, and its aliases may stand for the functions of its plugins. */
const FUNCTIONS_FILE = '.millrace-functions.json';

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
  const installed = builtIns.withLibraries(readPlugins(parts.folder));
  const { script, recipe } = await compileProject(parts, installed, portableScript);
  const files = [
    ...['plugins', 'resources'].flatMap((name) => filesUnder(path.join(parts.folder, name), /^\./)),
    ...named
      .map((name) => path.resolve(parts.folder, name))
      .filter((file) => isInside(parts.folder, file) && existsSync(file) && statSync(file).isFile()),
  ];
  return {
    ...Object.fromEntries(files.map((file) => [relativePath(parts.folder, file), readFileSync(file)])),
    [FUNCTIONS_FILE]: Buffer.from(JSON.stringify({ script, recipe })),
  };
}

/** The functions of a project whose `projectFiles` lie in this folder. */
export function carriedCatalog(folder: string): Catalog {
  const carried: { script?: Script; recipe: Recipe } = JSON.parse(
    readFileSync(path.join(folder, FUNCTIONS_FILE), 'utf8'),
  );
  const { script, recipe } = carried;
  const installed = builtIns.withLibraries(readPlugins(folder));
  const namespaces = script ? runScript(script, folder) : new Map();
  const loaded = new LoadedModules(namespaces, recipe.typed, { resources: folderResources(folder) });
  return installed.withLibraries([link(recipe, loaded, installed, (_keys, message, hint) => ({ message, hint }))]);
}
