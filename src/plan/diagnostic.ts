/** Offsets into a source text, in UTF-16 units; `end` is excluded. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Source {
  /** What messages call it: a file's path, usually. */
  readonly name: string;
  readonly text: string;
}

export interface Diagnostic {
  readonly code: string;
  readonly message: string;
  readonly span: Span;
  readonly hint?: string;
}

/** Both count from 1. The column counts UTF-16 units, as editors do. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

export function spanning(first: Span, last: Span): Span {
  return { start: first.start, end: last.end };
}

const lineStarts = new WeakMap<Source, readonly number[]>();

function lineStartsOf(source: Source): readonly number[] {
  const known = lineStarts.get(source);
  if (known) return known;
  const starts = [source.text.startsWith('\uFEFF') ? 1 : 0];
  for (const lineBreak of source.text.matchAll(/\r\n?|\n/g)) starts.push(lineBreak.index + lineBreak[0].length);
  lineStarts.set(source, starts);
  return starts;
}

/** Takes logarithmic time, after the first call for a `source` object. */
export function positionOf(source: Source, offset: number): Position {
  const starts = lineStartsOf(source);
  let low = 0;
  let high = starts.length;
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle;
  }
  return { line: low + 1, column: Math.max(0, offset - (starts[low] ?? 0)) + 1 };
}

/** A line, counted from 1, without its line break. */
export function lineSpan(source: Source, line: number): Span {
  const { text } = source;
  const starts = lineStartsOf(source);
  const start = starts[line - 1] ?? text.length;
  let end = starts[line] ?? text.length;
  while (end > start && '\r\n'.includes(text.charAt(end - 1))) end--;
  return { start, end };
}
