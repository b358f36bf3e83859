import {
  ArgumentError,
  type CallSite,
  type Columns,
  type Definition,
  type TableContext,
  table,
} from '../../sdk/index.js';
import { wordFor } from '../shared/arguments.js';
import { loadDictionary } from './dictionary.js';
import { ENTITY_TYPES, entitiesOf } from './entities.js';
import { dependenciesOf, type Relation } from './grammar.js';
import { GraphPattern } from './semgrex.js';
import { TokenPattern } from './token-pattern.js';
import { loadAnalyser, type Sentence, textBetween } from './tokens.js';

const NEWS = 'Siemens bought a factory in Lyon for $40 million.';
const ROLES = ['subject', 'object', 'verb'];

const columnsNamed = (names: readonly string[]): Columns =>
  Object.fromEntries(['match', ...names].map((name) => [name, 'string']));
const wholeOf = (text: string, sentence: Sentence): string | null => textBetween(text, sentence[0], sentence.at(-1));
const patternOf = ({ constants }: CallSite): string => String(constants.pattern);

/** Callbacks that emit the rows which `find` gives for each sentence of the last argument. */
function bySentence(find: (text: string, sentence: Sentence) => (string | null)[][]) {
  const analyse = loadAnalyser();
  return {
    process(ctx: TableContext, ...args: unknown[]): void {
      const text = String(args.at(-1));
      for (const sentence of analyse(text)) for (const row of find(text, sentence)) ctx.emit(...row);
    },
  };
}

const findNameEntityType = table({
  name: 'nlp:findNameEntityType',
  description:
    `Gives each entity of a \`type\` in English text: ${ENTITY_TYPES.join(', ')}. With \`group\`, words in a row ` +
    'make one match.',
  params: { type: 'const string', group: 'const bool', text: 'string' },
  columns: columnsNamed([]),
  examples: [
    { args: ['MONEY', true, NEWS], result: [['$40 million']] },
    { args: ['PERSON', false, 'Marie Curie lived in Paris.'], result: [['Marie'], ['Curie']] },
  ],
  setup(site) {
    const type = String(wordFor(site, 'type', ENTITY_TYPES));
    const grouped = site.constants.group === true;
    return bySentence((text, sentence) =>
      entitiesOf(sentence, type, grouped).map((ends) => [textBetween(text, ...ends)]),
    );
  },
});

const findViaDictionary = table({
  name: 'nlp:findNameEntityTypeViaDictionary',
  description: 'Gives each entry of a `type` in an XML dictionary that the text has as whole words.',
  params: { type: 'const string', path: 'const string', text: 'string' },
  columns: { match: 'string' },
  async setup({ constants }) {
    const find = await loadDictionary(String(constants.path), String(constants.type).toUpperCase());
    return {
      process(ctx, _type, _path, text) {
        for (const entry of find(text)) ctx.emit(entry);
      },
    };
  },
});

const findRelationshipByVerb = table({
  name: 'nlp:findRelationshipByVerb',
  description:
    'For each use of a `verb`, written in its base form, gives the sentence and the head words of who did it and to ' +
    'what, also in the passive.',
  params: { verb: 'const string', text: 'string' },
  columns: columnsNamed(ROLES),
  examples: [{ args: ['buy', NEWS], result: [[NEWS, 'Siemens', 'factory', 'bought']] }],
  setup({ constants }) {
    const lemma = String(constants.verb).toLowerCase();
    if (!/^\p{L}+$/u.test(lemma)) throw new ArgumentError('verb', 'must be one word, in its base form');
    return bySentence((text, sentence) => {
      const verbs = sentence.filter((token) => token.lemma === lemma);
      const dependencies = verbs.length > 0 ? dependenciesOf(sentence) : [];
      return verbs.flatMap((verb) => {
        const wordAs = (...relations: Relation[]): string | null =>
          dependencies.find(({ governor, relation }) => governor === verb && relations.includes(relation))?.dependent
            .word ?? null;
        const [subject, object] = [wordAs('nsubj', 'agent'), wordAs('dobj', 'nsubjpass')];
        return subject || object ? [[wholeOf(text, sentence), subject, object, verb.word]] : [];
      });
    });
  },
});

/** Callbacks that emit the sentence, and what these names stand for. */
function byGraph(pattern: GraphPattern, names: readonly string[]) {
  const missing = names.find((name) => !pattern.names.includes(name));
  if (missing) throw new ArgumentError('pattern', `needs a node named ${missing}, as in {}=${missing}`);
  const places = names.map((name) => pattern.names.indexOf(name));
  return bySentence((text, sentence) =>
    pattern.matches(sentence).map((match) => [wholeOf(text, sentence), ...places.map((at) => match[at] ?? null)]),
  );
}

const findRelationshipByRegex = table({
  name: 'nlp:findRelationshipByRegex',
  description: 'For each match of a Semgrex pattern, gives the sentence and the nodes named subject, object and verb.',
  params: { pattern: 'const string', text: 'string' },
  columns: columnsNamed(ROLES),
  examples: [
    { args: ['{}=verb >nsubj {}=subject >dobj {}=object', NEWS], result: [[NEWS, 'Siemens', 'factory', 'bought']] },
  ],
  setup: (site) => byGraph(new GraphPattern(patternOf(site)), ROLES),
});

const findSemgrexPattern = table({
  name: 'nlp:findSemgrexPattern',
  description: 'For each match of a Semgrex pattern, gives the sentence and a column for each named node or relation.',
  params: { pattern: 'const string', text: 'string' },
  columns: (site) => columnsNamed(new GraphPattern(patternOf(site)).names),
  examples: [{ args: ['{lemma:buy} >/.*subj/=role {}=buyer', NEWS], result: [[NEWS, 'nsubj', 'Siemens']] }],
  setup(site) {
    const pattern = new GraphPattern(patternOf(site));
    return byGraph(pattern, pattern.names);
  },
});

const findTokensRegexPattern = table({
  name: 'nlp:findTokensRegexPattern',
  description:
    'For each match of a TokensRegex pattern, gives its text and that of each group, as `group_1` and so on.',
  params: { pattern: 'const string', text: 'string' },
  columns: (site) => columnsNamed(new TokenPattern(patternOf(site)).groups),
  examples: [
    { args: ['([ner:LOCATION]+) for ([ner:MONEY]+)', NEWS], result: [['Lyon for $40 million', 'Lyon', '$40 million']] },
  ],
  setup(site) {
    const pattern = new TokenPattern(patternOf(site));
    return bySentence((text, sentence) => pattern.matches(text, sentence));
  },
});

export const library: Definition[] = [
  findNameEntityType,
  findViaDictionary,
  findRelationshipByVerb,
  findRelationshipByRegex,
  findSemgrexPattern,
  findTokensRegexPattern,
];
