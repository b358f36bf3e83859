import { ANY, type CharSet, charSet, complement, intersection, unicodeSet } from './char-set.js';

const UNICODE_WORD = String.raw`\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}`;
const CASED = String.raw`\p{Lowercase}\p{Uppercase}\p{Lt}`;

/** Each POSIX class in ASCII, and as `(?U)` widens it. */
const POSIX: ReadonlyMap<string, readonly [ascii: string, unicode: string]> = new Map([
  ['Lower', ['a-z', String.raw`\p{Lowercase}`]],
  ['Upper', ['A-Z', String.raw`\p{Uppercase}`]],
  ['ASCII', ['\0-\x7f', String.raw`\p{ASCII}`]],
  ['Alpha', ['a-zA-Z', String.raw`\p{Alphabetic}`]],
  ['Digit', ['0-9', String.raw`\p{Nd}`]],
  ['Alnum', ['a-zA-Z0-9', String.raw`\p{Alphabetic}\p{Nd}`]],
  ['Word', ['a-zA-Z0-9_', UNICODE_WORD]],
  ['Punct', ['!-/:-@[-`{-~', String.raw`\p{P}`]],
  ['Graph', ['!-~', String.raw`^\p{Z}\p{Cc}\p{Cs}\p{Cn}`]],
  ['Print', [' -~', String.raw`^\p{Zl}\p{Zp}\p{Cc}\p{Cs}\p{Cn}`]],
  ['Blank', [' \t', String.raw`\p{Zs}\t`]],
  ['Cntrl', ['\0-\x1f\x7f', String.raw`\p{Cc}`]],
  ['XDigit', ['0-9a-fA-F', String.raw`\p{Nd}\p{Hex_Digit}`]],
  ['Space', [' \t-\r', String.raw`\p{White_Space}`]],
]);

/** What follows `Is` or `java` in a property's name, in lower case and without underscores. */
const BINARY: ReadonlyMap<string, string> = new Map([
  ...Array.from(POSIX, ([name, [, unicode]]) => [name.toLowerCase(), unicode] as const),
  ...Object.entries({
    alphabetic: 'Alphabetic',
    assigned: 'Assigned',
    control: 'Cc',
    defined: 'Assigned',
    emoji: 'Emoji',
    hexdigit: 'Hex_Digit',
    ideographic: 'Ideographic',
    isocontrol: 'Cc',
    joincontrol: 'Join_Control',
    letter: 'L',
    lowercase: 'Lowercase',
    mirrored: 'Bidi_Mirrored',
    noncharactercodepoint: 'Noncharacter_Code_Point',
    punctuation: 'P',
    spacechar: 'Z',
    titlecase: 'Lt',
    uppercase: 'Uppercase',
    whitespace: 'White_Space',
  }).map(([name, property]) => [name, `\\p{${property}}`] as const),
  ['letterordigit', String.raw`\p{L}\p{Nd}`],
]);

/** JavaScript has no table of Unicode's blocks. These are the ones that patterns commonly name. */
const BLOCKS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    basiclatin: '\0-\x7f',
    latin1supplement: '\x80-\xff',
    latinextendeda: '\u0100-\u017f',
    latinextendedb: '\u0180-\u024f',
    combiningdiacriticalmarks: '\u0300-\u036f',
    greek: '\u0370-\u03ff',
    cyrillic: '\u0400-\u04ff',
    armenian: '\u0530-\u058f',
    hebrew: '\u0590-\u05ff',
    arabic: '\u0600-\u06ff',
    devanagari: '\u0900-\u097f',
    thai: '\u0e00-\u0e7f',
    generalpunctuation: '\u2000-\u206f',
    currencysymbols: '\u20a0-\u20cf',
    hiragana: '\u3040-\u309f',
    katakana: '\u30a0-\u30ff',
    cjkunifiedideographs: '\u4e00-\u9fff',
    hangulsyllables: '\uac00-\ud7af',
  }),
);

const SHORTHANDS: Readonly<Record<string, string>> = { d: 'Digit', s: 'Space', w: 'Word' };

export const VERTICAL_SPACE = charSet('\n-\r\x85\u2028\u2029');
const HORIZONTAL_SPACE = charSet(' \t\xa0\u1680\u180e\u2000-\u200a\u202f\u205f\u3000');

/** The characters that `\b` takes for part of a word, as members of a JavaScript class. */
export function boundaryWord(flags: string): string {
  return flags.includes('U') ? UNICODE_WORD : String.raw`\p{L}\p{Nd}\p{Mn}_`;
}

/** The set for the letter of `\d`, `\W`, `\h` and their kin. */
export function shorthandSet(letter: string, flags: string): CharSet | undefined {
  const lower = letter.toLowerCase();
  const posix = SHORTHANDS[lower];
  const set = posix ? propertySet(posix, flags) : { h: HORIZONTAL_SPACE, v: VERTICAL_SPACE }[lower];
  return set && letter !== lower ? complement(set) : set;
}

/** The set for the name in `\p{name}`. */
export function propertySet(name: string, flags: string): CharSet | undefined {
  const anyCase = flags.includes('i');
  const posix = POSIX.get(anyCase && (name === 'Lower' || name === 'Upper') ? 'Alpha' : name);
  if (posix) return flags.includes('U') ? unicodeSet(posix[1]) : charSet(posix[0]);
  if (name === 'all') return ANY;
  if (name === 'javaWhitespace') {
    return intersection(unicodeSet(String.raw`\p{Z}\t-\r\x1c-\x1f`), complement(charSet('\xa0\u2007\u202f')));
  }
  const [, prefix = '', rest = ''] = /^(Is|In|java|\w+=)?([\w -]+)$/.exec(name) ?? [];
  const plain = rest.toLowerCase().replace(/[ _-]/g, '');
  if (/^(In|blk=|block=)$/.test(prefix)) {
    const block = BLOCKS.get(plain);
    return block === undefined ? undefined : charSet(block);
  }
  const binary = prefix === 'Is' || prefix === 'java' ? BINARY.get(plain) : undefined;
  if (binary) return unicodeSet(anyCase && /^(lower|upper|title)/.test(plain) ? CASED : binary);
  if (/^(|Is|gc=|general_category=)$/.test(prefix) && /^[A-Z][a-zC]?$/.test(rest)) {
    const category = knownSet(`gc=${anyCase && /^L[lut]$/.test(rest) ? 'LC' : rest}`);
    if (category) return category;
  }
  const script = rest.toLowerCase().replace(/(?<![a-z])[a-z]/g, (first) => first.toUpperCase());
  return /^(Is|sc=|script=)$/.test(prefix) ? knownSet(`sc=${script}`) : undefined;
}

function knownSet(property: string): CharSet | undefined {
  try {
    return unicodeSet(`\\p{${property}}`);
  } catch {
    return undefined;
  }
}
