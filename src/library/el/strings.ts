import { ArgumentError, describeValue, type Scalar, scalar } from '../../sdk/index.js';
import { inRange } from '../shared/arguments.js';
import { prepared } from '../shared/prepared.js';
import { javaRegex } from '../shared/regex/index.js';
import { textToText } from '../shared/shapes.js';
import { javaTrim } from '../shared/strings.js';
import { setEntry } from './record/index.js';

function search(
  name: string,
  description: string,
  [part, result]: readonly [string, boolean | number],
  call: (text: string, part: string) => boolean | number,
): Scalar {
  return scalar({
    name: `str:${name}`,
    description,
    params: { text: 'string', part: 'string' },
    returns: typeof result === 'number' ? 'int' : 'bool',
    examples: [{ args: ['banana', part], result }],
    call,
  });
}

function notNegative(index: number, parameter: string): number {
  if (index < 0) throw new ArgumentError(parameter, `must be 0 or more, got ${index}`);
  return index;
}

function split(text: string, separator: string, parameter: string): string[] {
  if (text === '') return [];
  if (separator === '') throw new ArgumentError(parameter, 'is empty');
  return text
    .split(separator)
    .map((piece) => piece.trim())
    .filter(Boolean);
}

const basics = [
  textToText(
    'str:trim',
    'A text without the spaces and control characters at its ends.',
    [' weir\n', 'weir'],
    javaTrim,
  ),
  textToText('str:toUpper', 'A text in upper case.', ['straße', 'STRASSE'], (text) => text.toUpperCase()),
  textToText('str:toLower', 'A text in lower case.', ['ÅBY', 'åby'], (text) => text.toLowerCase()),
  search('indexOf', 'Where `part` first comes in the text, or -1.', ['an', 1], (text, part) => text.indexOf(part)),
  search('lastIndexOf', 'Where `part` last comes in the text, or -1.', ['an', 3], (text, part) =>
    text.lastIndexOf(part),
  ),
  search('contains', 'Whether `part` comes in the text.', ['nan', true], (text, part) => text.includes(part)),
  search('startsWith', 'Whether the text starts with `part`.', ['ban', true], (text, part) => text.startsWith(part)),
  search('endsWith', 'Whether the text ends with `part`.', ['ban', false], (text, part) => text.endsWith(part)),
  scalar({
    name: 'str:length',
    description: 'The length of a text in UTF-16 units, of which an emoji has two.',
    params: { text: 'string' },
    returns: 'int',
    examples: [{ args: ['weir'], result: 4 }],
    call: (text) => text.length,
  }),
  scalar({
    name: 'str:isNullOrEmpty',
    description: 'Whether a text is null or has no characters.',
    params: { text: 'string' },
    returns: 'bool',
    examples: [{ args: [' '], result: false }],
    call: (text) => text === '',
  }),
  scalar({
    name: 'str:concat',
    description: 'Two texts, one after the other.',
    params: { first: 'string', second: 'string' },
    returns: 'string',
    examples: [{ args: ['mill', 'race'], result: 'millrace' }],
    call: (first, second) => first + second,
  }),
  scalar({
    name: 'str:substring',
    description: 'The part from `start` up to but without `end`, which may lie beyond the text.',
    params: { text: 'string', start: 'int', end: 'int' },
    returns: 'string',
    examples: [{ args: ['millrace', 4, 99], result: 'race' }],
    call(text, start, end) {
      notNegative(start, 'start');
      if (notNegative(end, 'end') < start && start <= text.length)
        throw new ArgumentError('end', `is ${end}, which comes before start, ${start}`);
      return text.slice(start, end);
    },
  }),
  scalar({
    name: 'str:truncate',
    description: 'The first `length` units of a text, or all of a shorter one.',
    params: { text: 'string', length: 'int' },
    returns: 'string',
    examples: [{ args: ['millrace', 4], result: 'mill' }],
    call: (text, length) => text.slice(0, notNegative(length, 'length')),
  }),
  scalar({
    name: 'str:replace',
    description: 'Replaces each occurrence of `old`. Both texts are taken literally.',
    params: { text: 'string', old: 'string', replacement: 'string' },
    returns: 'string',
    examples: [{ args: ['1.2.3', '.', '$&'], result: '1$&2$&3' }],
    call: (text, old, replacement) => text.replaceAll(old, replacement.replaceAll('$', '$$$$')),
  }),
  scalar({
    name: 'str:split',
    description: 'The pieces between literal separators, trimmed, without the empty ones.',
    params: { text: 'string', separator: 'string' },
    returns: 'array<string>',
    examples: [{ args: ['a, b,,c', ','], result: ['a', 'b', 'c'] }],
    call: (text, separator) => split(text, separator, 'separator'),
  }),
  scalar({
    name: 'str:splitKV',
    description:
      'A map from pieces such as `key=value`. A piece with no `keySeparator`, or a repeated key, is an error.',
    params: { text: 'string', separator: 'string', keySeparator: 'string' },
    returns: 'any',
    examples: [{ args: ['a=1&b=x=y', '&', '='], result: { a: '1', b: 'x=y' } }],
    call(text, separator, keySeparator) {
      const map = {};
      for (const piece of split(text, separator, 'separator')) {
        if (keySeparator === '') throw new ArgumentError('keySeparator', 'is empty');
        const at = piece.indexOf(keySeparator);
        if (at < 0) throw new ArgumentError('text', `has the piece ${describeValue(piece)}, which has no key`);
        const key = piece.slice(0, at);
        if (Object.hasOwn(map, key)) throw new ArgumentError('text', `has the key ${describeValue(key)} twice`);
        setEntry(map, key, piece.slice(at + keySeparator.length));
      }
      return map;
    },
  }),
];

const patterns = [
  scalar({
    name: 'str:matches',
    description: "Whether a regular expression in Java's syntax matches the whole text.",
    params: { text: 'string', pattern: 'string' },
    returns: 'bool',
    examples: [{ args: ['AB-123', '[A-Z]+-\\d+'], result: true }],
    setup(site) {
      const regexOf = prepared(site, 'pattern', javaRegex);
      return (text, pattern) => regexOf(pattern).matches(text);
    },
  }),
  scalar({
    name: 'str:regExCapture',
    description: 'A group of the first match. Null if there is no match, or the group took no part in it.',
    params: { text: 'string', pattern: 'string', group: 'int' },
    returns: 'string',
    examples: [{ args: ['bay 17, row 4', 'row (\\d+)', 1], result: '4' }],
    setup(site) {
      const regexOf = prepared(site, 'pattern', javaRegex);
      return (text, pattern, group) => {
        const match = regexOf(pattern).find(text);
        return match && (match[inRange(group, 'group', 0, match.length - 1)] ?? null);
      };
    },
  }),
];

export const strings = [...basics, ...patterns];
