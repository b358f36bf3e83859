import { isNoun, type Phrase, phrasesOf } from './phrases.js';
import type { Sentence, Token } from './tokens.js';

export const RELATIONS = [
  'nsubj',
  'nsubjpass',
  'agent',
  'dobj',
  'iobj',
  'aux',
  'auxpass',
  'neg',
  'det',
  'amod',
  'nummod',
  'compound',
] as const;

export type Relation = (typeof RELATIONS)[number];

export interface Dependency {
  readonly relation: Relation;
  readonly governor: Token;
  readonly dependent: Token;
}

const MODIFIERS: Readonly<Record<string, Relation>> = { DT: 'det', JJ: 'amod', CD: 'nummod', NN: 'compound' };
const REPORTING = /^(?:say|think|believe|claim|report|announce|know|hope|suggest|show)$/;

/** Reads relations off the order of phrases. It is no full parser, and misses those in questions and nested clauses. */
class Reading {
  readonly dependencies: Dependency[] = [];
  /** That of the latest verb, which a verb after "and" shares. */
  private subject: Token | undefined;

  constructor(private readonly phrases: readonly Phrase[]) {
    phrases.forEach((phrase, at) => {
      if (phrase.kind === 'noun') this.readNoun(phrase);
      if (phrase.kind === 'verb') this.readVerb(phrase, at);
    });
  }

  private link(relation: Relation | undefined, governor: Token, dependent: Token | undefined): void {
    if (relation && dependent && dependent !== governor) this.dependencies.push({ relation, governor, dependent });
  }

  private is(at: number, kind: Phrase['kind'], lemma?: string): boolean {
    const phrase = this.phrases[at];
    return phrase?.kind === kind && (lemma === undefined || phrase.head.lemma === lemma);
  }

  /** A time says when, and is no subject or object. */
  private participant(at: number): Token | undefined {
    const head = this.is(at, 'noun') ? this.phrases[at]?.head : undefined;
    return head?.ner === 'DATE' || head?.ner === 'TIME' ? undefined : head;
  }

  private readNoun({ head, tokens }: Phrase): void {
    for (const token of tokens.slice(tokens.findLastIndex(({ tag }) => tag === 'POS') + 1)) {
      if (!isNoun(token) || token.start < head.start) this.link(MODIFIERS[token.tag.slice(0, 2)], head, token);
    }
  }

  private readVerb({ head, tokens }: Phrase, at: number): void {
    const helpers = tokens.slice(0, -1);
    const lastHelper = helpers.findLast(({ traits }) => traits.has('Verb'));
    const isPassive = lastHelper?.lemma === 'be' && head.tag !== 'VBG';
    for (const helper of helpers) {
      if (helper.traits.has('Negative')) this.link('neg', head, helper);
      else if (helper.traits.has('Verb'))
        this.link(isPassive && helper === lastHelper ? 'auxpass' : 'aux', head, helper);
    }
    const hasSubject = !this.is(at - 1, 'preposition') && !this.isGerund(at);
    if (hasSubject) {
      this.subject = this.is(at - 1, 'and') ? this.subject : this.subjectBefore(at);
      this.link(isPassive ? 'nsubjpass' : 'nsubj', head, this.subject);
    }
    if (isPassive) this.link('agent', head, this.agentAfter(at));
    else if (head.lemma !== 'be') this.readObjects(head, at);
  }

  private isGerund(at: number): boolean {
    return this.is(at, 'verb') && this.phrases[at]?.tokens[0]?.tag === 'VBG';
  }

  private subjectBefore(verb: number): Token | undefined {
    let at = verb - 1;
    if (this.is(at, 'relative')) return this.participant(this.is(at - 1, 'comma') ? at - 2 : at - 1);
    // Passes over an aside between commas, and over a time.
    if (this.is(at, 'comma')) at = this.phrases.findLastIndex(({ kind }, index) => kind === 'comma' && index < at) - 1;
    if (this.is(at, 'noun') && !this.participant(at)) at -= this.is(at - 1, 'preposition') ? 2 : 1;
    // What follows the subject may end in a noun too: "the head of the firm", "news reaching us", "those who saw it".
    while (this.is(at, 'noun')) {
      if ((this.is(at - 1, 'preposition') || this.isGerund(at - 1)) && this.is(at - 2, 'noun')) at -= 2;
      else if (this.is(at - 1, 'verb') && this.is(at - 2, 'relative') && this.is(at - 3, 'noun')) at -= 3;
      else break;
    }
    return this.participant(at);
  }

  private agentAfter(verb: number): Token | undefined {
    for (let at = verb + 1; this.is(at, 'preposition') || this.is(at, 'noun'); at++) {
      if (this.is(at, 'preposition', 'by')) return this.participant(at + 1);
    }
    return undefined;
  }

  private readObjects(verb: Token, at: number): void {
    const startsClause = (noun: number): boolean => this.is(noun + 1, 'verb') && !this.isGerund(noun + 1);
    const first = this.participant(at + 1);
    if (!first || (REPORTING.test(verb.lemma) && startsClause(at + 1))) return;
    const second = startsClause(at + 2) ? undefined : this.participant(at + 2);
    this.link(second ? 'iobj' : 'dobj', verb, first);
    this.link('dobj', verb, second);
  }
}

export function dependenciesOf(sentence: Sentence): Dependency[] {
  return new Reading(phrasesOf(sentence)).dependencies;
}
