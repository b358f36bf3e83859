import { ArgumentError, describeValue, type Scalar, scalar } from '../../sdk/index.js';
import { given, inRange } from '../shared/arguments.js';
import { compareIgnoringCase, javaTrim } from '../shared/strings.js';

const LONGEST_REPEAT = 100_000_000;

function transform(
  name: string,
  description: string,
  change: (text: string) => string,
  text: string,
  result: string,
): Scalar {
  return scalar({
    name: `str:${name}`,
    description,
    params: { text: 'string?' },
    returns: 'string',
    examples: [{ args: [text], result }],
    call: (value) => change(given(value, 'text')),
  });
}

function reverse(text: string): string {
  let reversed = '';
  for (const character of text) reversed = character + reversed;
  return reversed;
}

const BYTE_DIGITS = Array.from({ length: 256 }, (_, code) => code.toString(16));

function hex(text: string): string {
  let digits = '';
  for (let at = 0; at < text.length; at++)
    digits += BYTE_DIGITS[text.charCodeAt(at)] ?? text.charCodeAt(at).toString(16);
  return digits;
}

function unhex(text: string): string {
  if (text.length % 2 === 0 && !/[^\da-f]/i.test(text)) return Buffer.from(text, 'hex').toString('latin1');
  throw new ArgumentError('text', `must be pairs of hexadecimal digits, got ${describeValue(text)}`);
}

const length = scalar({
  name: 'str:length',
  description: 'The length of a text in UTF-16 units, of which an emoji has two.',
  params: { text: 'string?' },
  returns: 'int',
  examples: [{ args: ['weir'], result: 4 }],
  call: (text) => given(text, 'text').length,
});

const charAt = scalar({
  name: 'str:charAt',
  description: 'The UTF-16 unit at an index, counted from 0.',
  params: { text: 'string?', index: 'int?' },
  returns: 'string',
  examples: [{ args: ['weir', 1], result: 'e' }],
  call(value, index) {
    const text = given(value, 'text');
    return text.charAt(inRange(index, 'index', 0, text.length - 1));
  },
});

const charFrequency = scalar({
  name: 'str:charFrequency',
  description: 'How often a character comes in a text.',
  params: { text: 'string?', character: 'string?' },
  returns: 'long',
  examples: [{ args: ['banana', 'a'], result: 3 }],
  call(value, character) {
    const text = given(value, 'text');
    if (character?.length !== 1) {
      throw new ArgumentError('character', `must be one UTF-16 unit, got ${describeValue(character)}`);
    }
    let count = 0;
    for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
    return count;
  },
});

const contains = scalar({
  name: 'str:contains',
  description: 'Whether `part` comes in the text. False for a null text.',
  params: { text: 'string?', part: 'string?' },
  returns: 'bool',
  examples: [{ args: ['millrace', 'race'], result: true }],
  call: (text, part) => text?.includes(given(part, 'part')) ?? false,
});

const locate = scalar({
  name: 'str:locate',
  description: 'The index at which `part` first comes in the text, from the index `from` on, or -1.',
  params: { part: 'string?', text: 'string?', 'from?': 'int?' },
  returns: 'int',
  examples: [
    { args: ['an', 'banana', 2], result: 3 },
    { args: ['x', 'banana', 2], result: -1 },
  ],
  call: (part, text, from = 0) => given(text, 'text').indexOf(given(part, 'part'), given(from, 'from')),
});

const equalsIgnoreCase = scalar({
  name: 'str:equalsIgnoreCase',
  description: 'Whether two texts differ at most in case, letter by letter. False if `other` is null.',
  params: { text: 'string?', other: 'string?' },
  returns: 'bool',
  examples: [{ args: ['Weir', 'WEIR'], result: true }],
  call(value, other) {
    const text = given(value, 'text');
    return text.length === other?.length && (text === other || compareIgnoringCase(text, other) === 0);
  },
});

const strcmp = scalar({
  name: 'str:strcmp',
  description: 'The difference between the first UTF-16 units that differ, or else between the lengths.',
  params: { text: 'string?', other: 'string?' },
  returns: 'int',
  examples: [{ args: ['mill', 'mile'], result: 7 }],
  call(text, other) {
    const a = given(text, 'text');
    const b = given(other, 'other');
    for (let at = 0; at < a.length && at < b.length; at++) {
      if (a.charCodeAt(at) !== b.charCodeAt(at)) return a.charCodeAt(at) - b.charCodeAt(at);
    }
    return a.length - b.length;
  },
});

const repeat = scalar({
  name: 'str:repeat',
  description: 'A text several times over, up to 100 million characters. Empty if `times` is not positive.',
  params: { text: 'string?', times: 'int?' },
  returns: 'string',
  examples: [{ args: ['ab', 3], result: 'ababab' }],
  call(value, times) {
    const text = given(value, 'text');
    return text.repeat(
      inRange(Math.max(0, given(times, 'times')), 'times', 0, Math.floor(LONGEST_REPEAT / text.length)),
    );
  },
});

const substr = scalar({
  name: 'str:substr',
  description: 'The part of a text from the index `from` on: `length` units, or all the rest. Past an end is an error.',
  params: { text: 'string?', from: 'int?', 'length?': 'int?' },
  returns: 'string',
  examples: [
    { args: ['millrace', 4], result: 'race' },
    { args: ['millrace', 1, 3], result: 'ill' },
  ],
  call(value, from, length) {
    const text = given(value, 'text');
    const start = inRange(from, 'from', 0, text.length);
    return text.slice(start, length === undefined ? length : start + inRange(length, 'length', 0, text.length - start));
  },
});

export const basics = [
  transform('lower', 'A text in lower case.', (text) => text.toLowerCase(), 'ÅBY', 'åby'),
  transform('upper', 'A text in upper case.', (text) => text.toUpperCase(), 'straße', 'STRASSE'),
  transform('trim', 'A text without the spaces and control characters at its ends.', javaTrim, ' weir\n', 'weir'),
  transform('reverse', 'The code points of a text, last first.', reverse, 'flow', 'wolf'),
  transform('hex', 'Each UTF-16 unit of a text in hexadecimal, with no padding.', hex, 'Aé水', '41e96c34'),
  transform('unhex', 'The Latin-1 character for each two hexadecimal digits.', unhex, '41e9', 'Aé'),
  ...[length, charAt, charFrequency, contains, locate, equalsIgnoreCase, strcmp, repeat, substr],
];
