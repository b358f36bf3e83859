import type { Diagnostic, Span } from '../../../plan/diagnostic.js';
import { curlyQuotesAt, invalid, matchAt, requireLength, type Token, tokenAt } from '../../shared/token.js';
import { closingBrace } from './script-body.js';

/** Gives the value of `${name}`. */
export type Variables = (name: string) => string | undefined;

const BLANK = /\s+|--[^\r\n]*|\/\*[\s\S]*?(?:\*\/|$)/y;
const WORD = /[A-Za-z_]\w*/y;
const NUMBER = /(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:e[+-]?\d+)?(?:[lfd](?!\w))?/iy;
const SYMBOL = /\.\.\.|->|[<>=!]=|<>|&&|\|\||[-+*/%<>=!#@?.,:;()[\]]/y;
const QUOTED = /"""[\s\S]*?"""|"(?!"")[^"\r\n]*"|'[^'\r\n]*'|`[^`\r\n]+`/y;
const VARIABLE = /\$\{(\w+)\}/g;
/** Variables with the word that they are part of, as in `${SIZE}L`. */
const WORD_WITH_VARIABLES = /\w*(?:\$\{\w+\}\w*)+/y;

/** Without `variables`, a `${name}` in a string is ordinary text. */
export function tokenize(text: string, variables?: Variables): Token[] {
  requireLength(text, 'Split it into several apps, or keep long lists in a table.');
  const tokens: Token[] = [];
  for (let offset = 0; offset < text.length; ) {
    const blank = matchAt(BLANK, text, offset);
    const word = variables && !blank && matchAt(WORD_WITH_VARIABLES, text, offset);
    if (blank) {
      offset += blank.length;
    } else if (word) {
      // The value is read as code, and all its tokens point at the variable.
      const span = { start: offset, end: offset + word.length };
      const filled = substitute({ kind: 'word', text: word, span }, offset, variables);
      for (const token of filled.problems ? [filled] : tokenize(filled.text)) tokens.push(movedTo(span, token));
      offset = span.end;
    } else {
      const token = readToken(text, offset, variables);
      tokens.push(token);
      offset = token.span.end;
    }
  }
  return tokens;
}

function movedTo(span: Span, token: Token): Token {
  return { ...token, span, problems: token.problems?.map((problem) => ({ ...problem, span })) };
}

function readToken(text: string, start: number, variables: Variables | undefined): Token {
  const quoted = matchAt(QUOTED, text, start);
  if (quoted) {
    const quote = quoted.startsWith('"""') ? 3 : 1;
    const span = { start, end: start + quoted.length };
    const token: Token = { kind: quoted.startsWith('`') ? 'name' : 'string', text: quoted.slice(quote, -quote), span };
    return variables ? substitute(token, start + quote, variables) : token;
  }
  const plain = (kind: Token['kind'], pattern: RegExp) => tokenAt(kind, pattern, text, start);
  if (text[start] === '{') return readScript(text, start);
  return plain('word', WORD) ?? plain('number', NUMBER) ?? plain('symbol', SYMBOL) ?? readInvalid(text, start);
}

function substitute(token: Token, textStart: number, variables: Variables): Token {
  const problems: Diagnostic[] = [];
  const text = token.text.replace(VARIABLE, (written: string, name: string, index: number) => {
    const value = variables(name);
    if (value !== undefined) return value;
    problems.push({
      code: 'unset-variable',
      message: `The variable ${name} has no value`,
      span: { start: textStart + index, end: textStart + index + written.length },
      hint: `Set it in the environment, with --set ${name}=VALUE, or in the "variables" option.`,
    });
    return written;
  });
  return problems.length > 0 ? { ...token, kind: 'unset', problems } : { ...token, text };
}

function readScript(text: string, start: number): Token {
  const close = closingBrace(text, start);
  if (close !== undefined)
    return { kind: 'script', text: text.slice(start + 1, close), span: { start, end: close + 1 } };
  const token = invalid('{', start, 'This "{" is never closed', 'End the body of the function with "};".');
  // The rest would be JavaScript read as SiddhiQL, and only give more errors.
  return { ...token, span: { start, end: text.length } };
}

function readInvalid(text: string, start: number): Token {
  const curly = curlyQuotesAt(text, start);
  if (curly) return curly;
  if (text.startsWith('"""', start)) return invalid('"""', start, 'This string is never closed', 'End it with """.');
  const character = String.fromCodePoint(text.codePointAt(start) ?? 0);
  if (character === "'" || character === '"') {
    const hint = `End it with ${character} on the same line. There are no escapes; """…""" holds any text.`;
    return invalid(character, start, 'This string is never closed', hint);
  }
  if (character === '`') return invalid(character, start, 'This name is empty or never closed', 'Write it as `name`.');
  if (character === '$') return invalid(character, start, 'Unexpected "$"', 'A variable is written as ${NAME}.');
  const hint = /\p{L}/u.test(character)
    ? 'A name with other characters than A-Z, 0-9 and _ goes between backticks.'
    : undefined;
  return invalid(character, start, `Unexpected character "${character}"`, hint);
}
