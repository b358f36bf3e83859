import { SourceMap, type SourceMapPayload } from 'node:module';
import path from 'node:path';
import querystring from 'node:querystring';
import { displayPath, isDependency } from './paths.js';
import { formatPlace, lineOf, type Place } from './source-error.js';

/** Leads from a line and column of generated code, both counted from 1, back to the file that it was made from. */
export type Locator = (line: number, column: number) => Place | undefined;

// Stack traces are global, so this must be too. Node's own mapping would slow every error in the process.
const locators = new Map<string, Locator>();

export function registerScript(name: string, locate: Locator): void {
  locators.set(name, locate);
}

/** The map's sources are relative to `root`. It is decoded only when the first place is asked for. */
export function locatorFor(payload: SourceMapPayload, root: string): Locator {
  let map: SourceMap | undefined;
  return (generatedLine, generatedColumn) => {
    map ??= new SourceMap(payload);
    const entry = map.findEntry(generatedLine - 1, generatedColumn - 1);
    // The entry is the nearest before the position, which for the bundler's own lines is one of another line.
    if (!('originalSource' in entry) || entry.generatedLine !== generatedLine - 1) return undefined;
    const text = payload.sourcesContent?.[payload.sources.indexOf(entry.originalSource)] ?? '';
    const line = entry.originalLine + 1;
    const file = displayPath(path.resolve(root, querystring.unescape(entry.originalSource)));
    return { file, line, column: entry.originalColumn + 1, lineText: lineOf(text, line) };
  };
}

/** The places that an error passed through in the user's own sources, innermost first. */
export function userPlaces(error: unknown): Place[] {
  const stack = error instanceof Error && typeof error.stack === 'string' ? error.stack : '';
  return [...stack.matchAll(/^\s+at .*(millrace-functions-\d+\.js):(\d+):(\d+)\)?$/gm)].flatMap(
    ([, script = '', line, column]) => {
      const place = locators.get(script)?.(Number(line), Number(column));
      return place && !isDependency(place.file) ? place : [];
    },
  );
}

/** The `file:line:column` frames of a thrown error that lie in the user's own sources, innermost first. */
export function userFrames(error: unknown): string[] {
  return userPlaces(error).map(formatPlace);
}

/** The line of the user's own code that threw, if any did. */
export function userSourceLines(error: unknown): string[] {
  const [place] = userPlaces(error);
  if (!place) return error instanceof Error && error.cause !== undefined ? userSourceLines(error.cause) : [];
  // A bundle knows its author's lines, but not their text.
  const text = place.lineText.trim().slice(0, 200);
  return [`  at ${formatPlace(place)}`, ...(text ? [`    ${place.line} | ${text}`] : [])];
}
