import { DefinitionError } from '../sdk/index.js';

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

/** A line of minified code would fill the screen. */
const LONGEST_SHOWN_LINE = 240;

function render({ message, place, hint }: Problem): string {
  const lines = [place ? `${formatPlace(place)} error: ${message}` : message];
  if (place?.lineText && place.lineText.length <= LONGEST_SHOWN_LINE) {
    const { line, column, lineText, length = 1 } = place;
    const indent = lineText.slice(0, column - 1).replace(/[^\t]/g, ' ');
    const carets = '^'.repeat(Math.max(1, Math.min(length, lineText.length - indent.length)));
    lines.push(`  ${line} | ${lineText}`, `  ${' '.repeat(String(line).length)} | ${indent}${carets}`);
  }
  if (hint) lines.push(`  hint: ${hint}`);
  return lines.join('\n');
}
