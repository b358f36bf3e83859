import { ArgumentError, type Definition, scalar } from '../../sdk/index.js';
import { given, inRange } from '../shared/arguments.js';
import { prepared } from '../shared/prepared.js';
import { javaRegex } from '../shared/regex/index.js';

const find = scalar({
  name: 'regex:find',
  description: 'Whether the pattern matches anywhere in the text, from the index `from` on. False for a null text.',
  params: { pattern: 'string?', text: 'string?', 'from?': 'int?' },
  returns: 'bool',
  examples: [
    { args: ['\\d+', 'bay 17'], result: true },
    { args: ['bay', 'bay 17', 1], result: false },
  ],
  setup(site) {
    const regexOf = prepared(site, 'pattern', javaRegex);
    return (pattern, text, from = 0) => {
      const regex = regexOf(pattern);
      return text !== null && from !== null && regex.test(text, inRange(from, 'from', 0, text.length));
    };
  },
});

const matches = scalar({
  name: 'regex:matches',
  description: 'Whether the pattern matches the whole text. False for a null text.',
  params: { pattern: 'string?', text: 'string?' },
  returns: 'bool',
  examples: [{ args: ['(?i)[a-z]+ \\d+', 'Bay 17'], result: true }],
  setup(site) {
    const regexOf = prepared(site, 'pattern', javaRegex);
    return (pattern, text) => regexOf(pattern).matches(text ?? '') && text !== null;
  },
});

const lookingAt = scalar({
  name: 'regex:lookingAt',
  description: 'Whether the pattern matches at the start of the text. False for a null text.',
  params: { pattern: 'string?', text: 'string?' },
  returns: 'bool',
  examples: [{ args: ['\\p{Alpha}+', 'bay 17'], result: true }],
  setup(site) {
    const regexOf = prepared(site, 'pattern', javaRegex);
    return (pattern, text) => regexOf(pattern).lookingAt(text ?? '') && text !== null;
  },
});

const group = scalar({
  name: 'regex:group',
  description: 'A group of the first match, where 0 is all of it. Null if there is no such match or group.',
  params: { pattern: 'string?', text: 'string?', group: 'int?' },
  returns: 'string',
  examples: [{ args: ['(\\w+)@(\\w+)', 'to sales@mill', 2], result: 'mill' }],
  setup(site) {
    const regexOf = prepared(site, 'pattern', javaRegex);
    return (pattern, text, group) => {
      if (group === null || group < 0) throw new ArgumentError('group', `must be 0 or more, got ${group}`);
      return regexOf(pattern).find(given(text, 'text'))?.[group] ?? null;
    };
  },
});

export const library: Definition[] = [find, matches, lookingAt, group];
