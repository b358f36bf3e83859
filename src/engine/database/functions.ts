import path from 'node:path';
import { builtIns } from '../../catalog/built-ins.js';
import { openBundle } from '../../catalog/bundle/plugins.js';
import { Catalog, type Entry, type Library, ofKind } from '../../catalog/catalog.js';
import { mainExport } from '../../catalog/exports.js';
import { findExport, modulesMeantBy } from '../../catalog/indirect.js';
import { loadProject, type ProjectSource } from '../../catalog/project.js';
import { didYouMean, listed } from '../../catalog/suggest.js';
// Workers load this file, and should not load the parser and the planner with it.
import { sqlCatalog } from '../../languages/sql/catalog.js';
import { matchName } from '../../languages/sql/names.js';
import type { Recipe } from '../../plan/relational/table-source.js';
import { DefinitionError, type Kind } from '../../sdk/index.js';
import type { Format, FormatSpec } from './files/format.js';
import { declaredResources, type TableReader } from './resources.js';
import { named, type State, type StoredFunction, type StoredResource } from './warehouse/state.js';

export const CALLABLE: readonly Kind[] = ['scalar', 'aggregate', 'table'];
const FORMATS = ['storageHandler', 'extractor', 'outputer'] as const;

/** What SQL statements have added to a project's functions, as plain data. */
export interface Registry extends Pick<State, 'functions' | 'resources'> {
  /** Where the resources' files are. */
  readonly folder: string;
  readonly project: ProjectSource | undefined;
}

/** Bundles by path. A resource's file never changes, so each is loaded once. */
export type Bundles = Map<string, Library>;

/** The functions and formats that one statement sees. */
export class Functions {
  readonly catalog: Catalog;

  constructor(
    private readonly base: Catalog,
    readonly registry: Registry,
    private readonly bundles: Bundles,
    private readonly readTable: TableReader,
  ) {
    this.catalog = base.withLibraries(registry.functions.map((stored) => this.libraryOf(stored)));
  }

  get catalogRecipe(): Recipe<Catalog> {
    return { module: import.meta.url, export: catalogInWorker.name, data: this.registry };
  }

  /**
   * What a text stands for: a function's name, a module, `module.export`, or a Java class that has been ported.
   * The bundles among `using` come first, or with none there, all that have been added. Throws a `DefinitionError`.
   */
  resolve(kinds: readonly Kind[], target: string, using: readonly string[]): Entry[] {
    const declared = this.bundlesOf(this.resourcesNamed(using));
    const added = declared.length > 0 ? declared : this.bundlesOf(this.registry.resources);
    const inBundles = added.map((bundle) => new Catalog([], undefined, [bundle]));
    const places = declared.length > 0 ? [...inBundles, this.base] : [this.base, ...inBundles];
    for (const place of places) {
      const entries = findTarget(place, kinds, target);
      if (entries.length > 0) return entries;
    }
    const what = kinds === CALLABLE ? 'function, module or ported class' : 'format or storage handler';
    const known = (declared.length > 0 ? inBundles : places).flatMap((place) => place.names(kinds));
    const choices = declared.length > 0 || kinds !== CALLABLE ? `There are ${listed(known) || 'none'}.` : '';
    throw new DefinitionError(`There is no ${what} "${target}". ${didYouMean(target, known) ?? choices}`.trim());
  }

  format(spec: FormatSpec): Format {
    const entries = this.resolve(FORMATS, spec.name, spec.using);
    const [handler] = ofKind(entries, ['storageHandler']);
    const halves = handler?.definition ?? {
      extractor: ofKind(entries, ['extractor'])[0]?.definition,
      outputer: ofKind(entries, ['outputer'])[0]?.definition,
    };
    const { project, resources } = this.registry;
    const canTravel = ({ origin }: Entry): boolean =>
      origin.kind === 'module'
        ? project !== undefined || !!named(resources, origin.bundle ?? '')
        : origin.kind === 'built-in';
    const home = { module: import.meta.url, export: functionsInWorker.name, data: this.registry };
    return {
      spec,
      extractor: halves.extractor,
      outputer: halves.outputer,
      isBuiltIn: entries.every(({ origin }) => origin.kind === 'built-in'),
      home: entries.every(canTravel) ? home : undefined,
    };
  }

  private libraryOf({ name, target, kinds, using }: StoredFunction): Library {
    let catalog: Catalog | undefined;
    const entries = (): Entry[] => {
      const declared = this.resourcesNamed(using);
      // A worker has no tables, so a function that reads one stays on this thread, as those passed as objects do.
      const stays = declared.some(({ kind }) => kind === 'table');
      return this.resolve(CALLABLE, target, using).map((entry) => ({
        ...entry,
        name,
        aliasOf: target,
        origin: stays ? { kind: 'object' } : entry.origin,
        resources: declaredResources(declared, this.registry.folder, this.readTable, entry.resources),
      }));
    };
    const load = () => {
      try {
        catalog ??= new Catalog(entries());
        return { catalog, modules: new Map() };
      } catch (error) {
        if (error instanceof DefinitionError) error.message = `The function ${name} cannot be loaded: ${error.message}`;
        throw error;
      }
    };
    return { functions: kinds.map((kind) => ({ name, kind })), modules: [], load };
  }

  private resourcesNamed(names: readonly string[]): StoredResource[] {
    return names.flatMap((name) => named(this.registry.resources, name) ?? []);
  }

  private bundlesOf(resources: readonly StoredResource[]): Library[] {
    return resources.flatMap((resource) => {
      if (resource.kind !== 'bundle') return [];
      const file = path.resolve(this.registry.folder, resource.file);
      const bundle = this.bundles.get(file) ?? openBundle(file, resource.name);
      this.bundles.set(file, bundle);
      return bundle;
    });
  }
}

function findTarget(catalog: Catalog, kinds: readonly Kind[], target: string): Entry[] {
  const byName = (text: string): Entry[] => {
    const [name] = matchName(text, catalog.names(kinds), String);
    return name === undefined ? [] : kinds.flatMap((kind) => catalog.find([kind], name));
  };
  const ownName = byName(target);
  if (ownName.length > 0) return ownName;

  const modules = modulesMeantBy(target);
  const simpleName = path.posix.basename(modules.at(-1) ?? target);
  for (const exports of modules.flatMap((name) => catalog.findModules(name))) {
    const fitting = (name: string) => ofKind(exports.get(name) ?? [], kinds);
    const usable = [...exports.keys()].filter((name) => fitting(name).length > 0);
    const handlers = usable.filter((name) => fitting(name)[0]?.definition.kind === 'storageHandler');
    const main = mainExport(usable, simpleName) ?? mainExport(handlers, simpleName);
    if (main !== undefined) return fitting(main);
  }
  const dot = target.lastIndexOf('.');
  if (dot < 0) return [];
  const found = findExport(catalog, target.slice(0, dot), target.slice(dot + 1));
  return 'entries' in found ? ofKind(found.entries, kinds) : [];
}

let inWorker: Promise<Functions> | undefined;

/** A worker serves one query, so it loads the project once. */
export function functionsInWorker(registry: Registry): Promise<Functions> {
  const load = async (): Promise<Functions> => {
    const { project } = registry;
    const base = project ? (await loadProject(project.folder, project)).catalog : builtIns;
    return new Functions(sqlCatalog(base), registry, new Map(), () =>
      Promise.reject(new Error('A worker has no tables')),
    );
  };
  inWorker ??= load();
  return inWorker;
}

export async function catalogInWorker(registry: Registry): Promise<Catalog> {
  return (await functionsInWorker(registry)).catalog;
}
