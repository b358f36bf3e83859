// Finds the fields that a path would miss only for how their names are spelt.
import { namesOf, type OtherNames, type WrittenName } from '../../library/el/record/index.js';
import { cached } from '../../library/shared/cache.js';
import { describeValue, type Logger, ValueError } from '../../sdk/index.js';
import type { FieldNames } from './field-names.js';

/** With `rows`, only a wildcard among the columns of a row finds other spellings. With `all`, every name does. */
export type Reach = 'rows' | 'all';

/**
 * How a name fits a part of a path. `/*Id` fits `SHOP_ID` by whole words, and `isValid` only by letters.
 * It is `unclear` if only letters fit and the spelling hides whether that is chance. A wrong guess could leak or destroy.
 */
type Fit = 'words' | 'letters' | 'unclear' | 'none';

const MOST_REMEMBERED = 4096;
/** Names can come from data, so a path reports only so many. */
const MOST_WARNINGS = 20;

const BREAK = /[\s_-]+|(?<=[\p{Ll}*])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/gu;
const WORD_EDGE = '(?!(?<=\\p{Ll})\\p{Ll})';
const INNER_BREAK = /(?<=[^*])_(?=[^*])/g;

/** `Card No`, `CARD-NO` and `cardNo` all give `card_no`. */
const wordsOf = (name: string): string => name.normalize().trim().replace(BREAK, '_').toLowerCase();

/** The same for all spellings of a name. A break at its edge or between digits counts: `_id` is not `id`, nor `q1_1` `q11`. */
const keyOf = cached((name) => wordsOf(name).replace(/(?<=\D)_(?=.)|(?<=.)_(?=\D)/gs, ''), MOST_REMEMBERED);

function sourceOf(mark: string): string {
  if (mark === '*') return '.+';
  return mark === '?' ? '[^_]' : `\\u{${mark.codePointAt(0)?.toString(16)}}`;
}

function matcherOf(glob: string, sourceAt: (mark: string, index: number, marks: string[]) => string): RegExp {
  return new RegExp(`^${[...glob].map(sourceAt).join('')}$`, 'su');
}

/** A break beside `*` counts too, so that `/*_id` never fits `paid`. */
function fitFor({ name, hasWildcards }: WrittenName): (other: string) => Fit {
  if (!hasWildcards) return (other) => (keyOf(other) === keyOf(name) ? 'words' : 'none');
  const asWritten = matcherOf(name, sourceOf);
  const byWords = matcherOf(wordsOf(name).replace(INNER_BREAK, ''), (mark, index, marks) => {
    if (mark === '*') return `${WORD_EDGE}.+${WORD_EDGE}`;
    return (index === 0 || marks[index - 1] === '*' ? '' : '_?') + sourceOf(mark);
  });
  const unbroken = wordsOf(name.replace(/\*\p{Lu}/gu, (start) => start.toLowerCase())).replace(INNER_BREAK, ' ');
  const byLetters = matcherOf(unbroken, (mark) => (mark === ' ' ? '_?' : sourceOf(mark)));
  return (other) => {
    const words = wordsOf(other);
    if (asWritten.test(other) || byWords.test(words)) return 'words';
    return byLetters.test(words) ? 'letters' : 'none';
  };
}

/** Whether a name shows that it has no word where a capital of the path begins one. `PAID` could stand for `paId`. */
function showsItsWords(name: string, written: string, header: readonly string[] | undefined): boolean {
  if (!/\p{Lu}/u.test(written)) return false;
  if (wordsOf(name).includes('_')) return true;
  return /^\p{Ll}/u.test(name) && (header?.some((other) => /\p{Ll}\p{Lu}/u.test(other)) ?? true);
}

/** Decides, for one path, which of the names that it fits in another spelling it takes, and says so once for each. */
export class Spellings {
  private readonly reported = new Set<string>();
  /** A field that an earlier stage has made is spelt just as the pipeline means it. */
  private readonly made: ReadonlySet<string>;

  constructor(
    private readonly path: string,
    private readonly fieldNames: FieldNames,
    private readonly logger: Logger,
  ) {
    this.made = fieldNames.madeSoFar();
  }

  within(reach: Reach): OtherNames {
    return (written, depth) => {
      if (reach === 'rows' && (depth > 0 || !written.hasWildcards)) return undefined;
      const fitOf = cached(fitFor(written), MOST_REMEMBERED);
      const fits = (name: string): boolean => fitOf(name) !== 'none';
      return (map, exact) => {
        const isRow = map instanceof Map;
        if (reach === 'rows' && !isRow) return [];
        const names = namesOf(map);
        return this.choose(written.name, names, exact, names.filter(fits), (name) => {
          const fit = fitOf(name);
          if (fit !== 'letters' || this.fieldNames.has(name)) return fit;
          const header = isRow ? names.filter((other) => !this.fieldNames.has(other)) : undefined;
          return showsItsWords(name, written.name, header) ? fit : 'unclear';
        });
      };
    };
  }

  /** Those of a map's `fitting` names that `written` takes, besides the `exact` ones, which win over their twins. */
  choose(
    written: string,
    names: readonly string[],
    exact: readonly string[],
    fitting: readonly string[],
    fitOf: (name: string) => Fit,
  ): readonly string[] {
    if (fitting.length === 0 || (fitting.length === exact.length && fitting.every((name, at) => name === exact[at])))
      return [];
    const found = new Set(exact.map(keyOf));
    let isCapitalised: boolean | undefined;
    return fitting.filter((name) => {
      if (found.has(keyOf(name))) return false;
      isCapitalised ??= this.differOnlyInCapitals(written, names);
      const fit = fitOf(name);
      const isTaken = !this.made.has(name) && (fit === 'words' || isCapitalised);
      if (!isTaken && fit === 'unclear')
        throw new ValueError(
          `cannot tell whether ${this.path} means ${describeValue(name)}. If it does, write the path in that letter case. If not, put _ beside the *`,
        );
      this.report(name, isTaken);
      return isTaken;
    });
  }

  /** Whether the path is in small letters and the data is not. It then finds what it would if the data were too. */
  private differOnlyInCapitals(written: string, names: readonly string[]): boolean {
    return !/\p{Lu}/u.test(written) && names.every((name) => !/^\p{Ll}/u.test(name) || this.fieldNames.has(name));
  }

  private report(name: string, isTaken: boolean): void {
    const { path, reported } = this;
    const key = `${isTaken} ${name}`;
    if (reported.has(key) || reported.size === MOST_WARNINGS) return;
    reported.add(key);
    this.logger.warn(
      isTaken
        ? `${path} is taken to mean ${describeValue(name)} too, which is spelt another way`
        : `${path} is not taken to mean ${describeValue(name)}. If that is meant, write it as it is spelt`,
    );
  }
}
