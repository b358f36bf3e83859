import {
  type Definition,
  DefinitionError,
  type DefinitionOf,
  isSupplied,
  type Kind,
  type Parameter,
  type Resources,
} from '../sdk/index.js';

// A record, so that a kind added to the SDK fails to compile until it is listed here.
const KINDS: Readonly<Record<Kind, true>> = {
  scalar: true,
  aggregate: true,
  table: true,
  window: true,
  streamProcessor: true,
  extractor: true,
  outputer: true,
  storageHandler: true,
  mapping: true,
  source: true,
  sink: true,
  store: true,
  mapReduce: true,
};
export const ALL_KINDS = Object.keys(KINDS) as readonly Kind[];

/** Where a definition came from, so that messages can say so and a worker can load it again. */
export type Origin =
  | { readonly kind: 'built-in' }
  | { readonly kind: 'object' }
  /** `file` is relative to the project, or to the project that was packed into `bundle`; or it names a package. */
  | { readonly kind: 'module'; readonly file: string; readonly export: string; readonly bundle?: string };

export interface Entry<D extends Definition = Definition> {
  /** The name that queries use: the definition's own, or an alias. */
  readonly name: string;
  readonly definition: D;
  readonly origin: Origin;
  /** For an alias, what it stands for. */
  readonly aliasOf?: string;
  /** The text given with an alias. */
  readonly parameter?: string;
  /** Absent where resources are simply files under the current folder. */
  readonly resources?: Resources;
  /** For a function from a script: a digest of its code and of all that this refers to. */
  readonly codePrint?: (() => string) | undefined;
}

/** What one module offers to `calljs`, by export. */
export type ModuleExports = ReadonlyMap<string, readonly Entry[]>;

export interface LibraryContents {
  readonly catalog: Catalog;
  readonly modules: ReadonlyMap<string, ModuleExports>;
}

/** A project's or a bundle's functions. What it holds is known beforehand, so its code runs only if it is used. */
export interface Library {
  readonly functions: readonly { readonly name: string; readonly kind: Kind }[];
  readonly modules: readonly string[];
  /** Gives the same contents each time. */
  load(): LibraryContents;
}

/** Two definitions that a call could not tell apart. */
export class DuplicateError extends DefinitionError {
  constructor(
    first: Entry,
    readonly second: Entry,
  ) {
    super(`${second.name} is defined twice: ${whence(first)} and ${whence(second)}`);
  }
}

/** Definitions by name. A catalog never changes: `with` gives a new one. */
export class Catalog {
  private readonly byName = new Map<string, Entry[]>();
  /** SQL asks for these at each call in a query. */
  private readonly usersEntries: readonly Entry[];

  constructor(
    entries: Iterable<Entry>,
    private readonly outer?: Catalog,
    private readonly libraries: readonly Library[] = [],
  ) {
    for (const entry of entries) {
      const namesakes = this.byName.get(entry.name) ?? [];
      const twin = namesakes.find((other) => identity(other.definition) === identity(entry.definition));
      if (twin?.definition === entry.definition) continue;
      if (twin) throw new DuplicateError(twin, entry);
      this.byName.set(entry.name, [...namesakes, entry]);
    }
    this.usersEntries = [...this.byName.values()].flat().filter(({ origin }) => origin.kind !== 'built-in');
  }

  /** The new entries hide older ones of their name, so a built-in added later cannot break a user's function. */
  with(entries: Iterable<Entry>): Catalog {
    return new Catalog(entries, this);
  }

  /** As `with`, for libraries that have no name in common. */
  withLibraries(libraries: readonly Library[]): Catalog {
    return new Catalog([], this, libraries);
  }

  /** The overloads of a name that have one of these kinds. Throws a `DefinitionError` if their bundle is damaged. */
  find<K extends Kind>(kinds: readonly K[], name: string): Entry<DefinitionOf<K>>[] {
    const own = ofKind(this.byName.get(name) ?? [], kinds);
    if (own.length > 0) return own;
    const library = this.libraries.find((each) => namesIn(each, kinds).includes(name));
    return (library?.load().catalog ?? this.outer)?.find(kinds, name) ?? [];
  }

  /** Whether a layer above the built-ins has this name. Asking loads nothing. */
  definesItself(name: string): boolean {
    if (!this.outer) return false;
    const isHere = this.byName.has(name) || this.libraries.some((each) => namesIn(each, ALL_KINDS).includes(name));
    return isHere || this.outer.definesItself(name);
  }

  /** The names that do not come from built-ins. Asking loads nothing. */
  usersNames(kinds: readonly Kind[]): string[] {
    const own = ofKind(this.usersEntries, kinds);
    const inLibraries = this.libraries.flatMap((library) => namesIn(library, kinds));
    return [...own.map((entry) => entry.name), ...inLibraries, ...(this.outer?.usersNames(kinds) ?? [])];
  }

  /** All that goes by a name, of whatever kind. */
  findAll(name: string): Entry[] {
    return ALL_KINDS.flatMap((kind) => this.find([kind], name));
  }

  /** Every entry that a query can reach, in order of name. This loads all bundles. */
  entries(): Entry[] {
    const names = this.names(ALL_KINDS).sort();
    return names.flatMap((name) => this.findAll(name));
  }

  /** Every name that `find` knows for these kinds. */
  names(kinds: readonly Kind[]): string[] {
    const own = ofKind([...this.byName.values()].flat(), kinds);
    const inLibraries = this.libraries.flatMap((library) => namesIn(library, kinds));
    return [...new Set([...own.map((entry) => entry.name), ...inLibraries, ...(this.outer?.names(kinds) ?? [])])];
  }

  /** The exports of each module of this name, the nearest first. Two bundles may each have one. */
  findModules(name: string): ModuleExports[] {
    const holders = this.libraries.filter((library) => library.modules.includes(name));
    const own = holders.flatMap((library) => library.load().modules.get(name) ?? []);
    return own.length > 0 ? own : (this.outer?.findModules(name) ?? []);
  }

  /** Every name that `findModules` knows. */
  moduleNames(): string[] {
    return [...this.libraries.flatMap((library) => library.modules), ...(this.outer?.moduleNames() ?? [])];
  }
}

function namesIn(library: Library, kinds: readonly Kind[]): string[] {
  return library.functions.filter(({ kind }) => kinds.includes(kind)).map(({ name }) => name);
}

export function ofKind<K extends Kind>(entries: readonly Entry[], kinds: readonly K[]): Entry<DefinitionOf<K>>[] {
  return entries.filter((entry): entry is Entry<DefinitionOf<K>> => kinds.includes(entry.definition.kind as K));
}

/** The parameters that a call fills, without those that the engine supplies. */
export function writtenParameters(definition: Definition): Parameter[] {
  return 'parameters' in definition ? definition.parameters.filter((each) => !isSupplied(each)) : [];
}

/** Equal for two definitions that a call could not tell apart. */
export function identity(definition: Definition): string {
  const shapes = writtenParameters(definition).map(({ type, variadic }) => [
    type === 'bigint' ? 'long' : type,
    variadic,
  ]);
  return `${definition.kind}(${shapes.join()})`;
}

function whence({ origin }: Entry): string {
  if (origin.kind === 'module') return `as ${origin.export} in ${origin.file}`;
  return origin.kind === 'object' ? 'in the "functions" option' : 'as a built-in';
}
