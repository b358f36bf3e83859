import { ArgumentError, scalar, ValueError } from '../../sdk/index.js';
import { cached } from '../shared/cache.js';
import { prepared } from '../shared/prepared.js';

/** What stands between two `%`: characters, with null for each `_`. */
type Segment = (string | null)[];

/** Gives the end of a segment's first match from a position on, or -1. */
type Finder = (text: string, from: number) => number;

/**
 * Each segment has a fixed length, so its earliest match leaves the most room for the rest and is never taken back.
 * The time is at worst the length of the text times that of the pattern.
 */
export function likeMatcher(pattern: string, escaper?: string): (text: string) => boolean {
  const segments = segmentsOf(pattern, escaper);
  const finders = segments.map((segment, index) => finderFor(segment, index === 0, index === segments.length - 1));
  return (text) => {
    let at = 0;
    for (const find of finders) {
      at = find(text, at);
      if (at < 0) return false;
    }
    return true;
  };
}

function segmentsOf(pattern: string, escaper: string | undefined): Segment[] {
  const segments: Segment[] = [[]];
  let escaped = false;
  for (const character of pattern) {
    const isSpecial: boolean = !escaped;
    escaped = isSpecial && character === escaper;
    if (escaped) continue;
    if (isSpecial && character === '%') segments.push([]);
    else segments.at(-1)?.push(isSpecial && character === '_' ? null : character);
  }
  if (escaped) throw new ValueError('must not end with its escape character');
  return segments;
}

function finderFor(segment: Segment, isFirst: boolean, isLast: boolean): Finder {
  if (segment.includes(null)) {
    const source = segment.map((character) =>
      character === null ? '.' : `\\u{${character.codePointAt(0)?.toString(16)}}`,
    );
    const expression = new RegExp(source.join('') + (isLast ? '$' : ''), isFirst ? 'suy' : 'sug');
    return (text, from) => {
      expression.lastIndex = from;
      return expression.test(text) ? expression.lastIndex : -1;
    };
  }
  const part = segment.join('');
  if (isFirst) return (text) => ((isLast ? text === part : text.startsWith(part)) ? part.length : -1);
  if (isLast) return (text, from) => (text.length - part.length >= from && text.endsWith(part) ? text.length : -1);
  return (text, from) => {
    const start = text.indexOf(part, from);
    return start < 0 ? -1 : start + part.length;
  };
}

function likeFunction(name: string, description: string, fold: (text: string) => string) {
  return scalar({
    name,
    description,
    params: { text: 'string', pattern: 'string', 'escape?': 'const string' },
    returns: 'bool',
    examples: [{ args: ['mill', 'm_l%'], result: true }],
    setup(site) {
      const escaper = fold(String(site.constants.escape ?? ''));
      if ([...escaper].length > 1) throw new ArgumentError('escape', 'must be one character');
      const matcherFor = prepared(
        site,
        'pattern',
        cached((pattern) => likeMatcher(fold(pattern), escaper)),
      );
      return (text, pattern) => matcherFor(pattern)(fold(text));
    },
  });
}

export const likes = [
  likeFunction('like', 'Whether a text fits a pattern, in which % is any text and _ any character.', (text) => text),
  likeFunction('ilike', 'As LIKE, ignoring letter case.', (text) => text.toLowerCase()),
];
