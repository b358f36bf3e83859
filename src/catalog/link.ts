import { Catalog, type Entry, type Library, type ModuleExports } from './catalog.js';
import type { LoadedModules, TypedExport } from './exports.js';
import { aliasEntries, allowedExports, mappedEntries } from './names.js';
import type { Blame, Settings } from './settings.js';
import { SourceError } from './source-error.js';
import { moduleName } from './sources.js';

/** All that it takes, besides its script, to give a project's functions their names. A bundle keeps it as JSON. */
export interface Recipe extends Settings {
  /** The function files, all of whose exports are registered. */
  readonly sources: readonly string[];
  readonly typed: readonly TypedExport[];
}

export interface Linked extends Library {
  /** Mapped names whose Java class has no port yet. */
  readonly unported: readonly string[];
}

/** Gives loaded modules their names. Aliases may also point into `outer`. Sources and bundles both come this way. */
export function link(recipe: Recipe, loaded: LoadedModules, outer: Catalog, blame: Blame): Linked {
  const modules = new Map<string, ModuleExports>();
  const offer = (module: string, exports: ModuleExports) =>
    modules.set(moduleName(module), new Map([...(modules.get(moduleName(module)) ?? []), ...exports]));
  for (const source of recipe.sources) offer(source, loaded.exportsOf(source));
  for (const [index, allowed] of recipe.allow.entries()) {
    offer(allowed.module, allowedExports(allowed, loaded, within(blame, 'allow', index)));
  }

  const exported = recipe.sources.flatMap((source) => [...loaded.exportsOf(source).values()].flat());
  const mapped = Object.entries(recipe.names).flatMap(([name, mapping]) =>
    mappedEntries(name, mapping, recipe.sources, loaded, within(blame, 'names', name)),
  );
  const named = withNames(exported, mapped, within(blame, 'names'));

  const targets = outer.withLibraries([libraryOf(named, modules)]);
  const aliased = Object.entries(recipe.aliases).flatMap(([name, alias]) =>
    aliasEntries(name, alias, targets, within(blame, 'aliases', name)),
  );
  const entries = withNames(named, aliased, within(blame, 'aliases'));
  const unported = Object.keys(recipe.names).filter((name) => !entries.some((entry) => entry.name === name));
  return { ...libraryOf(entries, modules), unported };
}

/** A setting may restate a function's own name, to give it a parameter or a signature, but may not take another's. */
function withNames(entries: readonly Entry[], added: readonly Entry[], blame: Blame): Entry[] {
  const sourceOf = ({ origin }: Entry) =>
    origin.kind === 'module' ? `${origin.export} in ${origin.file}` : origin.kind;
  const kept = entries.filter((entry) => {
    const namesakes = added.filter(({ name }) => name === entry.name);
    if (namesakes.length === 0) return true;
    if (namesakes.some((other) => other.definition === entry.definition || sourceOf(other) === sourceOf(entry))) {
      return false;
    }
    throw new SourceError([blame([entry.name], `${entry.name} is already the name of ${sourceOf(entry)}`)]);
  });
  return [...kept, ...added];
}

function libraryOf(entries: readonly Entry[], modules: ReadonlyMap<string, ModuleExports>): Library {
  const contents = { catalog: new Catalog(entries), modules };
  const functions = entries.map(({ name, definition }) => ({ name, kind: definition.kind }));
  return { functions, modules: [...modules.keys()], load: () => contents };
}

function within(blame: Blame, ...path: PropertyKey[]): Blame {
  return (keys, message, hint) => blame([...path, ...keys], message, hint);
}
