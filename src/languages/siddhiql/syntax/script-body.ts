const PIECE =
  /\s+|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|'(?:[^'\\\n]|\\[\s\S])*'|"(?:[^"\\\n]|\\[\s\S])*"|[\p{ID_Continue}$]+|\+\+|--|[\s\S]/uy;
const REGEX = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\//y;
const TEMPLATE_TEXT = /(?:[^`\\$]|\\[\s\S]|\$(?!\{))*(?:`|\$\{)/y;

/** After one of these a slash starts a regular expression. After anything else it divides. */
const BEFORE_VALUE = /^(?:[-+*/%=<>!&|^~?:;,([{}]|\$\{|return|typeof|case|do|else|in|of|throw|void|instanceof)$/;
const STATEMENT_WITH_CONDITION = /^(?:if|while|for)$/;

export function matchAt(pattern: RegExp, text: string, offset: number): string | undefined {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0];
}

/** The offset of the `}` that closes the JavaScript block opened at `open`, if there is one. */
export function closingBrace(text: string, open: number): number | undefined {
  const braces: ('block' | 'template')[] = [];
  const parentheses: ('condition' | 'value')[] = [];
  let previous = '';
  for (let offset = open; offset < text.length; ) {
    const regex = BEFORE_VALUE.test(previous) && text[offset + 1] !== '*' ? matchAt(REGEX, text, offset) : undefined;
    const piece = regex ?? matchAt(PIECE, text, offset) ?? '';
    offset += piece.length;
    if (/^(?:\s|\/[/*])/.test(piece)) continue;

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
