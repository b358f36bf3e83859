// Finds the fields that a path would miss only for how their names are spelt.
import { type FieldMap, type NameFinder, namesOf, type WrittenName } from '../../library/el/record/index.js';
import { cached } from '../../library/shared/cache.js';
import { describeValue, type Logger } from '../../sdk/index.js';

/** With `rows`, only a wildcard among the columns of a row finds other spellings. With `all`, every name does. */
export type Reach = 'rows' | 'all';

const MOST_REMEMBERED = 4096;
/** Names can come from data, so a path reports only so many. */
const MOST_WARNINGS = 20;

const BREAK = /[\s_-]+|(?<=[\p{Ll}*])(?=\p{Lu})/gu;

/** `Card No`, `CARD-NO` and `cardNo` all give `card_no`. */
const wordsOf = (name: string): string => name.normalize().trim().replace(BREAK, '_').toLowerCase();

/** The same for all spellings of a name. A mark at its edge counts, so that `/id` never finds `_id`. */
const keyOf = (name: string): string => wordsOf(name).replace(/(?<=.)_(?=.)/gs, '');

/** A break beside `*` counts too, so that `/*_id` never finds `paid`. */
function testFor({ name, hasWildcards }: WrittenName): (other: string) => boolean {
  const key = keyOf(name);
  if (!hasWildcards) return cached((other) => keyOf(other) === key, MOST_REMEMBERED);
  const marks = [...wordsOf(name).replace(/(?<=[^*])_(?=[^*])/g, '')];
  const parts = marks.map((mark, index) => {
    if (mark === '*') return '.+';
    const gap = index === 0 || marks[index - 1] === '*' ? '' : '_?';
    return gap + (mark === '?' ? '[^_]' : `\\u{${mark.codePointAt(0)?.toString(16)}}`);
  });
  const matcher = new RegExp(`^${parts.join('')}$`, 'su');
  return cached((other) => matcher.test(wordsOf(other)), MOST_REMEMBERED);
}

/** Of two spellings of one name, the one that was found as it is written wins. */
export function withoutTwins(others: readonly string[], exact: readonly string[]): readonly string[] {
  if (others.length === 0 || exact.length === 0) return others;
  const taken = new Set(exact.map(rememberedKeyOf));
  return others.filter((name) => !taken.has(rememberedKeyOf(name)));
}

const rememberedKeyOf = cached(keyOf, MOST_REMEMBERED);

/** Gives a function that warns, once for each name, that a path has found it in another spelling. */
export function reporterFor(path: string, logger: Logger): (name: string) => void {
  const reported = new Set<string>();
  return (name) => {
    if (reported.has(name) || reported.size === MOST_WARNINGS) return;
    reported.add(name);
    logger.warn(`${path} is taken to mean ${describeValue(name)} too, which is spelt another way`);
  };
}

export function otherSpellings(path: string, reach: Reach, logger: Logger) {
  const report = reporterFor(path, logger);
  return (written: WrittenName, depth: number): NameFinder | undefined => {
    if (reach === 'rows' && (depth > 0 || !written.hasWildcards)) return undefined;
    // In `/*Id` the capital starts a word. Only where the path finds nothing else may `userid` be meant.
    const [fits, fitsAnyhow] = [testFor(written), testFor({ ...written, name: written.name.toLowerCase() })];
    return (map: FieldMap, exact) => {
      if (reach === 'rows' && !(map instanceof Map)) return [];
      const names = namesOf(map);
      const fitting = names.filter(fits);
      const others = withoutTwins(fitting.length + exact.length > 0 ? fitting : names.filter(fitsAnyhow), exact);
      others.forEach(report);
      return others;
    };
  };
}
