import { ValueError } from '../../../sdk/index.js';

/** One part of a path as it was written. */
export type Segment =
  | { readonly kind: 'name'; readonly name: string; readonly quoted: boolean }
  | { readonly kind: 'index'; readonly index: number }
  | { readonly kind: 'anyIndex' }
  /** `[${…}]`. `start` is where the expression begins in the path. */
  | { readonly kind: 'filter'; readonly expression: string; readonly start: number };

const SEGMENT =
  /\/(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|((?:[^/[\]'"][^/[\]]*)?))|\[(?:(\d+)|(\*)|(\$\{(?:[^'"}]|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")*\}))\]/sy;

export function malformedPath(text: string, problem: string): ValueError {
  return new ValueError(`${JSON.stringify(text)} is not a field path: ${problem}`);
}

export function parseSegments(text: string): Segment[] {
  if (text === '/') return [];
  const segments: Segment[] = [];
  for (let at = 0; at < text.length; at = SEGMENT.lastIndex) {
    SEGMENT.lastIndex = at;
    const match = SEGMENT.exec(text);
    if (!match) throw malformedPath(text, problemAt(text, at));
    const [, single, double, name, index, anyIndex, expression] = match;
    const quoted = single ?? double;
    if (name === '' && at === text.length - 1) throw malformedPath(text, 'it ends in /');
    if (quoted !== undefined) segments.push({ kind: 'name', name: quoted.replace(/\\(["'\\])/g, '$1'), quoted: true });
    else if (name !== undefined) segments.push({ kind: 'name', name, quoted: false });
    else if (expression !== undefined) segments.push({ kind: 'filter', expression, start: at + 1 });
    else segments.push(anyIndex ? { kind: 'anyIndex' } : { kind: 'index', index: Number(index) });
  }
  return segments;
}

function problemAt(text: string, at: number): string {
  if (text[at] === '[') return 'an index is a whole number from 0 in brackets, such as [2]';
  if (at === 0) return `it must start with / or [, as in ${JSON.stringify(`/${text}`)}`;
  if (text[at - 1] === '/') return text[at] === ']' ? 'a name with ] needs quotes' : 'a quote is not closed';
  return `expected / or [ at position ${at + 1}`;
}

/** The one spelling of a step, with quotes only where a name needs them. */
export function spellStep(step: string | number): string {
  if (typeof step === 'number') return `[${step}]`;
  return /^$|^['"]|[/[\]*?]/.test(step) ? `/'${step.replace(/['\\]/g, '\\$&')}'` : `/${step}`;
}
