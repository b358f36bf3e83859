import type { CatalogEntry } from '../api/types';

/** Those with every word of the search in their name, kind or description. Matches in the name come first. */
export function matching(entries: readonly CatalogEntry[], search: string): CatalogEntry[] {
  const words = search.toLowerCase().split(/\s+/);
  const hasAll = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  return entries
    .filter(({ name, kind, description }) => hasAll(`${name} ${kind} ${description}`))
    .sort((a, b) => Number(hasAll(b.name)) - Number(hasAll(a.name)));
}

/** One entry for each name. */
export function firstOverloads(entries: readonly CatalogEntry[]): CatalogEntry[] {
  const seen = new Set<string>();
  return entries.filter(({ name }) => !seen.has(name) && seen.add(name));
}

/** `streamProcessor` as `stream processor`. */
export function kindTitle(kind: string): string {
  return kind === 'mapReduce' ? 'MapReduce' : kind.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}
