import { scalar, table } from '../../sdk/index.js';
import { given, inRange } from '../shared/arguments.js';
import { prepared } from '../shared/prepared.js';
import { javaRegex } from '../shared/regex/index.js';

const regexp = scalar({
  name: 'str:regexp',
  description: 'Whether the pattern matches the whole text.',
  params: { text: 'string?', pattern: 'string?' },
  returns: 'bool',
  examples: [{ args: ['AB-123', '[A-Z]+-\\d+'], result: true }],
  setup(site) {
    const regexOf = prepared(site, 'pattern', javaRegex);
    return (text, pattern) => regexOf(pattern).matches(given(text, 'text'));
  },
});

export const replacers = (
  [
    ['replaceAll', 'every match', '1=a 2=b'],
    ['replaceFirst', 'the first match', '1=a b=2'],
  ] as const
).map(([method, which, result]) =>
  scalar({
    name: `str:${method}`,
    description: `Replaces ${which} of the pattern. In the replacement, \`$1\` and \`\${name}\` stand for groups.`,
    params: { text: 'string?', pattern: 'string?', replacement: 'string?' },
    returns: 'string',
    examples: [{ args: ['a=1 b=2', '(\\w)=(\\d)', '$2=$1'], result }],
    setup(site) {
      const regexOf = prepared(site, 'pattern', javaRegex);
      return (text, pattern, replacement) =>
        regexOf(pattern)[method](given(text, 'text'), given(replacement, 'replacement'));
    },
  }),
);

const split = scalar({
  name: 'str:split',
  description:
    'One of the pieces between matches of the pattern, counted from 0. Empty pieces at the end do not count.',
  params: { text: 'string?', pattern: 'string?', index: 'int?' },
  returns: 'string',
  examples: [{ args: ['a, b,c', ',\\s*', 1], result: 'b' }],
  setup(site) {
    const regexOf = prepared(site, 'pattern', javaRegex);
    return (text, pattern, index) => {
      const pieces = regexOf(pattern).split(given(text, 'text'));
      return pieces[inRange(index, 'index', 0, pieces.length - 1)];
    };
  },
});

const substr = scalar({
  name: 'str:substr',
  description: 'The first match of the pattern, or a group of it. Empty with no match, null if the group took no part.',
  params: { text: 'string?', pattern: 'string?', 'group?': 'int?' },
  returns: 'string',
  examples: [{ args: ['bay 17, row 4', 'row (\\d+)', 1], result: '4' }],
  setup(site) {
    const regexOf = prepared(site, 'pattern', javaRegex);
    return (text, pattern, group = 0) => {
      const match = regexOf(pattern).find(given(text, 'text'));
      const index = given(group, 'group');
      return match ? (match[inRange(index, 'group', 0, match.length - 1)] ?? null) : '';
    };
  },
});

const tokenize = table({
  name: 'str:tokenize',
  description: 'A row for each piece between matches of the pattern, as `str:split` cuts them.',
  params: { text: 'string?', pattern: 'const string', 'distinct?': 'const bool' },
  columns: { token: 'string' },
  examples: [{ args: ['a,b,a', ',', true], result: [['a'], ['b']] }],
  setup(site) {
    const regexOf = prepared(site, 'pattern', javaRegex);
    return {
      process(ctx, text, pattern, distinct) {
        const pieces = regexOf(pattern).split(given(text, 'text'));
        for (const piece of distinct ? new Set(pieces) : pieces) ctx.emit(piece);
      },
    };
  },
});

export const patternFunctions = [regexp, ...replacers, split, substr, tokenize];
