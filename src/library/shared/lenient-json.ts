import { describeValue, messageOf, parseJson, ValueError } from '../../sdk/index.js';

const TOKEN =
  /"(?:[^"\\]+|\\.)*"?|'(?:[^'\\]+|\\.)*'?|,(?=\s*[\]}])|[^\s"',:[\]{}]+(?:[ \t]+[^\s"',:[\]{}]+)*(\s*:)?/gs;
const LITERAL = /^(?:true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)$/;

/**
 * Reads JSON with whole numbers exact. It also takes single quotes, bare words as keys and values, raw control
 * characters in strings, and a comma before a closing bracket.
 */
export function parseLenientJson(text: string): unknown {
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
