import { markedLine } from '../catalog/marked-line.js';
import { lineSpan, positionOf, type Source, type Span } from './diagnostic.js';

/** The line on which a span starts, and under it a line that marks the span. */
export function codeFrame(source: Source, span: Span): string[] {
  const { line } = positionOf(source, span.start);
  const { start, end } = lineSpan(source, line);
  return markedLine(line, source.text.slice(start, end), span.start - start, span.end - start);
}
