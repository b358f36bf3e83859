import { createRequire } from 'node:module';
import { lineSpan, positionOf, type Source, type Span } from './diagnostic.js';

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

/** The line on which a span starts, and under it a line that marks the span. */
export function codeFrame(source: Source, span: Span): string[] {
  const { line } = positionOf(source, span.start);
  const whole = lineSpan(source, line);
  const from = whole.end - whole.start <= WIDTH ? whole.start : Math.max(whole.start, span.start - LEAD);
  const to = Math.min(whole.end, from + WIDTH);
  const piece = (start: number, end: number): string =>
    printable(source.text.slice(Math.max(start, from), Math.min(end, to)));

  const before = (from > whole.start ? '…' : '') + piece(from, span.start);
  const marked = piece(span.start, span.end);
  const after = piece(span.end, to) + (to < whole.end ? '…' : '');
  const marks = ' '.repeat(widthOf(before)) + '^'.repeat(Math.max(1, widthOf(marked)));
  return [`${line} | ${before}${marked}${after}`, `${' '.repeat(String(line).length)} | ${marks}`];
}
