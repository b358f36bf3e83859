import { type Callback, type Definition, isDefinition, scalar } from '../sdk/index.js';
import { type Entry, identity, type ModuleExports } from './catalog.js';
import { printerOf } from './code-print.js';
import type { PlainSignature } from './plain-exports.js';
import type { ListedResources } from './resources.js';
import type { Namespace } from './script.js';
import { plainName } from './sources.js';

/** The signatures that were read for one plain export. */
export interface TypedExport {
  readonly module: string;
  readonly export: string;
  readonly signatures: readonly PlainSignature[];
}

/** The modules of one script that has run, and the entries that their exports give. */
export class LoadedModules {
  private readonly known = new Map<string, ModuleExports>();

  constructor(
    private readonly namespaces: ReadonlyMap<string, Namespace>,
    private readonly typed: readonly TypedExport[],
    private readonly home: { readonly resources: ListedResources; readonly bundle?: string },
  ) {}

  namespace(module: string): Namespace {
    return this.namespaces.get(module) ?? {};
  }

  /** The exports that are definitions, or plain functions whose annotations could be read. */
  exportsOf(module: string): ModuleExports {
    const exports =
      this.known.get(module) ??
      new Map(
        Object.entries(this.namespace(module)).flatMap(([name, value]) => {
          const entries = this.definitionsOf(module, name, value).map((each) => this.entry(module, name, each));
          return entries.length > 0 ? [[name, entries] as const] : [];
        }),
      );
    this.known.set(module, exports);
    return exports;
  }

  /** An entry for a plain function, with types that are given from outside it. */
  withSignature(module: string, name: string, signature: string): Entry {
    const call = this.namespace(module)[name] as Callback;
    // The definition's name is only a label, and the names of packages and their exports need not be valid ones.
    const label = name.replace(/^\d|\W/g, '_');
    return this.entry(module, name, scalar({ name: label, signature, call, deterministic: false }));
  }

  private definitionsOf(module: string, name: string, value: unknown): readonly Definition[] {
    if (isDefinition(value)) return [value];
    if (Array.isArray(value) && value.every(isDefinition)) return value;
    const signatures = this.typed.find((each) => each.module === module && each.export === name)?.signatures ?? [];
    const overloads = signatures.map((signature) => plainScalar(plainName(module, name), signature, value as Callback));
    // TypeScript tells apart overloads that a query cannot, such as two string literals. The last is the most general.
    return [...new Map(overloads.map((overload) => [identity(overload), overload])).values()];
  }

  private entry(file: string, name: string, definition: Definition): Entry {
    const { resources, bundle } = this.home;
    const origin = { kind: 'module', file, export: name, ...(bundle && { bundle }) } as const;
    return {
      name: definition.name,
      definition,
      origin,
      resources,
      codePrint: printerOf(this.namespace(file), name, resources),
    };
  }
}

/** Nobody declared a plain function free of effects, so it is called once for each row. */
export function plainScalar(name: string, signature: PlainSignature, call: Callback): Definition {
  return scalar({ ...signature, name, call, deterministic: false });
}

/** The export that a module stands for when none is named: the default, the one with this name, or the only one. */
export function mainExport(exports: readonly string[], likelyName: string): string | undefined {
  const named = (wanted: string) => exports.find((name) => name.toLowerCase() === wanted.toLowerCase());
  return named('default') ?? named(likelyName) ?? (exports.length === 1 ? exports[0] : undefined);
}
