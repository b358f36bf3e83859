import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { openQuery } from '../library/queries.js';

/** The appended columns of each match. */
async function found(call, text, columns = '*') {
  const run = await openQuery('t string', `#nlp:${call} select ${columns}`);
  run.send([text]);
  expect(run.errors).toEqual([]);
  return run.rows.map((row) => row.slice(columns === '*' ? 1 : 0));
}

describe('entities', () => {
  const TEXT =
    "Dr. Marie Curie's lab got $2.5 million, or 12%, from the Bank of Japan in Paris, France. " +
    'Curie paid 20 euros on March 3, 2020 at 3:30 pm.';

  it.each([
    ['PERSON', ['Marie Curie', 'Curie']],
    ['location', ['Paris', 'France']],
    ['ORGANIZATION', ['Bank of Japan']],
    ['MONEY', ['$2.5 million', '20 euros']],
    ['PERCENT', ['12%']],
    ['DATE', ['March 3, 2020']],
    ['TIME', ['3:30 pm']],
  ])('%s', async (type, expected) => {
    expect((await found(`findNameEntityType('${type}', true, t)`, TEXT)).flat()).toEqual(expected);
  });

  it('loses no character of any text between its tokens', async () => {
    const run = await openQuery('t string', "#nlp:findTokensRegexPattern('[]', t) select match");
    const words = [
      'Dr.',
      "isn't",
      "Ann's",
      '$5',
      '"',
      '(',
      '🌊',
      'é',
      '...',
      'gonna',
      '3-4',
      '\n',
      ' ',
      ' ',
      '#a',
      '.',
      'U.S.',
      '-',
    ];
    const property = (parts) => {
      run.rows.length = 0;
      run.send([`Go ${parts.join('')}`]);
      expect(run.rows.flat().join('')).toBe(`Go${parts.join('').replace(/\s/g, '')}`);
    };
    fc.assert(fc.property(fc.array(fc.constantFrom(...words), { maxLength: 12 }), property), { seed: 7, numRuns: 200 });
  });

  it('refuses an unknown type, and a text past the limit', async () => {
    await expect(found("findNameEntityType('PET', true, t)", '')).rejects.toThrow('must be one of PERSON');
    const run = await openQuery('t string', "#nlp:findNameEntityType('DATE', true, t)");
    run.send(['a '.repeat(60_000)]);
    expect(run.errors).toEqual([expect.stringContaining('the limit is')]);
  });
});

