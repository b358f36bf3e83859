import type { DefinitionOf, Extractor, Outputer } from '../sdk/index.js';
import type { Catalog } from './catalog.js';

export type FormatKind = 'extractor' | 'outputer';

export function isGzipName(path: string): boolean {
  return /\.gz$/i.test(path);
}

export function hasExtensionOf(format: Extractor | Outputer, path: string): boolean {
  const name = path.toLowerCase().replace(/\.gz$/, '');
  return format.extensions.some((extension) => name.endsWith(extension));
}

/** The format that a file's name asks for. The catalog lists a project's own before the built-in ones. */
export function formatOfFile<K extends FormatKind>(
  catalog: Catalog,
  kind: K,
  path: string,
): DefinitionOf<K> | undefined {
  return catalog
    .names([kind])
    .flatMap((name) => catalog.find([kind], name))
    .find(({ definition }) => hasExtensionOf(definition, path))?.definition;
}

/** The name of the built-in format that starts with this text. */
export function formatOfContent(start: string): string {
  if (/^PAR1\p{Cc}(?<![\t\r\n])/u.test(start)) return 'parquet';
  const [firstLine = ''] = start.trimStart().split(/[\r\n]/, 1);
  if (/^\[\s*($|[[\]{"])/.test(firstLine) || /^\{(.*[,:[{])?\s*$/.test(firstLine)) return 'json';
  if (/^<(\?xml|!--|!DOCTYPE|[\w:.-]+(\s[^,;]*=|\s*>\s*($|<)))/.test(firstLine)) return 'xml';
  if (/^\S+ \S+ [^[]+ \[\d\d\/\w{3}\/\d{4}:[^\]]+\] "/.test(firstLine)) return 'weblog';
  return firstLine.startsWith('{') ? 'jsonl' : 'csv';
}
