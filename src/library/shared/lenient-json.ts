import { DEEPEST_VALUE, describeValue, messageOf, parseJson, ValueError } from '../../sdk/index.js';

const TOKEN =
  /"(?:[^"\\]+|\\.)*"?|'(?:[^'\\]+|\\.)*'?|,(?=\s*[\]}])|[^\s"',:[\]{}]+(?:[ \t]+[^\s"',:[\]{}]+)*(\s*:)?/gs;
const LITERAL = /^(?:true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)$/;

/**
 * Reads JSON with whole numbers exact. It also takes single quotes, bare words as keys and values, raw control
 * characters in strings, and a comma before a closing bracket.
 */
export function parseLenientJson(text: string): unknown {
  if (text.length > DEEPEST_VALUE && nestsTooDeep(text)) {
    throw new ValueError(`the JSON nests more than ${DEEPEST_VALUE} deep`);
  }
  try {
    return parseJson(text, false);
  } catch (error) {
    const trimmed = text.trim();
    try {
      // A bare word alone is far more likely a mistake than a string.
      return parseJson(/^[[{"']/.test(trimmed) ? trimmed.replace(TOKEN, strictToken) : trimmed, false);
    } catch {
      throw new ValueError(`${describeValue(text)} is not JSON: ${messageOf(error)}`);
    }
  }
}

function strictToken(token: string, colon: string | undefined): string {
  if (token === ',') return '';
  if (colon) return `${JSON.stringify(token.slice(0, -colon.length))}:`;
  if (!/^["']/.test(token)) return LITERAL.test(token) ? token : JSON.stringify(token);
  const inner = token.slice(1, -1).replace(/\\.|"|[^ -\uffff]/gs, (part) => {
    if (part === "\\'") return "'";
    return part.length === 1 ? JSON.stringify(part).slice(1, -1) : part;
  });
  return token.length > 1 && token.at(-1) === token[0] ? `"${inner}"` : token;
}

function nestsTooDeep(text: string): boolean {
  let depth = 0;
  let quote = '';
  for (let at = 0; at < text.length && depth <= DEEPEST_VALUE; at++) {
    const character = text[at];
    if (character === '\\') at++;
    else if (quote) quote = character === quote ? '' : quote;
    else if (character === '"' || character === "'") quote = character;
    else if (character === '[' || character === '{') depth++;
    else if (character === ']' || character === '}') depth--;
  }
  return depth > DEEPEST_VALUE;
}
