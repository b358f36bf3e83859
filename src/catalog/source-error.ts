import { DefinitionError } from '../sdk/index.js';
import { markedLine, printable } from './marked-line.js';

/** A spot in one of the user's files. Lines and columns count from 1. */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** The whole text of that line. */
  readonly lineText: string;
  readonly length?: number;
}

export interface Problem {
  readonly message: string;
  readonly place?: Place | undefined;
  readonly hint?: string | undefined;
}

/** What is wrong in a project's own files. The message is ready to print. */
export class SourceError extends DefinitionError {
  constructor(
    readonly problems: readonly Problem[],
    options?: ErrorOptions,
  ) {
    super(problems.map(render).join('\n\n'), options);
  }
}

export function placeAt(file: string, text: string, offset: number, length = 1): Place {
  const before = text.slice(0, offset).split('\n');
  const line = before.length;
  return { file, line, column: (before.at(-1)?.length ?? 0) + 1, lineText: lineOf(text, line), length };
}

export function lineOf(text: string, line: number): string {
  return text.split(/\r?\n/)[line - 1] ?? '';
}

export function formatPlace({ file, line, column }: Pick<Place, 'file' | 'line' | 'column'>): string {
  return `${file}:${line}:${column}`;
}

function render({ message, place, hint }: Problem): string {
  const head = printable(place ? `${formatPlace(place)} error: ${message}` : message);
  const { line = 1, column = 1, lineText, length = 1 } = place ?? {};
  const frame = lineText ? markedLine(line, lineText, column - 1, column - 1 + length) : [];
  return [head, ...frame, ...(hint ? [`hint: ${printable(hint)}`] : [])].join('\n  ');
}
