import { ArgumentError, scalar } from '../../sdk/index.js';
import { textToText } from '../shared/shapes.js';
import { lengthOf, positionOf, sliceOf, splitAt } from './characters.js';
import { alsoNamed } from './family.js';

const MAX_MADE_LENGTH = 2 ** 26;

function test(name: string, description: string, part: string, call: (text: string, part: string) => boolean) {
  const examples = [{ args: ['millrace', part], result: true }];
  return scalar({ name, description, params: { text: 'string', part: 'string' }, returns: 'bool', examples, call });
}

function trimming(name: string, where: string, result: string) {
  return scalar({
    name,
    description: `Takes spaces, or any of the given characters, from ${where}.`,
    params: { text: 'string', 'characters?': 'string' },
    returns: 'string',
    examples: [{ args: [' a '], result }],
    call(text, characters = ' ') {
      const all = lengthOf(characters) === characters.length ? text : Array.from(text);
      let [start, end] = [0, all.length];
      while (name !== 'rtrim' && start < end && characters.includes(all[start] as string)) start++;
      while (name !== 'ltrim' && start < end && characters.includes(all[end - 1] as string)) end--;
      return typeof all === 'string' ? all.slice(start, end) : all.slice(start, end).join('');
    },
  });
}

function repeated(text: string, times: number, parameter: string): string {
  if (text.length * times > MAX_MADE_LENGTH)
    throw new ArgumentError(parameter, `would make more than ${MAX_MADE_LENGTH} characters`);
  return text.repeat(Math.max(0, times));
}

function padding(name: string, where: string, result: string) {
  return scalar({
    name,
    description: `Fills a text up to a length at its ${where}, or cuts it down to that length.`,
    params: { text: 'string', length: 'long', 'pad?': 'string' },
    returns: 'string',
    examples: [{ args: ['7', 3, '0'], result }],
    call(text, length, pad = ' ') {
      const lacking = length - lengthOf(text);
      if (lacking <= 0 || pad === '') return sliceOf(text, 0, Math.max(0, length));
      const fill = sliceOf(repeated(pad, Math.ceil(lacking / lengthOf(pad)), 'length'), 0, lacking);
      return name === 'lpad' ? fill + text : text + fill;
    },
  });
}

const length = scalar({
  name: 'length',
  description: 'How many characters a text has.',
  params: { text: 'string' },
  returns: 'long',
  examples: [{ args: ['a🌊'], result: 2 }],
  call: lengthOf,
});

const substr = scalar({
  name: 'substr',
  description: 'A part of a text. `start` counts from 1, or back from the end if it is negative.',
  params: { text: 'string', start: 'long', 'length?': 'long' },
  returns: 'string',
  examples: [
    { args: ['millrace', 5], result: 'race' },
    { args: ['millrace', -4, 2], result: 'ra' },
  ],
  call(text, start, length = Number.POSITIVE_INFINITY) {
    const from = start < 0 ? lengthOf(text) + start : start - 1;
    return sliceOf(text, Math.max(0, Math.min(from, from + length)), Math.max(0, from, from + length));
  },
});

const instr = scalar({
  name: 'instr',
  description: 'Where a part first stands in a text, from 1, or 0 if it does not.',
  params: { text: 'string', part: 'string', 'start?': 'long' },
  returns: 'long',
  examples: [{ args: ['millrace', 'l'], result: 3 }],
  call: positionOf,
});

