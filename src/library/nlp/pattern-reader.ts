import { ArgumentError, describeValue, messageOf } from '../../sdk/index.js';
import { JavaRegex } from '../shared/regex/index.js';
import { ENTITY_TYPES } from './entities.js';
import type { Token } from './tokens.js';

export type TokenTest = (token: Token) => boolean;

const ATTRIBUTES: ReadonlyMap<string, 'word' | 'lemma' | 'tag' | 'ner'> = new Map([
  ['word', 'word'],
  ['text', 'word'],
  ['lemma', 'lemma'],
  ['tag', 'tag'],
  ['pos', 'tag'],
  ['ner', 'ner'],
]);

const LONGEST_PATTERN = 1000;

/** What TokensRegex and Semgrex patterns have in common: a cursor, and tests such as `lemma:die` or `tag:/NN.?/`. */
export class PatternReader {
  private rest: string;

  constructor(source: string) {
    if (source.length > LONGEST_PATTERN)
      throw new ArgumentError('pattern', `is longer than ${LONGEST_PATTERN} characters`);
    this.rest = source.trim();
  }

  get done(): boolean {
    return this.rest === '';
  }

  /** Takes what matches at the cursor. The syntax must start with `^`. */
  take(syntax: RegExp): RegExpExecArray | null {
    const match = syntax.exec(this.rest);
    if (match) this.rest = this.rest.slice(match[0].length).trimStart();
    return match;
  }

  expect(syntax: RegExp, what: string): RegExpExecArray {
    return this.take(syntax) ?? this.fail(what);
  }

  fail(expected: string): never {
    throw new ArgumentError('pattern', `needs ${expected} at ${this.done ? 'its end' : describeValue(this.rest)}`);
  }

  refuse(feature: string, hint = ''): never {
    throw new ArgumentError('pattern', `uses ${feature}, which is not supported${hint && `. ${hint}`}`);
  }

  /** Refuses the first of these features that starts at the cursor. */
  refuseAny(features: readonly (readonly [syntax: RegExp, name: string])[]): void {
    for (const [syntax, name] of features) {
      const match = this.take(syntax);
      if (match) this.refuse(`${name} (${match[0]})`);
    }
  }

  /** A regular expression between slashes, as its source. */
  takeRegex(): string | undefined {
    const [, source, flag] = this.take(/^\/((?:[^/\\]|\\.)*)\/(i\b)?/) ?? [];
    return flag ? `(?iu)${source}` : source;
  }

  regexTest(source: string): (text: string) => boolean {
    try {
      const regex = new JavaRegex(source);
      return (text) => regex.matches(text);
    } catch (error) {
      throw new ArgumentError('pattern', `has a bad regular expression: ${messageOf(error)}`);
    }
  }

  /** A word, a quoted text or a regular expression, which must match the whole value. */
  value(): (text: string) => boolean {
    const source = this.takeRegex();
    if (source !== undefined) return this.regexTest(source);
    const [bare, quoted] = this.expect(/^(?:"((?:[^"\\]|\\.)*)"|[\p{L}\p{N}_'-][\p{L}\p{N}_'-]*)/u, 'a value');
    const wanted = quoted?.replace(/\\(.)/g, '$1') ?? bare;
    return (text) => text === wanted;
  }

  attribute(): TokenTest {
    this.refuseAny([
      [/^\w+\s*::\s*\w*/, 'a token function'],
      [/^\w+\s*(?:[<>]=?|[=!]=)/, 'a comparison'],
    ]);
    const [, name = '', negated] = this.expect(/^(\w+)\s*(!)?:/, 'an attribute, as in word:x,');
    const member = ATTRIBUTES.get(name) ?? this.refuse(`the attribute ${name}`, 'There are word, lemma, tag and ner');
    const written = this.rest;
    const test = this.value();
    if (member === 'ner' && ![...ENTITY_TYPES, 'O'].some(test)) {
      const type = written.slice(0, written.length - this.rest.length).trim();
      this.refuse(`the entity type ${type}`, `There are ${ENTITY_TYPES.join(', ')} and O`);
    }
    return (token) => test(token[member]) !== Boolean(negated);
  }

  /** The attributes after a `{`, all of which must hold. */
  attributes(): TokenTest {
    const tests: TokenTest[] = [];
    while (!this.take(/^\}/)) {
      tests.push(this.attribute());
      this.take(/^[;,]/);
    }
    return (token) => tests.every((test) => test(token));
  }
}
