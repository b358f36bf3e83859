import path from 'node:path';
import { DefinitionError } from '../../sdk/index.js';
import { builtIns } from '../built-ins.js';
import type { Library, LibraryContents } from '../catalog.js';
import { LoadedModules } from '../exports.js';
import { link, type Recipe } from '../link.js';
import { RESOURCES_FOLDER, relativePath } from '../paths.js';
import { packedResources } from '../resources.js';
import { runScript } from '../script.js';
import type { Blame } from '../settings.js';
import { filesUnder } from '../sources.js';
import { CODE_FILE, MAP_FILE, type Manifest, RECIPE_FILE, readFiles, readManifest } from './format.js';

export interface Plugin extends Library {
  /** Relative to the project. */
  readonly file: string;
}

/** Anything else is taken for a bundle, so that one with a damaged start is refused and not overlooked. */
export const NOT_BUNDLES = /^\.|^(README|LICENSE)$|\.(md|txt)$/i;

/** The bundles in a project's `plugins/`. Only their manifests are read. */
export function readPlugins(folder: string): Plugin[] {
  const plugins = filesUnder(path.join(folder, 'plugins'), NOT_BUNDLES).map((file) =>
    openBundle(file, relativePath(folder, file)),
  );
  const owners = new Map<string, string>();
  for (const { file, functions } of plugins) {
    for (const { name } of functions) {
      const owner = owners.get(name) ?? file;
      if (owner !== file) throw new DefinitionError(`${owner} and ${file} both define ${name}. Remove one of them.`);
      owners.set(name, file);
    }
  }
  return plugins;
}

/** `file` is what messages call it. */
export function openBundle(absolute: string, file: string): Plugin {
  const manifest = readManifest(absolute);
  let contents: LibraryContents | undefined;
  const load = () => (contents ??= loadBundle(absolute, file, manifest));
  return { file, functions: manifest.functions, modules: manifest.modules, load };
}

function loadBundle(absolute: string, bundle: string, manifest: Manifest): LibraryContents {
  const files = readFiles(absolute, manifest);
  const text = (name: string) => String(files.get(name));
  const recipe: Recipe = JSON.parse(text(RECIPE_FILE));
  // With the bundle as their folder, frames read "plugins/geo.millrace/functions/geo.ts:3:9".
  const namespaces = files.has(CODE_FILE)
    ? runScript({ code: text(CODE_FILE), map: JSON.parse(text(MAP_FILE)) }, absolute)
    : new Map();
  const resources = packedResources(bundle, new Map([...files].filter(([name]) => name.startsWith(RESOURCES_FOLDER))));
  const blame: Blame = (_keys, message, hint) => ({ message: `${bundle}: ${message}`, hint });
  return link(recipe, new LoadedModules(namespaces, recipe.typed, { resources, bundle }), builtIns, blame).load();
}
