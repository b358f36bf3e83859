import { describeValue, ValueError } from '../../../sdk/index.js';

/** One part of a path as it was written. */
export type Segment =
  | { readonly kind: 'name'; readonly name: string; readonly quoted: boolean }
  | { readonly kind: 'index'; readonly index: number }
  | { readonly kind: 'anyIndex' }
  /** `[${…}]`. `start` is where the expression begins in the path. */
  | { readonly kind: 'filter'; readonly expression: string; readonly start: number };

const QUOTED = String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`;
const NAME = String.raw`(?:${QUOTED}|\\['"]|[^/[\]'"])*`;
const FILTER = String.raw`\$\{(?:[^'"}]|${QUOTED})*\}`;
const SEGMENT = new RegExp(String.raw`/(${NAME})|\[(?:(\d+)|(\*)|(${FILTER}))\]`, 'sy');
const PROTECTED = new RegExp(String.raw`${QUOTED}|\\['"]`, 'gs');
const LONGEST_PATH = 10_000;

export function malformedPath(text: string, problem: string): ValueError {
  return new ValueError(`${describeValue(text)} is not a field path: ${problem}`);
}

export function parseSegments(text: string): Segment[] {
  if (text === '/') return [];
  if (text.length > LONGEST_PATH) throw malformedPath(text, `it is longer than ${LONGEST_PATH} characters`);
  const segments: Segment[] = [];
  for (let at = 0; at < text.length; at = SEGMENT.lastIndex) {
    SEGMENT.lastIndex = at;
    const match = SEGMENT.exec(text);
    if (!match) throw malformedPath(text, problemAt(text, at));
    const [, name, index, anyIndex, expression] = match;
    if (name === '' && at === text.length - 1) throw malformedPath(text, 'it ends in /');
    if (name !== undefined)
      segments.push({ kind: 'name', name: name.replace(PROTECTED, unquote), quoted: /^['"]/.test(name) });
    else if (expression !== undefined) segments.push({ kind: 'filter', expression, start: at + 1 });
    else segments.push(anyIndex ? { kind: 'anyIndex' } : { kind: 'index', index: Number(index) });
  }
  return segments;
}

function unquote(part: string): string {
  return part.startsWith('\\') ? part.slice(1) : part.slice(1, -1).replace(/\\(["'\\])/g, '$1');
}

function problemAt(text: string, at: number): string {
  if (text[at] === '[') return 'an index is a whole number from 0 in brackets, such as [2]';
  if (at === 0) return `it must start with / or [, as in ${describeValue(`/${text}`)}`;
  if (`'"`.includes(text.charAt(at))) return `a quote is not closed; a name with one is written as /"it's"`;
  return `expected / or [ at position ${at + 1}`;
}

/** The one spelling of a step, with quotes only where a name needs them. */
export function spellStep(step: string | number): string {
  if (typeof step === 'number') return `[${step}]`;
  return /^$|['"/[\]*?]/.test(step) ? `/'${step.replace(/['\\]/g, '\\$&')}'` : `/${step}`;
}
