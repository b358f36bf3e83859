import { keyOf } from '../../shared/cursor.js';
import { curlyQuotesAt, invalid, matchAt, requireLength, type Token, tokenAt } from '../../shared/token.js';

const BLANK = /\s+|--[^\r\n]*/y;
const WORD = /[\p{L}_][\p{L}\p{M}\p{N}_]*/uy;
/** The suffixes are MaxCompute's: tinyint, smallint, bigint, decimal, float and double. */
const NUMBER = /(?:\d+(?:_\d+)*(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?(?:bd|[yslfd])?(?![\p{L}\p{N}_])/iuy;
const SYMBOL = /<=>|[<>=!]=|<>|=>|::|\|\||\/\/|[-+*/%<>=!?.,:;()[\]&|^~]/y;
const GLUED = /\d[\p{L}\p{N}_]*/uy;
const ESCAPES: Readonly<Record<string, string>> = { t: '\t', n: '\n', r: '\r', b: '\b', f: '\f' };

/** Each `?` gets its number, as `?1`. A dialect's `readOwn` is asked first for each token. */
export function tokenize(text: string, readOwn?: (start: number) => Token | undefined): Token[] {
  requireLength(text, 'Split it into several scripts, or keep long lists in a file.');
  const tokens: Token[] = [];
  let parameters = 0;
  for (let offset = 0; offset < text.length; ) {
    const end = endOfBlank(text, offset);
    const token = end === undefined ? (readOwn?.(offset) ?? readToken(text, offset)) : undefined;
    if (token) tokens.push(keyOf(token) === '?' ? { ...token, text: `?${++parameters}` } : token);
    offset = token?.span.end ?? end ?? text.length;
  }
  return tokens;
}

/** Reads `\t`, `\001`, `\u00e9` and their like. A backslash before anything else gives that character. */
export function readEscapes(text: string): string {
  return text.replace(/\\(u[\da-fA-F]{4}|[0-7]{1,3}|.)/gs, (_, code: string) => {
    if (code.length === 5) return String.fromCharCode(Number.parseInt(code.slice(1), 16));
    return /[0-7]/.test(code) ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code);
  });
}

function endOfBlank(text: string, start: number): number | undefined {
  if (text.startsWith('/*', start)) {
    const close = text.indexOf('*/', start + 2);
    return close < 0 ? undefined : close + 2;
  }
  const blank = matchAt(BLANK, text, start);
  return blank === undefined ? undefined : start + blank.length;
}

function readToken(text: string, start: number): Token {
  if (text.startsWith('/*', start)) return unclosed(text, start, 'comment', '*/');
  const escaped = /^e'/i.test(text.slice(start, start + 2));
  if (escaped || '\'"`'.includes(text.charAt(start))) return readQuoted(text, start, escaped);
  return (
    tokenAt('word', WORD, text, start) ??
    tokenAt('number', NUMBER, text, start) ??
    tokenAt('symbol', SYMBOL, text, start) ??
    curlyQuotesAt(text, start) ??
    readInvalid(text, start)
  );
}

function readQuoted(text: string, start: number, escaped: boolean): Token {
  const open = escaped ? start + 1 : start;
  const quote = text.charAt(open);
  const kind = quote === "'" ? 'string' : 'name';
  for (let at = open + 1; at < text.length; at++) {
    if ((escaped && text[at] === '\\') || (text[at] === quote && text[at + 1] === quote)) {
      at++;
    } else if (text[at] === quote) {
      const inner = text.slice(open + 1, at);
      const plain = escaped
        ? readEscapes(inner.replace(/\\.|''/gs, (pair) => (pair === "''" ? "'" : pair)))
        : inner.replaceAll(quote + quote, quote);
      return { kind, text: plain, span: { start, end: at + 1 } };
    }
  }
  return unclosed(text, start, kind, quote);
}

/** The token runs to the end of the text, so that a prompt knows to ask for more. */
function unclosed(text: string, start: number, what: string, close: string): Token {
  const token = invalid(text.charAt(start), start, `This ${what} is never closed`, `End it with ${close}.`);
  return { ...token, span: { start, end: text.length } };
}

function readInvalid(text: string, start: number): Token {
  const glued = matchAt(GLUED, text, start);
  if (glued)
    return invalid(glued, start, `"${glued}" is no number`, 'A name that starts with a digit goes in double quotes.');
  const character = String.fromCodePoint(text.codePointAt(start) ?? 0);
  return invalid(character, start, `Unexpected character "${character}"`, undefined);
}
