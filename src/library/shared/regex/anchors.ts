import { boundaryWord } from './properties.js';
import { type Anchor, TEXT_START } from './tree.js';

const BREAK = String.raw`[\n\r\x85\u2028\u2029]`;
const NOT_INSIDE_CRLF = String.raw`(?!(?<=\r)\n)`;
const ENDS_IN_BREAK = new RegExp(`${BREAK}$`);
const HAS_RARE_BREAK = /[\r\x85\u2028\u2029]|\n$/;

function anchor(source: string, linearSource: string, unless: RegExp): Anchor {
  return { kind: 'anchor', source, linear: { source: linearSource, unless } };
}

/** `^` */
export function lineStart(flags: string): Anchor {
  if (!flags.includes('m')) return TEXT_START;
  const afterBreak = flags.includes('d') ? String.raw`(?<=^|\n)` : `(?<=^|${BREAK})${NOT_INSIDE_CRLF}`;
  return anchor(`${afterBreak}(?!$)`, '(?m:^)', new RegExp(`^$|${HAS_RARE_BREAK.source}`));
}

/** `$` */
export function lineEnd(flags: string): Anchor {
  if (!flags.includes('m')) return lastLineEnd(flags);
  const source = flags.includes('d') ? String.raw`(?=\n|$)` : `(?=${BREAK}|$)${NOT_INSIDE_CRLF}`;
  return anchor(source, '(?m:$)', HAS_RARE_BREAK);
}

/** `\Z`: the end of the text, or before a line break that ends it. */
export function lastLineEnd(flags: string): Anchor {
  const source = flags.includes('d') ? String.raw`(?=\n?$)` : String.raw`(?=(?:\r\n|${BREAK})?$)${NOT_INSIDE_CRLF}`;
  return anchor(source, '$', ENDS_IN_BREAK);
}

/** `\b`, or `\B` if negated. */
export function wordBoundary(flags: string, negated: boolean): Anchor {
  const word = `[${boundaryWord(flags)}]`;
  const boundary = `(?<=${word})(?!${word})|(?<!${word})(?=${word})`;
  return anchor(`(?${negated ? '!' : ':'}${boundary})`, negated ? '\\B' : '\\b', /\P{ASCII}/u);
}
