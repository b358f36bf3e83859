import type { Catalog } from '../../catalog/catalog.js';
import type { FormatKind } from '../../catalog/formats.js';
import {
  ArgumentError,
  type DefinitionOf,
  type Extractor,
  findOption,
  type Outputer,
  readOptions,
} from '../../sdk/index.js';
import { CommandError } from './exit.js';
import { keyValues } from './flags.js';

export function formatNamed<K extends FormatKind>(catalog: Catalog, kind: K, name: string): DefinitionOf<K> {
  const [entry] = catalog.find([kind], name);
  if (entry) return entry.definition;
  const known = [...catalog.names([kind]), ...(kind === 'outputer' ? ['table'] : [])];
  throw new CommandError(`there is no format "${name}". The formats are ${known.join(', ')}`);
}

/** The values of `--input-option` or `--output-option`. Each goes to the formats that have it, and one must. */
export class FormatOptions {
  private readonly written: readonly [string, string][];
  private readonly formats = new Set<Extractor | Outputer>();

  constructor(
    private readonly flag: string,
    texts: readonly string[] | undefined,
  ) {
    this.written = keyValues(flag, texts);
  }

  /** Opens a reader or a writer, and blames the flag if its options are refused. */
  async open<T>(format: Extractor | Outputer, open: (options: Record<string, unknown>) => T): Promise<Awaited<T>> {
    this.formats.add(format);
    const own = this.written.filter(([key]) => findOption(format.options, key));
    try {
      return await open(readOptions(format.options, own));
    } catch (error) {
      throw error instanceof ArgumentError ? new CommandError(`${this.flag} ${error.message}`) : error;
    }
  }

  refuseUnused(): void {
    const options = [...this.formats].flatMap((format) => format.options);
    const [key] = this.written.find(([each]) => !findOption(options, each)) ?? [];
    if (key === undefined) return;
    const known = [...new Set(options.map(({ name }) => name))].join(', ') || 'none';
    throw new CommandError(`${this.flag} ${key} is not an option of the formats in use. They have: ${known}`);
  }
}
