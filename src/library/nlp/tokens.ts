import { createRequire } from 'node:module';
import { ValueError } from '../../sdk/index.js';
import { markEntities } from './entities.js';

export interface Token {
  readonly word: string;
  /** Its place in the text. */
  readonly start: number;
  readonly end: number;
  readonly lemma: string;
  /** Its Penn Treebank part of speech. A punctuation mark is its own. */
  readonly tag: string;
  /** What compromise knows of it. */
  readonly traits: ReadonlySet<string>;
  /** An entity type, or `O`. */
  ner: string;
}

export type Sentence = readonly Token[];

/** A word as compromise gives it. The second word of a contraction has no text, only `implicit`. */
interface Term {
  readonly text: string;
  readonly normal: string;
  readonly implicit?: string;
  readonly root?: string;
  readonly penn?: string | null;
  readonly tags: ReadonlySet<string>;
}

interface Compromise {
  (text: string): { compute(step: string): unknown; readonly docs: readonly (readonly Term[])[] };
  model(): { readonly one: { readonly lexicon: Readonly<Record<string, string | readonly string[]>> } };
}

/** Gives the sentences of a text. Its results are shared, and must not be changed. */
export type Analyser = (text: string) => readonly Sentence[];

const LONGEST_TEXT = 100_000;
const NO_TRAITS: ReadonlySet<string> = new Set();
const MONEY: ReadonlySet<string> = new Set(['Money']);
const AUXILIARY_LEMMAS = new Map(
  Object.entries({ be: 'is am are was were been being', have: 'has had having', do: 'does did done' }).flatMap(
    ([lemma, forms]) => forms.split(' ').map((form) => [form, lemma] as const),
  ),
);
const CLITIC = /(?<=\p{L}|\.)(?:n['’]t|['’](?:s|ve|re|ll|d|m))$/iu;

function lemmaOf(word: string, { tags, root, implicit }: Term): string {
  if (tags.has('ProperNoun')) return word;
  const lemma = ((tags.has('Verb') || tags.has('Plural')) && root) || implicit || word.toLowerCase();
  return AUXILIARY_LEMMAS.get(lemma) ?? lemma;
}

function tagOf({ tags, penn }: Term): string {
  if (tags.has('Negative') && !tags.has('Verb')) return 'RB';
  if (penn === 'POS') return tags.has('ProperNoun') ? 'NNP' : 'NN';
  return penn ?? (tags.has('Value') || tags.has('Time') ? 'CD' : 'NN');
}

/** Splits off punctuation, currency signs, possessives and contractions, as the Penn Treebank does. */
function tokensOf(text: string, sentences: readonly (readonly Term[])[]): Token[][] {
  const result: Token[][] = [];
  let tokens: Token[] = [];
  let at = 0;
  const add = (end: number, lemma: string, tag: string, traits: ReadonlySet<string>): void => {
    tokens.push({ word: text.slice(at, end), start: at, end, lemma, tag, traits, ner: 'O' });
    at = end;
  };
  const addMarks = (end: number): void => {
    for (const character of text.slice(at, end)) {
      if (/\s/.test(character)) at += character.length;
      else add(at + character.length, character, character, NO_TRAITS);
    }
  };
  for (const terms of sentences) {
    terms.forEach((term, index) => {
      // What is not one word, such as a run of marks, is left for the gap before the next.
      const start = /^\S+$/.test(term.text) ? text.indexOf(term.text, at) : -1;
      if (start < 0) return;
      if (index === 0 || result.length === 0) {
        // Marks that touch the first word, such as an opening quote, are this sentence's.
        addMarks(at + text.slice(at, start).replace(/\S+$/, '').length);
        tokens = [];
        result.push(tokens);
      }
      addMarks(start);
      const end = start + term.text.length;
      if (/^\p{Sc}\d/u.test(term.text)) {
        add(start + 1, term.text.charAt(0), '$', MONEY);
        add(end, text.slice(at, end).toLowerCase(), 'CD', MONEY);
        return;
      }
      const stem = end - (CLITIC.exec(term.text)?.[0].length ?? 0);
      const hasStop = stem === end && term.tags.has('Abbreviation') && text[end] === '.' && index < terms.length - 1;
      add(hasStop ? end + 1 : stem, lemmaOf(text.slice(at, stem), term), tagOf(term), term.tags);
      if (stem === end) return;
      const hidden = terms[index + 1];
      if (hidden?.text === '') add(end, lemmaOf('', hidden), tagOf(hidden), hidden.tags);
      else add(end, "'s", 'POS', NO_TRAITS);
    });
  }
  addMarks(text.length);
  return result;
}

let analyser: Analyser | undefined;

/** Loads compromise. Several queries mostly read the same event in turn, so the last text is remembered. */
export function loadAnalyser(): Analyser {
  if (analyser) return analyser;
  // Its bundled build loads several times as fast as its hundreds of modules.
  const compromise: Compromise = createRequire(import.meta.url)('../../vendor/compromise.js').default;
  const { lexicon } = compromise.model().one;
  const listed = (word: string): string => (Object.hasOwn(lexicon, word) ? String(lexicon[word]) : '');
  let last = { text: '', sentences: [] as Sentence[] };
  analyser = (text) => {
    if (text === last.text) return last.sentences;
    if (text.length > LONGEST_TEXT) {
      throw new ValueError(`the text has ${text.length} characters, and the limit is ${LONGEST_TEXT}`);
    }
    const document = compromise(text);
    document.compute('root');
    document.compute('penn');
    const sentences = tokensOf(text, document.docs);
    markEntities(sentences, listed);
    last = { text, sentences };
    return sentences;
  };
  return analyser;
}

/** The text from one token to another, as it was written. */
export function textBetween(text: string, first: Token | undefined, last: Token | undefined): string | null {
  return first && last ? text.slice(first.start, last.end) : null;
}
