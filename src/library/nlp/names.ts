import type { Sentence, Token } from './tokens.js';

// compromise tags single words, from its word lists and their neighbours. These rules widen its tags to whole names,
// and type the names that it does not know by their own words, their context and their other mentions in the text.

const words = (list: string): ReadonlySet<string> => new Set(list.split(' '));

const ORGANIZATION_WORDS = words(
  'academy agency airlines airways alliance army assembly association authority bank board bureau ' +
    'center centre chamber church club co college commission committee company congress corp corporation council court ' +
    'department federation foundation front fund gmbh group holdings hospital inc industries institute league llc ' +
    'ltd ministry movement museum nations navy network news office organisation organization parliament party plc ' +
    'press school senate service society systems technologies union university',
);
const LOCATION_WORDS = words(
  'airport avenue bay beach bridge canal city coast county desert district gulf harbor harbour island islands lake ' +
    'mount mountain mountains ocean park peninsula province republic river road sea square strait street valley',
);
const TITLES = words(
  'ambassador bishop cardinal prosecutor maj major capt captain chairman chairwoman chancellor chief coach col director dr gen general gov governor ' +
    'judge king lady lord lt mayor minister mr mrs ms pope premier president prince princess prof professor queen ' +
    'rep rev secretary sen senator sgt sir spokesman spokeswoman',
);
const NAME_PARTICLES = words('al bin da de del der di du el la le van von');
const SPEECH_VERBS = words('say tell add ask explain write recall');
const PLACE_PREPOSITIONS = words('in near outside across');

const COMPANY_ENDINGS = words('inc ltd llc corp');

/** The tags that compromise lists for a word in lower case, whatever its neighbours are. Empty if it has none. */
export type Lexicon = (word: string) => string;

/** Capitalised words in a row, with the tokens around them. */
interface Name {
  readonly tokens: readonly Token[];
  readonly before: Token | undefined;
  readonly after: Token | undefined;
  readonly titled: boolean;
}

const bare = ({ word }: Token): string => word.toLowerCase().replace(/\.$/, '');
const isCapitals = (token: Token | undefined): boolean => /^\p{Lu}[\p{Lu}.]+$/u.test(token?.word ?? '');
const isKnown = ({ traits }: Token): boolean =>
  traits.has('Person') || traits.has('Place') || traits.has('Organization');
const hasWordOf = (tokens: readonly Token[], list: ReadonlySet<string>): boolean =>
  tokens.some((token) => list.has(bare(token)));

function isNameWord(token: Token | undefined): boolean {
  if (token?.ner !== 'O' || !/^\p{Lu}/u.test(token.word)) return false;
  const { traits } = token;
  return !traits.has('Connector') && (isCapitals(token) || !(traits.has('Pronoun') || traits.has('Determiner')));
}

/** Whether a small word joins the name so far to the next word, as in "Bank of Japan" or "Vincent van Gogh". */
function joins(last: Token, token: Token, next: Token): boolean {
  if (token.word === '.') return last.word.length === 1;
  if (token.word === '-') return token.start === last.end && next.start === token.end;
  if (token.word === ',') return COMPANY_ENDINGS.has(bare(next));
  if (token.word === 'of') return ORGANIZATION_WORDS.has(bare(last)) || LOCATION_WORDS.has(bare(last));
  return token.word === '&' || NAME_PARTICLES.has(token.word);
}

function endOfName(sentence: Sentence, start: number): number {
  for (let end = start + 1; ; ) {
    const [last, token, next] = [sentence[end - 1], sentence[end], sentence[end + 1]];
    if (isNameWord(token)) end++;
    else if (last && token && next && isNameWord(next) && joins(last, token, next)) end += 2;
    else return end;
  }
}

class Names {
  constructor(private readonly listed: Lexicon) {}

