import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { DefinitionError } from '../sdk/index.js';
import { builtIns } from './built-ins.js';
import type { Catalog, Entry } from './catalog.js';
import type { ProjectParts } from './compiled-project.js';
import { readSettings, SETTINGS_FILE } from './settings.js';
import { findSources } from './sources.js';

export interface ProjectOptions {
  /** More function files, or folders of them. Relative paths start at the current folder. */
  readonly functions?: readonly string[];
  /** More bundle files, below those in `plugins/`. */
  readonly bundles?: readonly string[];
}

export interface Project {
  /** The project's own functions, over those of its bundles, over the built-in ones. */
  readonly catalog: Catalog;
  /** The project's own functions, mapped names and aliases. */
  readonly entries: readonly Entry[];
  /** What the user should know, but that stops nothing: an export that was skipped, say. */
  readonly notices: readonly string[];
}

/** What `loadProject` was given, with absolute paths, so that a worker can load the same project. */
export interface ProjectSource extends ProjectOptions {
  readonly folder: string;
}

const projectSources = new WeakMap<Catalog, ProjectSource>();

export function projectSourceOf(catalog: Catalog): ProjectSource | undefined {
  return projectSources.get(catalog);
}

/**
 * Loads a folder's `functions/`, `plugins/` and `millrace.yaml`; all are optional. It writes nothing, and each call
 * reads the sources afresh. What is wrong in them is thrown as a `DefinitionError` whose message is ready to print.
 */
export async function loadProject(folder: string, options: ProjectOptions = {}): Promise<Project> {
  const bundles = options.bundles?.map((each) => path.resolve(each)) ?? [];
  const project = await loadParts(await readProjectParts(folder, options), bundles);
  const functions = options.functions?.map((each) => path.resolve(each)) ?? [];
  projectSources.set(project.catalog, { folder: path.resolve(folder), functions, bundles });
  return project;
}

async function loadParts(parts: ProjectParts, bundles: readonly string[]): Promise<Project> {
  // Each part of the loader is imported only by a project that needs it: start-up is paid for on every command.
  const has = (name: string) => existsSync(path.join(parts.folder, name));
  const loader = has('plugins') || bundles.length > 0 ? await import('./bundle/plugins.js') : undefined;
  const plugins = loader?.readPlugins(parts.folder) ?? [];
  const given = bundles.flatMap((file) => loader?.openBundle(file, path.basename(file)) ?? []);
  const installed = builtIns.withLibraries([...plugins, ...given]);
  if (parts.sources.length === 0 && !has(SETTINGS_FILE)) return { catalog: installed, entries: [], notices: [] };

  const [{ compileProject }, { inPlaceScript }] = await Promise.all([
    import('./compiled-project.js'),
    import('./in-place.js'),
  ]);
  const { library, notices } = await compileProject(parts, installed, inPlaceScript);

  const ownNames = new Set(library.functions.map(({ name }) => name));
  const hidden = plugins.flatMap(({ file, functions }) => {
    const names = new Set(functions.map(({ name }) => name).filter((name) => ownNames.has(name)));
    return names.size > 0 ? `${file}: the project's own functions hide ${[...names].join(', ')}` : [];
  });
  const unported = library.unported.filter((name) => installed.findAll(name).length === 0);
  return {
    catalog: installed.withLibraries([library]),
    entries: library.load().catalog.entries(),
    notices: [...notices, ...hidden, ...unportedNotice(unported)],
  };
}

export async function readProjectParts(folder: string, { functions = [] }: ProjectOptions): Promise<ProjectParts> {
  if (!existsSync(folder)) throw new DefinitionError(`There is no project folder ${folder}`);
  // esbuild follows links, so the paths that it reports start from the real folder.
  const real = realpathSync(folder);
  return { folder: real, sources: findSources(real, functions), ...(await readSettings(real)) };
}

export function unportedNotice(names: readonly string[]): string[] {
  return names.length > 0 ? [`${SETTINGS_FILE}: not ported yet: ${names.join(', ')}`] : [];
}
