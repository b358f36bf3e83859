import { cached } from '../cache.js';
import { Matcher } from './matcher.js';
import { parsePattern } from './parser.js';
import { parseReplacement, type Replacement } from './replacement.js';
import { type Match, type Node, type Pattern, TEXT_END, TEXT_START } from './tree.js';

export type { Match };

/** A regular expression in Java's syntax. A method that would take too long throws a `ValueError` instead. */
export class JavaRegex {
  readonly groupCount: number;
  readonly groupNames: ReadonlyMap<string, number>;
  private readonly pattern: Pattern;
  private readonly replacementFor: (text: string) => Replacement;
  private anywhere: Matcher | undefined;
  private atStart: Matcher | undefined;
  private whole: Matcher | undefined;

  constructor(readonly source: string) {
    this.pattern = parsePattern(source);
    this.groupCount = this.pattern.groupCount;
    this.groupNames = this.pattern.groupNames;
    this.replacementFor = cached((text) => parseReplacement(text, this.pattern));
  }

  /** Whether it matches anywhere from `from` on. Anchors and lookbehind still see the whole text. */
  test(text: string, from = 0): boolean {
    return this.searcher().test(text, from);
  }

  /** The first match from `from` on. `match[n]` is group n, or undefined if that took no part. */
  find(text: string, from = 0): Match | null {
    return this.searcher().first(text, from);
  }

  findAll(text: string): Match[] {
    return this.searcher().all(text);
  }

  /** Whether it matches the whole text. */
  matches(text: string): boolean {
    this.whole ??= this.matcherOf([TEXT_START, this.pattern.root, TEXT_END]);
    return this.whole.test(text, 0);
  }

  /** The start and end of those of `groups` that take part, if it matches the whole text. */
  groupSpans(text: string, groups: readonly number[]): (readonly [number, number])[] | undefined {
    this.whole ??= this.matcherOf([TEXT_START, this.pattern.root, TEXT_END]);
    return this.whole.spans(text, groups);
  }

  /** Whether it matches at the start of the text. */
  lookingAt(text: string): boolean {
    this.atStart ??= this.matcherOf([TEXT_START, this.pattern.root]);
    return this.atStart.test(text, 0);
  }

  /** A positive limit is the most pieces to give. With 0, empty pieces at the end are dropped; below 0 they stay. */
  split(text: string, limit = 0): string[] {
    const pieces: string[] = [];
    let from = 0;
    for (const match of this.findAll(text)) {
      if (pieces.length === limit - 1) break;
      const end = match.index + match[0].length;
      if (end > 0) pieces.push(text.slice(from, match.index));
      from = end;
    }
    if (from === 0) return [text];
    pieces.push(text.slice(from));
    while (limit === 0 && pieces.at(-1) === '') pieces.pop();
    return pieces;
  }

  replaceAll(text: string, replacement: string): string {
    return this.replace(text, this.findAll(text), replacement);
  }

  replaceFirst(text: string, replacement: string): string {
    const match = this.find(text);
    return match ? this.replace(text, [match], replacement) : text;
  }

  private replace(text: string, matches: readonly Match[], replacement: string): string {
    if (matches.length === 0) return text;
    const parts = this.replacementFor(replacement);
    let result = '';
    let from = 0;
    for (const match of matches) {
      result += text.slice(from, match.index);
      for (const part of parts) result += typeof part === 'string' ? part : (match[part] ?? '');
      from = match.index + match[0].length;
    }
    return result + text.slice(from);
  }

  private searcher(): Matcher {
    this.anywhere ??= this.matcherOf([this.pattern.root]);
    return this.anywhere;
  }

  private matcherOf(items: readonly Node[]): Matcher {
    return new Matcher(this.source, { kind: 'sequence', items }, this.groupCount);
  }
}

/** Compiles a pattern, or takes it from the recent ones. Throws a `ValueError` if it is not valid. */
export const javaRegex: (source: string) => JavaRegex = cached((source) => new JavaRegex(source));
