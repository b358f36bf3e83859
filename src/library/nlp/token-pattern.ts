import { ArgumentError, messageOf } from '../../sdk/index.js';
import { JavaRegex } from '../shared/regex/index.js';
import { PatternReader, type TokenTest } from './pattern-reader.js';
import { type Sentence, type Token, textBetween } from './tokens.js';

const REFUSED = [
  [/^\(\?m\)/, 'a multi-token expression'],
  [/^\(\?<?[=!]/, 'lookaround'],
  [/^\\\d+/, 'a backreference'],
  [/^\$\w+/, 'a variable'],
  [/^&&?/, 'a conjunction of sequences'],
  [/^=>/, 'an action'],
] as const;

/**
 * A TokensRegex pattern. It runs as a regular expression over a text with one cell for each token, such as `<010:7>`
 * for token 7 if that passes the second of three tests. So it has the same quantifiers, and the same guard against
 * runaway matching.
 */
export class TokenPattern {
  /** The name of each group's column. */
  readonly groups: string[] = [];
  private readonly tests: TokenTest[] = [];
  private readonly reader: PatternReader;
  private readonly regex: JavaRegex;

  constructor(source: string) {
    this.reader = new PatternReader(source);
    const translated = this.choice();
    if (!this.reader.done) this.reader.fail('a token or a group');
    try {
      this.regex = new JavaRegex(translated);
    } catch (error) {
      throw new ArgumentError('pattern', `is refused: ${messageOf(error)}`);
    }
  }

  /** The text of each match, and then of its groups. */
  matches(text: string, sentence: Sentence): (string | null)[][] {
    const cellOf = (token: Token, index: number): string =>
      `<${this.tests.map((test) => Number(test(token))).join('')}:${index}>`;
    const tokenAt = (cells: string, colon: number): Token | undefined =>
      sentence[Number.parseInt(cells.slice(colon + 1), 10)];
    const textOf = (cells: string | undefined): string | null =>
      cells ? textBetween(text, tokenAt(cells, cells.indexOf(':')), tokenAt(cells, cells.lastIndexOf(':'))) : null;
    return this.regex
      .findAll(sentence.map(cellOf).join(''))
      .filter((match) => match[0] !== '')
      .map((match) => Array.from({ length: this.groups.length + 1 }, (_, group) => textOf(match[group])));
  }

  private choice(): string {
    let regex = this.sequence();
    while (this.reader.take(/^\|\|?/)) regex += `|${this.sequence()}`;
    return regex;
  }

  private sequence(): string {
    let regex = '';
    do {
      this.reader.refuseAny(REFUSED);
      regex += this.reader.take(/^[$^]/)?.[0] ?? this.item() + this.quantifier();
    } while (!this.reader.take(/^(?=[|)]|$)/));
    return regex;
  }

  private quantifier(): string {
    return this.reader.take(/^(?:[*+?]|\{\s*\d+\s*(?:,\s*\d*\s*)?\})\??/)?.[0].replace(/\s/g, '') ?? '';
  }

  private item(): string {
    const { reader } = this;
    const [opening, name] = reader.take(/^\((?:\?:|\?\$(\w+))?/) ?? [];
    if (opening === undefined) return `(?:<[01]{${this.tests.push(this.token()) - 1}}1[^>]*>)`;
    if (opening !== '(?:') {
      const column = name ?? `group_${this.groups.length + 1}`;
      if (column === 'match' || this.groups.includes(column)) reader.refuse(`the name ${column} twice`);
      this.groups.push(column);
    }
    const inner = this.choice();
    reader.expect(/^\)/, '")"');
    return `${opening === '(?:' ? opening : '('}${inner})`;
  }

  private token(): TokenTest {
    const { reader } = this;
    if (reader.take(/^\[\s*\]/)) return () => true;
    if (reader.take(/^\{/)) return reader.attributes();
    if (reader.take(/^\[/)) return this.enclosed(/^\]/, '"]"');
    return this.word();
  }

  private word(): TokenTest {
    const test = this.reader.value();
    return ({ word }) => test(word);
  }

  private enclosed(closing: RegExp, what: string): TokenTest {
    const { reader } = this;
    const alternatives: TokenTest[][] = [];
    do {
      const all = [this.condition()];
      while (reader.take(/^(?:&&?|;)/)) all.push(this.condition());
      alternatives.push(all);
    } while (reader.take(/^\|\|?/));
    reader.expect(closing, what);
    return (token) => alternatives.some((all) => all.every((test) => test(token)));
  }

  private condition(): TokenTest {
    const { reader } = this;
    reader.refuseAny([[/^\$\w+/, 'a variable']]);
    if (reader.take(/^!/)) {
      const test = this.condition();
      return (token) => !test(token);
    }
    if (reader.take(/^\(/)) return this.enclosed(/^\)/, '")"');
    if (reader.take(/^\{/)) return reader.attributes();
    return reader.take(/^(?=["/])/) ? this.word() : reader.attribute();
  }
}
