/** SQL counts characters, and JavaScript UTF-16 units. They differ only in a text that has a surrogate. */
const SURROGATE = /[\ud800-\udfff]/;

export function lengthOf(text: string): number {
  return SURROGATE.test(text) ? Array.from(text).length : text.length;
}

/** As `String.slice`, in characters. */
export function sliceOf(text: string, start: number, end?: number): string {
  return SURROGATE.test(text) ? Array.from(text).slice(start, end).join('') : text.slice(start, end);
}

/** Where `part` first stands from the character `from` on. Both count from 1, and 0 is nowhere. */
export function positionOf(text: string, part: string, from = 1): number {
  const index =
    from < 1 || from - 1 > text.length ? -1 : text.indexOf(part, from === 1 ? 0 : sliceOf(text, 0, from - 1).length);
  return index < 0 ? 0 : lengthOf(text.slice(0, index)) + 1;
}

/** An empty separator splits into characters. */
export function splitAt(text: string, separator: string): string[] {
  return separator === '' && text !== '' ? Array.from(text) : text === '' ? [''] : text.split(separator);
}
