import { matchAt } from '../../shared/token.js';

const BLANK = /\s+|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/y;
const PIECE = /'(?:[^'\\\n]|\\\r?[\s\S])*'|"(?:[^"\\\n]|\\\r?[\s\S])*"|[\p{ID_Continue}$]+|\+\+|--|[\s\S]/uy;
const REGEX = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\//y;
const TEMPLATE_TEXT = /(?:[^`\\$]|\\[\s\S]|\$(?!\{))*(?:`|\$\{)/y;

/** After one of these a slash starts a regular expression. After anything else it divides. */
const BEFORE_VALUE = /^(?:[-+*/%=<>!&|^~?:;,([{}]|\$\{|return|typeof|case|do|else|in|of|throw|void|instanceof)$/;
const STATEMENT_WITH_CONDITION = /^(?:if|while|for)$/;

/** The offset of the `}` that closes the JavaScript block opened at `open`, if there is one. */
export function closingBrace(text: string, open: number): number | undefined {
  const braces: ('block' | 'template')[] = [];
  const parentheses: ('condition' | 'value')[] = [];
  let previous = '';
  for (let offset = open; offset < text.length; ) {
    const blank = matchAt(BLANK, text, offset);
    const regex = BEFORE_VALUE.test(previous) ? matchAt(REGEX, text, offset) : undefined;
    const piece = blank ?? regex ?? matchAt(PIECE, text, offset) ?? '';
    offset += piece.length;
    if (blank) continue;

    if (piece === '{') braces.push('block');
    if (piece === '(') parentheses.push(STATEMENT_WITH_CONDITION.test(previous) ? 'condition' : 'value');
    previous = piece === ')' && parentheses.pop() === 'condition' ? ';' : piece;

    if (piece === '`' || (piece === '}' && braces.pop() === 'template')) {
      const literalText = matchAt(TEMPLATE_TEXT, text, offset);
      if (literalText === undefined) return undefined;
      offset += literalText.length;
      previous = literalText.endsWith('`') ? '`' : '${';
      if (previous === '${') braces.push('template');
    }
    if (braces.length === 0) return offset - 1;
  }
  return undefined;
}
