import path from 'node:path';
import { DefinitionError } from '../sdk/index.js';
import { ALL_KINDS, type Catalog, type Entry, type ModuleExports } from './catalog.js';
import { type LoadedModules, mainExport } from './exports.js';
import { findExport, modulesMeantBy } from './indirect.js';
import type { Alias, AllowedModule, Blame, Mapping } from './settings.js';
import { SourceError } from './source-error.js';
import { moduleName } from './sources.js';
import { didYouMean } from './suggest.js';

/** Takes anything, and promises nothing of its result. */
const UNTYPED = '*->object';

/** The entries that a mapping gives its name to. None if it is for a Java class whose port is not yet usable. */
export function mappedEntries(
  name: string,
  mapping: Mapping,
  sources: readonly string[],
  loaded: LoadedModules,
  blame: Blame,
): Entry[] {
  const module = mapping.module ?? portOf(mapping.class ?? '', sources);
  if (module === undefined) return [];
  const namespace = loaded.namespace(module);
  const callable = Object.keys(namespace).filter(
    (key) => loaded.exportsOf(module).has(key) || typeof namespace[key] === 'function',
  );
  const exportName = mapping.export ?? mainExport(callable, path.posix.basename(moduleName(module)));
  const isPort = mapping.class !== undefined;
  if (isPort && !callable.includes(exportName ?? '')) return [];
  if (exportName === undefined) {
    const hint = callable.length > 0 ? `Add "export:" with one of ${callable.join(', ')}.` : undefined;
    throw new SourceError([blame([], `${module} has no default export for ${name} to stand for`, hint)]);
  }

  const entries = entriesOfExport(module, exportName, mapping.signature, loaded, blame);
  if (entries) return entries.map((entry) => ({ ...entry, name, parameter: mapping.parameter }));
  if (isPort) return [];
  const hint = 'Add a signature, such as "signature: string,int->string".';
  throw new SourceError([blame([], `The types of ${exportName} in ${module} cannot be read`, hint)]);
}

function portOf(javaClass: string, sources: readonly string[]): string | undefined {
  return modulesMeantBy(javaClass).flatMap((name) => sources.filter((source) => moduleName(source) === name))[0];
}

/** The entries for an alias. They share the target's definitions, so a call costs what a direct one does. */
export function aliasEntries(name: string, alias: Alias, targets: Catalog, blame: Blame): Entry[] {
  const dot = alias.for.lastIndexOf('.');
  const found =
    dot < 0 ? findByName(targets, alias.for) : findExport(targets, alias.for.slice(0, dot), alias.for.slice(dot + 1));
  if ('problem' in found) throw new SourceError([blame(['for'], found.problem, found.hint)]);
  return found.entries.map((entry) => ({
    ...entry,
    name,
    aliasOf: alias.for,
    parameter: alias.parameter ?? entry.parameter,
  }));
}

function findByName(catalog: Catalog, name: string): { entries: Entry[] } | { problem: string; hint?: string } {
  const entries = catalog.findAll(name);
  if (entries.length > 0) return { entries };
  return { problem: `There is no function "${name}"`, hint: didYouMean(name, catalog.names(ALL_KINDS)) };
}

/** What `calljs` may reach of a module on the allow-list. */
export function allowedExports({ module, exports }: AllowedModule, loaded: LoadedModules, blame: Blame): ModuleExports {
  const namespace = loaded.namespace(module);
  const functions = Object.keys(namespace).filter((name) => typeof namespace[name] === 'function');
  const names = exports ? Object.keys(exports) : [...functions, ...loaded.exportsOf(module).keys()];
  return new Map(
    names.map((name) => {
      const blameExport: Blame = (_keys, message, hint) => blame(['exports', name], message, hint);
      const entries = entriesOfExport(module, name, exports?.[name] ?? undefined, loaded, blameExport);
      return [name, entries ?? [loaded.withSignature(module, name, UNTYPED)]];
    }),
  );
}

/** A signature overrides a plain function's annotations. Gives nothing for a function that has neither. */
function entriesOfExport(
  module: string,
  name: string,
  signature: string | undefined,
  loaded: LoadedModules,
  blame: Blame,
): readonly Entry[] | undefined {
  const namespace = loaded.namespace(module);
  const declared = loaded.exportsOf(module).get(name);
  if (!Object.hasOwn(namespace, name)) {
    const hint = didYouMean(name, Object.keys(namespace));
    throw new SourceError([blame(['export'], `${module} has no export "${name}"`, hint)]);
  }
  if (typeof namespace[name] !== 'function') {
    if (declared && signature === undefined) return declared;
    const problem = declared ? 'declares its own types, and takes no signature' : 'is not a function';
    throw new SourceError([blame([declared ? 'signature' : 'export'], `${name} in ${module} ${problem}`)]);
  }
  try {
    return signature === undefined ? declared : [loaded.withSignature(module, name, signature)];
  } catch (error) {
    throw error instanceof DefinitionError ? new SourceError([blame(['signature'], error.message)]) : error;
  }
}
