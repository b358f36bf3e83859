import { invalid, type Token, tokenAt } from '../../shared/token.js';
import { readEscapes, tokenize as tokenizeSql } from '../../sql/syntax/lexer.js';

const SYMBOL = /&&|->|=~/y;
const OPENING = /#?["']/y;

/** SQL's tokens, but either quote makes a string, a backslash escapes, and `#"…"` is a name. */
export function tokenize(text: string): Token[] {
  return tokenizeSql(text, (start) => tokenAt('symbol', SYMBOL, text, start) ?? readQuoted(text, start));
}

function readQuoted(text: string, start: number): Token | undefined {
  const opening = tokenAt('symbol', OPENING, text, start);
  if (!opening) return undefined;
  const quote = opening.text.slice(-1);
  const kind = opening.text === quote ? 'string' : 'name';
  for (let at = opening.span.end; at < text.length && text[at] !== '\n'; at++) {
    if (text[at] === '\\') at++;
    else if (text[at] === quote)
      return { kind, text: readEscapes(text.slice(opening.span.end, at)), span: { start, end: at + 1 } };
  }
  return invalid(opening.text, start, `This ${kind} is never closed`, `End it with ${quote} on the same line.`);
}