  in(sentence: Sentence): Name[] {
    const names: Name[] = [];
    for (let start = 0, first = sentence[0]; first; first = sentence[++start]) {
      const before = sentence[start - 1];
      // A capital that opens a sentence or a quotation proves nothing by itself.
      const opens = /^[“"`‘:]?$/.test(before?.word ?? '');
      if (!isNameWord(first) || (opens && !isKnown(first) && !first.tag.startsWith('NN'))) continue;
      const end = endOfName(sentence, start);
      const isPlain = opens && end === start + 1 && !isKnown(first) && !isCapitals(first);
      const run = {
        tokens: sentence.slice(start, end),
        before,
        after: isPlain ? undefined : sentence[end],
        titled: false,
      };
      names.push(...this.split(run));
      start = end - 1;
    }
    return names;
  }

  /** The type that a name's own words or title give it. */
  evidentType({ tokens, titled }: Name): string | undefined {
    const [first, last] = [tokens[0], tokens.at(-1)];
    if (!first || !last || this.isNoName(last)) return undefined;
    if (first !== last && hasWordOf(tokens, ORGANIZATION_WORDS)) return 'ORGANIZATION';
    if (first !== last && hasWordOf(tokens, LOCATION_WORDS)) return 'LOCATION';
    if (titled || (first !== last && first.traits.has('FirstName'))) return 'PERSON';
    if (first === last && /^U\.?(?:S|S\.?A|K)\.?$/.test(last.word)) return 'LOCATION';
    if (/City|Country|Region/.test(this.listed(tokens.map(bare).join(' ')))) return 'LOCATION';
    if (last.traits.has('Organization')) return 'ORGANIZATION';
    if (last.traits.has('Place')) return 'LOCATION';
    return tokens.some(({ traits }) => traits.has('Person')) ? 'PERSON' : undefined;
  }

  /** The type that its shape or its neighbours suggest. */
  likelyType({ tokens, before, after }: Name): string | undefined {
    const [first] = tokens;
    if (!first || tokens.some((token) => this.isNoName(token))) return undefined;
    const isUnlisted = tokens.every((token) => !this.listed(bare(token)) && !token.traits.has('Plural'));
    if (tokens.every(isCapitals)) {
      const isShort = tokens.length === 1 && first.word.replaceAll('.', '').length <= 5;
      return isShort && isUnlisted && !isCapitals(before) && !isCapitals(after) ? 'ORGANIZATION' : undefined;
    }
    if (/^(?:congress|senate|parliament)$/.test(bare(first))) return 'ORGANIZATION';
    if (before?.lemma === 'the' || before?.lemma === 'a') return undefined;
    if (SPEECH_VERBS.has(after?.lemma ?? '') || before?.word === 'said' || after?.lemma === 'who') return 'PERSON';
    if (PLACE_PREPOSITIONS.has(before?.lemma ?? '')) return 'LOCATION';
    return isUnlisted && (tokens.length === 2 || tokens.length === 3) ? 'PERSON' : undefined;
  }

  private isNationality(token: Token): boolean {
    return this.listed(bare(token).replace(/(?<=[ni])s$/, '')).includes('Demonym');
  }

  private isNoName(token: Token): boolean {
    return this.isNationality(token) || TITLES.has(bare(token));
  }

  /** Parts a person from what stands before: "Nokia Chairman Jorma Ollila", "the Kenyan Paul Tergat". */
  private split(name: Name): Name[] {
    const { tokens, before } = name;
    const lead = tokens.slice(0, -1).findLastIndex((token) => this.isNoName(token));
    const [leader, rest] = [tokens[lead], tokens.slice(lead + 1)];
    if (!leader || hasWordOf(rest, ORGANIZATION_WORDS) || hasWordOf(rest, LOCATION_WORDS)) {
      return [{ ...name, titled: before !== undefined && TITLES.has(bare(before)) }];
    }
    const owner = tokens.slice(0, lead).filter((token) => isKnown(token) && !token.traits.has('Person'));
    return [
      { tokens: owner, before, after: undefined, titled: false },
      {
        ...name,
        tokens: rest[0]?.word === '.' ? rest.slice(1) : rest,
        before: leader,
        titled: TITLES.has(bare(leader)),
      },
    ];
  }
}

export function markNames(sentences: readonly Sentence[], listed: Lexicon): void {
  const finder = new Names(listed);
  const names = sentences
    .flatMap((sentence) => finder.in(sentence))
    .map((name) => ({
      tokens: name.tokens,
      spelling: name.tokens.map(bare).join(' '),
      evident: finder.evidentType(name),
      likely: finder.likelyType(name),
    }));
  const mentioned = new Map<string, string>();
  const surnames = new Set<string>();
  for (const { tokens, spelling, evident, likely } of names) {
    const type = evident ?? likely;
    if (type && (evident || !mentioned.has(spelling))) mentioned.set(spelling, type);
    if (type === 'PERSON' && tokens.length > 1) surnames.add(spelling.slice(spelling.lastIndexOf(' ') + 1));
  }
  for (const { tokens, spelling, evident } of names) {
    const type = surnames.has(spelling) ? 'PERSON' : (evident ?? mentioned.get(spelling));
    for (const token of tokens) token.ner = type ?? 'O';
  }
}
