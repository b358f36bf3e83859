import path from 'node:path';
import type { Aggregate, Scalar } from '../sdk/index.js';
import { type Catalog, type Entry, type ModuleExports, ofKind } from './catalog.js';
import { mainExport } from './exports.js';
import { JAVA_CLASSES, javaClass } from './java/index.js';
import { moduleName } from './sources.js';
import { didYouMean } from './suggest.js';

/** The overloads that a call stands for, and how many of its leading arguments only served to name them. */
export interface Resolved {
  readonly entries: readonly Entry<Scalar | Aggregate>[];
  readonly argumentsConsumed: number;
}

export interface Unresolved {
  readonly problem: string;
  readonly hint: string | undefined;
  /** The index of the argument to point at. */
  readonly argument: number;
}

export function isIndirectCall(name: string): boolean {
  return name === 'calljs' || name === 'calljava';
}

/**
 * Finds what `calljs('module', 'export', …)` or `calljs('module', …)` calls, given its first two arguments where they
 * are string literals. The answer is the target's own entries, so no indirection is left when the query runs.
 * It only looks in the catalog, and never imports: a query cannot reach a module that the project has not loaded.
 */
export function resolveIndirect(catalog: Catalog, module?: string, exportName?: string): Resolved | Unresolved {
  if (module === undefined) {
    const hint = "Write calljs('module', 'export', …), or calljs('module', …) for an aggregate.";
    return { problem: 'The first argument must be the name of a module, in quotes', hint, argument: 0 };
  }
  const named = exportName === undefined ? undefined : findExport(catalog, module, exportName);
  if (named && 'entries' in named) {
    const entries = ofKind(named.entries, ['scalar', 'aggregate']);
    if (entries.length > 0) return { entries, argumentsConsumed: 2 };
    const hint = `Use it by its name, ${named.entries[0]?.name}.`;
    return { problem: `"${exportName}" is neither a scalar nor an aggregate`, hint, argument: 1 };
  }
  // Otherwise a second string is the aggregate's first argument.
  const entries = ofKind(findAggregate(catalog, module), ['aggregate']);
  if (entries.length > 0) return { entries, argumentsConsumed: 1 };
  if (named) return named;
  if (modulesFor(catalog, module).length === 0) return unknownModule(catalog, module);
  const hint = `Name the export, in quotes: calljs('${module}', 'export', …).`;
  return { problem: `"${module}" does not stand for one aggregate`, hint, argument: 0 };
}

export function findExport(
  catalog: Catalog,
  module: string,
  exportName: string,
): { entries: readonly Entry[] } | Unresolved {
  const modules = modulesFor(catalog, module);
  const matches = modules.flatMap((exports) => (exports.has(exportName) ? [exports.get(exportName) ?? []] : []));
  const bundles = matches.flatMap(([entry]) => (entry?.origin.kind === 'module' && entry.origin.bundle) || []);
  if (bundles.length > 1) {
    const problem = `${bundles.join(' and ')} each have a module "${module}" that exports "${exportName}"`;
    return { problem, hint: 'Call the function by its own name.', argument: 0 };
  }
  // A namespace serves as a module too, which is all there is for functions that were passed as objects.
  const entries = matches[0] ?? catalog.findAll(`${module}:${exportName}`);
  if (entries.length > 0) return { entries };
  if (modules.length === 0) return unknownModule(catalog, module);
  const known = modules.flatMap((exports) => [...exports.keys()]);
  const hint = didYouMean(exportName, known) ?? (known.length > 0 ? `It has ${known.join(', ')}.` : undefined);
  return { problem: `"${module}" has no function "${exportName}" that a query may call`, hint, argument: 1 };
}

function findAggregate(catalog: Catalog, module: string): readonly Entry[] {
  const simpleName = path.posix.basename(modulesMeantBy(module).at(-1) ?? module);
  const [exports, ...others] = modulesFor(catalog, module);
  if (!exports || others.length > 0) return catalog.find(['aggregate'], simpleName);
  const aggregates = [...exports.keys()].filter((name) => exports.get(name)?.[0]?.definition.kind === 'aggregate');
  return exports.get(mainExport(aggregates, simpleName) ?? '') ?? [];
}

/** The names of the modules that a text may mean. A Java class means its port: `com/acme/Text`, or else `Text`. */
export function modulesMeantBy(text: string): string[] {
  const simpleName = /^(?:\w+\.)+([A-Z][\w$]*)$/.exec(text)?.[1];
  return simpleName ? [text.replaceAll('.', '/'), simpleName] : [moduleName(text)];
}

function modulesFor(catalog: Catalog, text: string): ModuleExports[] {
  const own = text.startsWith('java.lang.') ? [] : modulesMeantBy(text).flatMap((name) => catalog.findModules(name));
  const java = javaClass(text);
  return java ? [...own, java] : own;
}

function unknownModule(catalog: Catalog, module: string): Unresolved {
  const [name = module, simpleName] = modulesMeantBy(module);
  const advice = module.startsWith('java.')
    ? `Of Java's own classes there are ${JAVA_CLASSES.join(', ')}.`
    : simpleName
      ? `Port the class to functions/${simpleName}.ts.`
      : 'To let queries call it, list it under "allow:" in millrace.yaml.';
  const hint = didYouMean(name, catalog.moduleNames()) ?? advice;
  return { problem: `"${module}" is not a module of this project, nor one that it allows`, hint, argument: 0 };
}
