import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Catalog, DuplicateError } from './catalog.js';
import { LoadedModules } from './exports.js';
import { javaClass } from './java/index.js';
import { type Linked, link, type Recipe } from './link.js';
import { displayPath, relativePath } from './paths.js';
import { type SkippedExport, typePlainExports } from './plain-typing.js';
import { folderResources } from './resources.js';
import { type Namespace, runScript, type Script } from './script.js';
import type { Settings, SettingsFile } from './settings.js';
import { placeAt, SourceError } from './source-error.js';
import { moduleName, readText } from './sources.js';
import type { ModuleRequest } from './transpile.js';

export interface CompiledProject {
  /** Absent if the project has no code of its own. */
  readonly script: Script | undefined;
  readonly recipe: Recipe;
  readonly library: Linked;
  readonly notices: readonly string[];
}

export interface ProjectParts extends SettingsFile {
  readonly folder: string;
  readonly sources: readonly string[];
}

/** Builds a project's code, runs it, reads its annotations and names its functions. Loading and packing share this. */
export async function compileProject(
  parts: ProjectParts,
  outer: Catalog,
  build: (folder: string, modules: readonly ModuleRequest[]) => Promise<Script>,
): Promise<CompiledProject> {
  const { folder, sources, blame } = parts;
  const { settings, requests } = resolveModules(parts);
  const script = requests.length > 0 ? await build(folder, requests) : undefined;
  const namespaces = script ? runScript(script, folder) : new Map<string, Namespace>();
  const files = requests.filter(({ id, specifier }) => id !== specifier).map(({ id }) => id);
  const { typed, skipped } = await typePlainExports(folder, files, namespaces);

  const recipe = { ...settings, sources, typed };
  const loaded = new LoadedModules(namespaces, typed, { resources: folderResources(folder) });
  try {
    const library = link(recipe, loaded, outer, blame);
    const notices = skipped.filter((each) => sources.includes(each.module) && !hasSignature(settings, each));
    return { script, recipe, library, notices: notices.map(({ notice }) => notice) };
  } catch (error) {
    throw error instanceof DuplicateError ? pointAtDuplicate(folder, error) : error;
  }
}

/** Gives each module one id, however the settings spell it, and lists what the script must hold. */
function resolveModules({ folder, sources, settings, blame }: ProjectParts) {
  const requests = new Map<string, ModuleRequest>(sources.map((id) => [id, { id, specifier: `./${id}` }]));
  const request = (written: string, keys: readonly PropertyKey[]): string => {
    const isFile =
      written.startsWith('.') || (/\.[cm]?[jt]s$/.test(written) && existsSync(path.resolve(folder, written)));
    const id = isFile ? relativePath(folder, path.resolve(folder, written)) : written;
    const source = sources.find((each) => moduleName(each) === moduleName(id));
    if (source) return source;
    const hint = isFile ? 'A path starts at the folder of millrace.yaml.' : 'Install the package with "npm install".';
    requests.set(id, { id, specifier: isFile ? `./${id}` : id, blame: (message) => blame(keys, message, hint) });
    return id;
  };
  const names = Object.entries(settings.names).map(([name, mapping]) => [
    name,
    mapping.module === undefined ? mapping : { ...mapping, module: request(mapping.module, ['names', name, 'module']) },
  ]);
  // Java's classes are always allowed. Listing one does no harm, and leaves the list's numbering as it is.
  const allow = settings.allow.map((allowed, index) =>
    javaClass(allowed.module)
      ? { module: allowed.module }
      : { ...allowed, module: request(allowed.module, ['allow', index, 'module']) },
  );
  const resolved: Settings = { ...settings, names: Object.fromEntries(names), allow };
  return { settings: resolved, requests: [...requests.values()] };
}

/** Whether the settings give an export the types that its own text does not. */
export function hasSignature({ names, allow }: Settings, skipped: Pick<SkippedExport, 'module' | 'export'>): boolean {
  const isItsModule = (module: string): boolean => moduleName(module) === moduleName(skipped.module);
  const isMapped = Object.values(names).some(
    (mapping) =>
      mapping.signature !== undefined &&
      isItsModule(mapping.module ?? skipped.module) &&
      (mapping.export ?? skipped.export) === skipped.export,
  );
  return isMapped || allow.some(({ module }) => isItsModule(module));
}

function pointAtDuplicate(folder: string, error: DuplicateError): Error {
  const { origin } = error.second;
  if (origin.kind !== 'module') return error;
  const file = path.resolve(folder, origin.file);
  const text = existsSync(file) ? readText(file) : '';
  const words = [...text.matchAll(/\bexport\s+(?:(?:const|function)\s+)?([\w$]+)/g)];
  const declaration = words.find(([, word]) => word === origin.export);
  const place = declaration && placeAt(displayPath(file), text, declaration.index, declaration[0].length);
  const hint = 'Rename one. Functions may share a name only if their parameter types differ.';
  return new SourceError([{ message: error.message, place, hint }]);
}
