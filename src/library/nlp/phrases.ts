import type { Sentence, Token } from './tokens.js';

export interface Phrase {
  readonly kind: 'noun' | 'verb' | 'preposition' | 'relative' | 'and' | 'comma' | 'other';
  readonly head: Token;
  readonly tokens: readonly Token[];
}

const isVerb = (token: Token | undefined): boolean => /^(?:VB|MD)/.test(token?.tag ?? '');
const isAdverb = (token: Token | undefined): boolean => token?.tag === 'RB' || token?.tag === 'RP';
const isModifier = (token: Token | undefined): boolean => /^(?:JJ|CD|\$|NN)/.test(token?.tag ?? '');
export const isNoun = (token: Token | undefined): boolean => /^NN/.test(token?.tag ?? '');

/** Where the noun phrase that starts here ends, which is `start` if there is none. */
function endOfNoun(sentence: Sentence, start: number): number {
  const tag = sentence[start]?.tag;
  if (tag === 'PRP') return start + 1;
  let end = tag === 'DT' || tag === 'PRP$' ? start + 1 : start;
  for (let token = sentence[end]; token; token = sentence[++end]) {
    const before = end > start ? sentence[end - 1] : undefined;
    // An amount or a date after a noun starts a new phrase: "gave Oxfam $5 yesterday".
    const startsAnother = (/^(?:MONEY|DATE|TIME)$/.test(token.ner) || token.tag === '$') && token.ner !== before?.ner;
    if (startsAnother && (isNoun(before) || before?.ner === 'MONEY')) break;
    const isHyphen = token.word === '-' && token.start === before?.end;
    const isInName = token.ner !== 'O' && token.ner === before?.ner;
    if (!isModifier(token) && !isInName && !isHyphen && !(before && token.tag === 'POS')) break;
  }
  return end;
}

/** The last noun, but the sign of an amount, and the last before "of" in a name. */
function headOf(tokens: readonly Token[]): Token | undefined {
  const of = tokens.findIndex(({ word }) => word === 'of');
  const own = of > 0 ? tokens.slice(0, of) : tokens;
  return (
    own.findLast((token) => isNoun(token) || token.tag === '$') ?? own.findLast(({ tag }) => /^(?:CD|PRP)$/.test(tag))
  );
}

/** Auxiliaries and adverbs, up to and including the main verb. */
function endOfVerb(sentence: Sentence, start: number): number {
  let end = start + 1;
  for (let at = end; isAdverb(sentence[at]) || isVerb(sentence[at]); at++) {
    const last = sentence[end - 1];
    if (last?.tag !== 'MD' && !/^(?:be|have|do)$/.test(last?.lemma ?? '')) break;
    if (isVerb(sentence[at])) end = at + 1;
  }
  return end;
}

function kindOf({ lemma, tag }: Token): Phrase['kind'] {
  if (/^(?:who|which|that)$/.test(lemma)) return 'relative';
  if (/^(?:and|or|but)$/.test(lemma)) return 'and';
  if (/^(?:because|while|although|though|if|when|whether|unless)$/.test(lemma)) return 'other';
  if (tag === 'IN' || tag === 'TO') return 'preposition';
  return tag === ',' ? 'comma' : 'other';
}

/** Cuts a sentence into flat phrases. Adverbs and quotation marks between them are left out. */
export function phrasesOf(sentence: Sentence): Phrase[] {
  const phrases: Phrase[] = [];
  for (let start = 0, first = sentence[0]; first; first = sentence[start]) {
    const kind = kindOf(first);
    const nounEnd = kind === 'relative' ? start : endOfNoun(sentence, start);
    const end = isVerb(first) ? endOfVerb(sentence, start) : Math.max(start + 1, nounEnd);
    const tokens = sentence.slice(start, end);
    const noun = nounEnd > start ? headOf(tokens) : undefined;
    if (isVerb(first)) phrases.push({ kind: 'verb', head: tokens.at(-1) ?? first, tokens });
    else if (noun) phrases.push({ kind: 'noun', head: noun, tokens });
    else if (!isAdverb(first) && !/^["“”]$/.test(first.word)) phrases.push({ kind, head: first, tokens });
    start = end;
  }
  return phrases;
}