describe('dictionaries', () => {
  const folder = mkdtempSync(join(tmpdir(), 'millrace-nlp-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const entries = ['York', 'New York', 'New', 'AT&amp;T Park', '東京'].map((entry) => `<entry> ${entry} </entry>`);
  const XML = `<dictionary><entity id="LOCATION">${entries.join('\r\n')}</entity></dictionary>`;
  const lookUp = (xml, type, text = '') => {
    writeFileSync(join(folder, 'words.xml'), xml);
    return found(`findNameEntityTypeViaDictionary('${type}', '${join(folder, 'words.xml')}', t)`, text);
  };

  it('finds whole words, the longest entry first', async () => {
    const matches = await lookUp(`\ufeff${XML}`, 'LOCATION', "Yorkshire, New  York's AT&T Park, York, 私は東京へ");
    expect(matches.flat()).toEqual(['New York', 'AT&T Park', 'York', '東京']);
  });

  it('says what is wrong with the file', async () => {
    await expect(lookUp(XML, 'PERSON')).rejects.toThrow('which has LOCATION');
    await expect(lookUp('<dictionary>\n<entry/>', 'PERSON')).rejects.toThrow(/words.xml:2:\d+: expected <entity>/);
    await expect(lookUp(Buffer.from(`\ufeff${XML}`, 'utf16le'), 'LOCATION')).rejects.toThrow('not UTF-8');
  });
});

describe('token patterns', () => {
  const TEXT = 'Yesterday Bill Gates quickly donated $50 million. The mice were not hungry.';

  it.each([
    [
      '([ner:/PERSON|ORGANIZATION/]+) (?:[]* [lemma:donate]) ([ner:MONEY]+)',
      [['Bill Gates quickly donated $50 million', 'Bill Gates', '$50 million']],
    ],
    ['[{lemma:mouse; tag:NNS}] [lemma:be] (never)? (not | "so")', [['mice were not', null, 'not']]],
    ['^ /THE/i []{1,2}?', [['The mice']]],
    ['[tag:/NN.*/ & !(ner:PERSON | ner:DATE)]', [['mice']]],
    ['[] "." $', [['million.'], ['hungry.']]],
    ['million "." The', []],
  ])('%s', async (pattern, expected) => {
    expect(await found(`findTokensRegexPattern('${pattern}', t)`, TEXT)).toEqual(expected);
  });

  it('names columns, and is not stalled by nested repeats', async () => {
    const call = "findTokensRegexPattern('(?$who [ner:PERSON]+) ([])', t)";
    expect(await found(call, TEXT, 'who, group_2')).toEqual([['Bill Gates', 'quickly']]);
    expect(await found("findTokensRegexPattern('([]+)+ never', t)", 'a '.repeat(200))).toEqual([]);
  });
});

describe('relationships', () => {
  it.each([
    ['donate', 'gates foundation donates $50M in support of #Ebola relief', [['foundation', '$', 'donates']]],
    ['buy', 'The old mill was bought in May by a local baker.', [['baker', 'mill', 'bought']]],
    ['buy', 'The owner of the mill, a baker, has just bought two ovens.', [['owner', 'ovens', 'bought']]],
    ['sell', 'She baked bread and sold it.', [['She', 'it', 'sold']]],
    ['give', 'They gave him a prize yesterday.', [['They', 'prize', 'gave']]],
    ['say', 'The mayor said the bridge collapsed.', [['mayor', null, 'said']]],
    ['buy', 'Nobody sold anything.', []],
  ])('%s in "%s"', async (verb, text, expected) => {
    expect(await found(`findRelationshipByVerb('${verb}', t)`, text, 'subject, object, verb')).toEqual(expected);
  });

  it.each([
    ['{lemma:die} >/.*subj|num.*/=reln {}=who', 'Sierra Leone doctor dies of Ebola.', [['nsubj', 'doctor']]],
    [
      '{}=verb !>neg {} >obj ({}=what ?>amod {}=kind)',
      "He didn't buy milk. He sold a red car.",
      [['sold', 'car', 'red']],
    ],
    ['{ner:PERSON}=who <nsubj {lemma:win}', 'Marie Curie won. The team won.', [['Curie']]],
  ])('%s', async (pattern, text, expected) => {
    expect((await found(`findSemgrexPattern('${pattern}', t)`, text)).map((row) => row.slice(1))).toEqual(expected);
  });
});

it.each([
  ['findTokensRegexPattern', '[sentiment:good]', 'the attribute sentiment'],
  ['findTokensRegexPattern', '[ner:MISC]', 'the entity type MISC'],
  ['findTokensRegexPattern', '[word>=5]', 'a comparison'],
  ['findTokensRegexPattern', '[word::IS_NUM]', 'a token function'],
  ['findTokensRegexPattern', '([]) \\1', 'a backreference'],
  ['findTokensRegexPattern', '$DAY', 'a variable'],
  ['findTokensRegexPattern', '([lemma:go]', 'needs ")" at its end'],
  ['findSemgrexPattern', '{} >/nsubj|advcl/ {}', 'the relation advcl'],
  ['findSemgrexPattern', '{} >> {}', 'a chain of relations'],
  ['findSemgrexPattern', '{} $+ {}', 'a relation of word order'],
  ['findSemgrexPattern', '{$} > {}', 'the root'],
  ['findRelationshipByRegex', '{}=verb >nsubj {}=subject', 'needs a node named object'],
])('%s refuses %s when it is compiled', async (name, pattern, message) => {
  await expect(openQuery('t string', `#nlp:${name}('${pattern}', t)`)).rejects.toThrow(message);
});
