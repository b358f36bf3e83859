import {
  type Definition,
  DefinitionError,
  type DefinitionOf,
  isSupplied,
  type Kind,
  type Resources,
} from '../sdk/index.js';

/** Where a definition came from, so that messages can say so and a worker can load it again. */
export type Origin =
  | { readonly kind: 'built-in' }
  | { readonly kind: 'object' }
  | { readonly kind: 'module'; readonly file: string; readonly export: string };

export interface Entry<D extends Definition = Definition> {
  /** The name that queries use: the definition's own, or an alias. */
  readonly name: string;
  readonly definition: D;
  readonly origin: Origin;
  /** The text given with an alias. */
  readonly parameter?: string;
  /** Absent where resources are simply files under the current folder. */
  readonly resources?: Resources;
}

/** Definitions by name. A catalog never changes: `with` gives a new one. */
export class Catalog {
  private readonly byName = new Map<string, Entry[]>();

  constructor(
    entries: Iterable<Entry>,
    private readonly outer?: Catalog,
  ) {
    for (const entry of entries) {
      const namesakes = this.byName.get(entry.name) ?? [];
      const twin = namesakes.find((other) => identity(other.definition) === identity(entry.definition));
      if (twin?.definition === entry.definition) continue;
      if (twin) throw new DefinitionError(`${entry.name} is defined twice: ${whence(twin)} and ${whence(entry)}`);
      this.byName.set(entry.name, [...namesakes, entry]);
    }
  }

  /** The new entries hide older ones of their name, so a built-in added later cannot break a user's function. */
  with(entries: Iterable<Entry>): Catalog {
    return new Catalog(entries, this);
  }

  /** The overloads of a name that have one of these kinds. */
  find<K extends Kind>(kinds: readonly K[], name: string): Entry<DefinitionOf<K>>[] {
    const own = (this.byName.get(name) ?? []).filter((entry) => hasKind(entry, kinds));
    return own.length > 0 ? own : (this.outer?.find(kinds, name) ?? []);
  }

  /** Every name that `find` knows for these kinds. */
  names(kinds: readonly Kind[]): string[] {
    const own = [...this.byName.values()].flat().filter((entry) => hasKind(entry, kinds));
    return [...new Set([...own.map((entry) => entry.name), ...(this.outer?.names(kinds) ?? [])])];
  }
}

function hasKind<K extends Kind>(entry: Entry, kinds: readonly K[]): entry is Entry<DefinitionOf<K>> {
  return kinds.includes(entry.definition.kind as K);
}

/** Equal for two definitions that a call could not tell apart. */
function identity(definition: Definition): string {
  const parameters = 'parameters' in definition ? definition.parameters.filter((each) => !isSupplied(each)) : [];
  const shapes = parameters.map(({ type, variadic }) => [type === 'bigint' ? 'long' : type, variadic]);
  return `${definition.kind}(${shapes.join()})`;
}

function whence({ origin }: Entry): string {
  if (origin.kind === 'module') return `as ${origin.export} in ${origin.file}`;
  return origin.kind === 'object' ? 'in the "functions" option' : 'as a built-in';
}