export const strings = [
  ...alsoNamed('len char_length character_length', length),
  ...alsoNamed('substring', substr),
  ...alsoNamed('strpos', instr),
  ...alsoNamed(
    'lcase tolower',
    textToText('lower', 'A text in lower case.', ['Mill', 'mill'], (text) => text.toLowerCase()),
  ),
  ...alsoNamed(
    'ucase toupper',
    textToText('upper', 'A text in upper case.', ['Mill', 'MILL'], (text) => text.toUpperCase()),
  ),
  textToText('reverse', 'The characters of a text, last first.', ['abc', 'cba'], (text) =>
    Array.from(text).reverse().join(''),
  ),
  textToText('initcap', 'Gives each word one capital letter.', ['old MILL', 'Old Mill'], (text) =>
    text.toLowerCase().replace(/(?<!\S)\S/gu, (first) => first.toUpperCase()),
  ),
  ...alsoNamed(
    'startswith',
    test('starts_with', 'Whether a text starts with a part.', 'mill', (text, part) => text.startsWith(part)),
  ),
  ...alsoNamed(
    'endswith',
    test('ends_with', 'Whether a text ends with a part.', 'race', (text, part) => text.endsWith(part)),
  ),
  test('contains', 'Whether a part stands in a text.', 'lr', (text, part) => text.includes(part)),
  trimming('trim', 'both ends', 'a'),
  trimming('ltrim', 'the start', 'a '),
  trimming('rtrim', 'the end', ' a'),
  padding('lpad', 'start', '007'),
  padding('rpad', 'end', '700'),
  scalar({
    name: 'locate',
    description: 'As instr, with the part first.',
    params: { part: 'string', text: 'string', 'start?': 'long' },
    returns: 'long',
    examples: [{ args: ['l', 'millrace', 4], result: 4 }],
    call: (part, text, start) => positionOf(text, part, start),
  }),
  scalar({
    name: 'left',
    description: 'The first characters of a text, or for a negative count all but the last.',
    params: { text: 'string', count: 'long' },
    returns: 'string',
    examples: [{ args: ['millrace', 4], result: 'mill' }],
    call: (text, count) => sliceOf(text, 0, count),
  }),
  scalar({
    name: 'right',
    description: 'The last characters of a text, or for a negative count all but the first.',
    params: { text: 'string', count: 'long' },
    returns: 'string',
    examples: [{ args: ['millrace', 4], result: 'race' }],
    call: (text, count) => (count === 0 ? '' : sliceOf(text, -count)),
  }),
  scalar({
    name: 'repeat',
    description: 'A text several times over.',
    params: { text: 'string', times: 'long' },
    returns: 'string',
    examples: [{ args: ['ab', 2], result: 'abab' }],
    call: (text, times) => repeated(text, times, 'times'),
  }),
  scalar({
    name: 'replace',
    description: 'Replaces each place where a part stands.',
    params: { text: 'string', part: 'string', replacement: 'string' },
    returns: 'string',
    examples: [{ args: ['a-b-c', '-', '$'], result: 'a$b$c' }],
    call: (text, part, replacement) => (part === '' ? text : text.split(part).join(replacement)),
  }),
  scalar({
    name: 'translate',
    description: 'Replaces each character of `from` with the one at its place in `to`, or with none.',
    params: { text: 'string', from: 'string', to: 'string' },
    returns: 'string',
    examples: [{ args: ['1,5 €', ', €', '.'], result: '1.5' }],
    call(text, from, to) {
      const [olds, news] = [Array.from(from), Array.from(to)];
      return Array.from(text, (each) => (olds.includes(each) ? (news[olds.indexOf(each)] ?? '') : each)).join('');
    },
  }),
  scalar({
    name: 'split_part',
    description: 'One piece of a text, from 1, or back from the end if negative. Beyond the pieces it is empty.',
    params: { text: 'string', separator: 'string', position: 'long' },
    returns: 'string',
    examples: [{ args: ['a,b,c', ',', 2], result: 'b' }],
    call: (text, separator, position) =>
      position === 0 ? '' : (splitAt(text, separator).at(position > 0 ? position - 1 : position) ?? ''),
  }),
  scalar({
    name: 'substring_index',
    description: 'The first pieces of a text, or the last for a negative count, with their separators.',
    params: { text: 'string', separator: 'string', count: 'long' },
    returns: 'string',
    examples: [{ args: ['a.b.c', '.', 2], result: 'a.b' }],
    call: (text, separator, count) =>
      splitAt(text, separator)
        .slice(Math.min(count, 0), count < 0 ? undefined : count)
        .join(separator),
  }),
  scalar({
    name: 'string_split',
    description: 'The pieces of a text between its separators.',
    params: { text: 'string', separator: 'string' },
    returns: 'array<string>',
    examples: [{ args: ['a.b', '.'], result: ['a', 'b'] }],
    call: splitAt,
  }),
];
