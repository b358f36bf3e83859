import type { Catalog } from '../../catalog/catalog.js';
import {
  ArgumentError,
  type DefinitionOf,
  type Extractor,
  findOption,
  type Outputer,
  readOptions,
} from '../../sdk/index.js';
import { CommandError } from '../exit.js';
import { keyValues } from '../flags.js';

type FormatKind = 'extractor' | 'outputer';

export function isGzipName(path: string): boolean {
  return /\.gz$/i.test(path);
}

export function formatNamed<K extends FormatKind>(catalog: Catalog, kind: K, name: string): DefinitionOf<K> {
  const [entry] = catalog.find([kind], name);
  if (entry) return entry.definition;
  const known = [...catalog.names([kind]), ...(kind === 'outputer' ? ['table'] : [])];
  throw new CommandError(`there is no format "${name}". The formats are ${known.join(', ')}`);
}

/** The format that a file's name asks for. The catalog lists a project's own before the built-in ones. */
export function formatOfFile<K extends FormatKind>(
  catalog: Catalog,
  kind: K,
  path: string,
): DefinitionOf<K> | undefined {
  const name = path.toLowerCase().replace(/\.gz$/, '');
  return catalog
    .names([kind])
    .map((each) => formatNamed(catalog, kind, each))
    .find((format: Extractor | Outputer) => format.extensions.some((extension) => name.endsWith(extension)));
}

/** The name of the built-in format that starts with this text. */
export function formatOfContent(start: string): string {
  const [firstLine = ''] = start.trimStart().split(/[\r\n]/, 1);
  if (/^\[\s*($|[[\]{"])/.test(firstLine) || /^\{(.*[,:[{])?\s*$/.test(firstLine)) return 'json';
  return firstLine.startsWith('{') ? 'jsonl' : 'csv';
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
