import { ArgumentError, type CallSite, scalar } from '../../sdk/index.js';
import { prepared } from '../shared/prepared.js';
import { type JavaRegex, javaRegex } from '../shared/regex/index.js';
import { splitAt } from './characters.js';
import { alsoNamed } from './family.js';

/** A `setup` that hands `use` the compiled pattern. */
function withRegex<Rest extends unknown[], Result>(use: (regex: JavaRegex, text: string, ...rest: Rest) => Result) {
  return (site: CallSite) => {
    const regexFor = prepared(site, 'pattern', javaRegex);
    return (text: string, pattern: string, ...rest: Rest) => use(regexFor(pattern), text, ...rest);
  };
}

function groupOf({ groupCount }: JavaRegex, group = Math.min(1, groupCount)): number {
  if (group < 0 || group > groupCount)
    throw new ArgumentError('group', `must be from 0 to ${groupCount}, not ${group}`);
  return group;
}

export const patterns = [
  ...alsoNamed(
    'regexp_like regexp_matches',
    scalar({
      name: 'rlike',
      description: "Whether a regular expression, in Java's syntax, matches anywhere in a text.",
      params: { text: 'string', pattern: 'string' },
      returns: 'bool',
      examples: [{ args: ['a12', '\\d+'], result: true }],
      setup: withRegex((regex, text) => regex.test(text)),
    }),
  ),
  scalar({
    name: 'regexp_extract',
    description:
      'A group of the first match, or an empty text. The default is group 1 if there is one, else the match.',
    params: { text: 'string', pattern: 'string', 'group?': 'long' },
    returns: 'string',
    examples: [{ args: ['id=12', 'id=(\\d+)'], result: '12' }],
    setup: withRegex((regex, text, group?: number) => regex.find(text)?.[groupOf(regex, group)] ?? ''),
  }),
  scalar({
    name: 'regexp_extract_all',
    description: 'As regexp_extract, for every match.',
    params: { text: 'string', pattern: 'string', 'group?': 'long' },
    returns: 'array<string>',
    examples: [{ args: ['1, 22', '\\d+'], result: ['1', '22'] }],
    setup: withRegex((regex, text, group?: number) =>
      regex.findAll(text).map((match) => match[groupOf(regex, group)] ?? null),
    ),
  }),
  scalar({
    name: 'regexp_replace',
    description: 'Replaces every match. In the replacement, \\1 and $1 stand for group 1.',
    params: { text: 'string', pattern: 'string', replacement: 'string' },
    returns: 'string',
    examples: [{ args: ['a1b2', '(\\d)', '<\\1>'], result: 'a<1>b<2>' }],
    setup: withRegex((regex, text, replacement: string) =>
      regex.replaceAll(
        text,
        replacement.replace(/\\\D|\\(\d)|\$(?![\d{])/g, (part, group) =>
          group ? `$${group}` : part === '$' ? '\\$' : part,
        ),
      ),
    ),
  }),
  scalar({
    name: 'regexp_count',
    description: 'How many matches a text has.',
    params: { text: 'string', pattern: 'string' },
    returns: 'long',
    examples: [{ args: ['a1b22', '\\d+'], result: 2 }],
    setup: withRegex((regex, text) => regex.findAll(text).length),
  }),
  scalar({
    name: 'split',
    description: 'The pieces of a text between the matches of a regular expression. Empty pieces stay.',
    params: { text: 'string', pattern: 'string' },
    returns: 'array<string>',
    examples: [{ args: ['a  b', '\\s+'], result: ['a', 'b'] }],
    setup: withRegex((regex, text) => (regex.source === '' ? splitAt(text, '') : regex.split(text, -1))),
  }),
];
