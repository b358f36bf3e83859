import { type Lexicon, markNames } from './names.js';
import type { Sentence, Token } from './tokens.js';

export const ENTITY_TYPES = ['PERSON', 'LOCATION', 'ORGANIZATION', 'MONEY', 'PERCENT', 'DATE', 'TIME'] as const;

const TIME_WORD = /^(?:[ap]\.?m\.?|o'clock)$/i;

function amountType({ word, traits }: Token, before: Token | undefined): string {
  const follows = (type: string): boolean => before?.ner === type;
  if (traits.has('Percent') || (follows('PERCENT') && /^(?:percent|per|cent|%)$/i.test(word))) return 'PERCENT';
  if (traits.has('Money') || (follows('MONEY') && (traits.has('Multiple') || traits.has('Currency')))) return 'MONEY';
  if (traits.has('Time') || (follows('TIME') && TIME_WORD.test(word))) return 'TIME';
  return traits.has('Date') && !traits.has('Preposition') ? 'DATE' : 'O';
}

function markAmounts(sentence: Sentence): void {
  sentence.forEach((token, index) => {
    const before = sentence[index - 1];
    token.ner = amountType(token, before);
    // The comma of "March 3, 2020".
    if (token.traits.has('Year') && before?.word === ',' && sentence[index - 2]?.ner === 'DATE') before.ner = 'DATE';
    if (!token.traits.has('Currency')) return;
    for (let at = index - 1, number = before; number?.traits.has('Cardinal'); number = sentence[--at]) {
      number.ner = token.ner = 'MONEY';
    }
  });
}

export function markEntities(sentences: readonly Sentence[], listed: Lexicon): void {
  sentences.forEach(markAmounts);
  markNames(sentences, listed);
}

/** The first and last token of each entity of a type, or of each word of one. */
export function entitiesOf(sentence: Sentence, type: string, grouped: boolean): [Token, Token][] {
  const found: [Token, Token][] = [];
  sentence.forEach((token, index) => {
    if (token.ner !== type) return;
    const open = grouped && sentence[index - 1]?.ner === type ? found.at(-1) : undefined;
    if (open) open[1] = token;
    else found.push([token, token]);
  });
  return found;
}
