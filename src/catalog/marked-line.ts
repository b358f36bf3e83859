import { createRequire } from 'node:module';

/** How much of a long line is shown: characters before the fault, and in all. */
const LEAD = 60;
const WIDTH = 120;

/** Spells out the characters that a terminal would obey or hide. Line breaks stay. */
export function printable(text: string): string {
  return text
    .replaceAll('\t', '    ')
    .replace(
      /(?!\n)[\p{Cc}\p{Cs}\p{Bidi_Control}\u200B\u2028\u2029\uFEFF]/gu,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
}

function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  // Its Unicode tables are slow to load, and most runs never need them.
  const { default: stringWidth }: typeof import('string-width') = createRequire(import.meta.url)('string-width');
  return stringWidth(text);
}

/** A numbered line, and under it one that marks the part from `start` to `end`. */
export function markedLine(line: number, text: string, start: number, end: number): string[] {
  const from = text.length <= WIDTH ? 0 : Math.max(0, start - LEAD);
  const to = Math.min(text.length, from + WIDTH);
  const piece = (first: number, last: number): string =>
    printable(text.slice(Math.max(first, from), Math.max(0, Math.min(last, to))));

  const before = (from > 0 ? '…' : '') + piece(from, start);
  const marked = piece(start, end);
  const after = piece(end, to) + (to < text.length ? '…' : '');
  const marks = ' '.repeat(widthOf(before)) + '^'.repeat(Math.max(1, widthOf(marked)));
  return [`${line} | ${before}${marked}${after}`, `${' '.repeat(String(line).length)} | ${marks}`];
}
