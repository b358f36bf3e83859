import { ValueError } from '../../../sdk/index.js';

/** The most characters that a document's own entities may stand for, in all. */
const MOST_EXPANDED = 1_000_000;
const DEEPEST_ENTITY = 20;

const DECLARATION = /<!--.*?(?:-->|$)|<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)'|SYSTEM|PUBLIC)/gs;

/**
 * Adds the entities of a DOCTYPE to a parser's table. Only those that hold plain text work: nothing is ever fetched or
 * read from a file, and using an external entity is an error.
 */
export function declareEntities(doctype: string, table: Record<string, string>): void {
  let left = MOST_EXPANDED;
  let depth = 0;

  function expand(name: string, text: string | undefined): string {
    if (text === undefined) throw new ValueError(`&${name}; is an external entity, and those are never read`);
    if (text.includes('<')) throw new ValueError(`&${name}; holds markup, and only entities of plain text are read`);
    left -= text.length + 1;
    if (left < 0) throw new ValueError(`its entities stand for more than ${MOST_EXPANDED} characters`);
    if (++depth > DEEPEST_ENTITY)
      throw new ValueError(`its entities nest more than ${DEEPEST_ENTITY} deep, or use themselves`);
    const expanded = text.replace(/&([^&;]*);/g, (reference, inner: string) => {
      const code = /^#(\d+|x[\da-fA-F]+)$/.test(inner) ? Number(`0${inner.slice(1)}`) : undefined;
      const meaning = code !== undefined && code <= 0x10ffff ? String.fromCodePoint(code) : table[inner];
      if (meaning === undefined) throw new ValueError(`&${name}; uses ${reference}, which is not declared`);
      return meaning;
    });
    depth--;
    return expanded;
  }

  for (const [, name, double, single] of doctype.matchAll(DECLARATION)) {
    if (name !== undefined && !(name in table))
      Object.defineProperty(table, name, { get: () => expand(name, double ?? single) });
  }
}
