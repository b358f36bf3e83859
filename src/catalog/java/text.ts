import { describeValue, type Scalar, scalar, toText } from '../../sdk/index.js';
import { compare, method } from './method.js';

export function stringMethods(): Scalar[] {
  return [
    ...(['bool', 'int', 'float', 'double', 'string'] as const).map((type) =>
      method('valueOf', `${type}->string`, (value: unknown) => toText(value, type)),
    ),
    method('valueOf', 'bigint->string', String),
    scalar({
      name: 'join',
      params: { delimiter: 'string', '...parts': 'string?' },
      returns: 'string',
      call: (delimiter, ...parts) => parts.map(String).join(delimiter),
    }),
  ];
}

export function booleanMethods(): Scalar[] {
  const parse = (text: string | null) => text?.toLowerCase() === 'true';
  return [
    ...['parseBoolean', 'valueOf'].map((name) =>
      scalar({ name, params: { text: 'string?' }, returns: 'bool', call: parse }),
    ),
    method('valueOf', 'bool->bool', (value: boolean) => value),
    method('toString', 'bool->string', String),
    method('compare', 'bool,bool->int', compare),
    method('logicalAnd', 'bool,bool->bool', (a: boolean, b: boolean) => a && b),
    method('logicalOr', 'bool,bool->bool', (a: boolean, b: boolean) => a || b),
    method('logicalXor', 'bool,bool->bool', (a: boolean, b: boolean) => a !== b),
  ];
}

const CHARACTER_CLASSES = {
  isDigit: /\p{Nd}/u,
  isLetter: /\p{L}/u,
  isLetterOrDigit: /[\p{L}\p{Nd}]/u,
  isAlphabetic: /\p{Alphabetic}/u,
  isUpperCase: /\p{Uppercase}/u,
  isLowerCase: /\p{Lowercase}/u,
  // biome-ignore lint/suspicious/noControlCharactersInRegex: Java counts these separators, and no space that forbids a break.
  isWhitespace: /(?![\u00a0\u2007\u202f])[\p{Z}\t-\r\x1c-\x1f]/u,
};

/** One character stays one: "ß" does not become "SS", and "İ" becomes a bare "i". */
const CASE_CHANGES = {
  toUpperCase: (character: string) => ([...character.toUpperCase()].length === 1 ? character.toUpperCase() : character),
  toLowerCase: (character: string) => [...character.toLowerCase()][0] ?? character,
};

/** Queries have no char, so each method takes a string of one character, or a code point. */
export function characterMethods(): Scalar[] {
  return [
    ...Object.entries(CHARACTER_CLASSES).flatMap(([name, pattern]) => [
      method(name, 'string->bool', (text: string) => pattern.test(onlyCharacter(text))),
      method(name, 'int->bool', (code: number) => isCodePoint(code) && pattern.test(String.fromCodePoint(code))),
    ]),
    ...Object.entries(CASE_CHANGES).flatMap(([name, change]) => [
      method(name, 'string->string', (text: string) => change(onlyCharacter(text))),
      method(name, 'int->int', (code: number) =>
        isCodePoint(code) ? change(String.fromCodePoint(code)).codePointAt(0) : code,
      ),
    ]),
  ];
}

function isCodePoint(code: number): boolean {
  return code >= 0 && code <= 0x10ffff;
}

function onlyCharacter(text: string): string {
  if (/^.$/su.test(text)) return text;
  throw new Error(`${describeValue(text)} is not one character`);
}
