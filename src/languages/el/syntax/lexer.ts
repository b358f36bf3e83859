import type { Span } from '../../../plan/diagnostic.js';
import { curlyQuotesAt, invalid, matchAt, requireLength, type Token, tokenAt } from '../../shared/token.js';

/** Plain text, or the tokens of one `${…}` with its closing brace, if it has one. */
export type Part = { readonly span: Span } & ({ readonly text: string } | { readonly tokens: readonly Token[] });

const KEYWORDS = new Set('true false null not empty div mod lt gt le ge eq ne and or'.split(' '));

const BLANK = /\s*/y;
const WORD = /(?:[\p{L}_]|\$(?!\{))[\p{L}\p{M}\p{N}_$]*/uy;
const NUMBER = /(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?/y;
const SYMBOL = /[<>=!]=|&&|\|\||\$\{|[-+*/%<>=!?.,:()[\]}]/y;

export function splitTemplate(text: string): Part[] {
  requireLength(text, 'Keep long texts in a file, and read it with runtime:loadResource.');
  const parts: Part[] = [];
  for (let start = 0; start < text.length; start = parts.at(-1)?.span.end ?? text.length) {
    const opening = text.indexOf('${', start);
    const end = opening < 0 ? text.length : opening;
    parts.push(end > start ? { text: text.slice(start, end), span: { start, end } } : readExpression(text, start));
  }
  return parts;
}

function readExpression(text: string, start: number): Part {
  const tokens: Token[] = [{ kind: 'symbol', text: '${', span: { start, end: start + 2 } }];
  for (let end = start + 2; ; ) {
    const offset = end + (matchAt(BLANK, text, end)?.length ?? 0);
    if (offset >= text.length) return { tokens, span: { start, end: text.length } };
    const token = readToken(text, offset);
    tokens.push(token);
    end = token.span.end;
    if (token.kind === 'symbol' && token.text === '}') return { tokens, span: { start, end } };
  }
}

function readToken(text: string, start: number): Token {
  if (text[start] === "'" || text[start] === '"') return readString(text, start);
  const word = tokenAt('word', WORD, text, start);
  // Keywords are in lower case, and the cursor reads a `word` in any.
  if (word) return KEYWORDS.has(word.text) ? word : { ...word, kind: 'name' };
  const character = String.fromCodePoint(text.codePointAt(start) ?? 0);
  const hint = '&|'.includes(character) ? `The operator is ${character}${character}.` : undefined;
  return (
    tokenAt('number', NUMBER, text, start) ??
    tokenAt('symbol', SYMBOL, text, start) ??
    curlyQuotesAt(text, start) ??
    invalid(character, start, `Unexpected character "${character}"`, hint)
  );
}

function readString(text: string, start: number): Token {
  const quote = text.charAt(start);
  let wrongEscape: Token | undefined;
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === quote) {
      const span = { start, end: at + 1 };
      return wrongEscape
        ? { ...wrongEscape, span }
        : { kind: 'string', text: text.slice(start + 1, at).replace(/\\(.)/g, '$1'), span };
    }
    if (text[at] !== '\\' || text[++at] === '\\' || text[at] === quote) continue;
    const written = text.slice(at - 1, at + 1);
    const hint = `Only \\\\ and \\${quote} are. Write \\${written} for a backslash, as a regular expression needs.`;
    wrongEscape ??= invalid(written, at - 1, `${written} is not an escape`, hint);
  }
  const token = invalid(quote, start, 'This string is never closed', `End it with ${quote}.`);
  return { ...token, span: { start, end: text.length } };
}
