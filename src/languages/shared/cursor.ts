import { didYouMean } from '../../catalog/suggest.js';
import type { Span } from '../../plan/diagnostic.js';
import { Refusal, refuse } from '../../plan/problems.js';
import { shortened } from '../../sdk/shortened.js';
import { LIMITS } from './limits.js';
import { adviceFor, type Habits, type Name, type Token } from './token.js';

/** What the parser matches: a symbol, or a word in lower case. */
export function keyOf({ kind, text }: Token): string | undefined {
  return kind === 'word' || kind === 'symbol' ? text.toLowerCase() : undefined;
}

/** A place in a list of tokens. */
export class Cursor {
  /** The next token's index. Setting it goes back. */
  index = 0;
  private depth = 0;
  private readonly keys: readonly (string | undefined)[];
  /** Each token as normalised text. A word is put in lower case once it has been read as a keyword. */
  private readonly spellings: string[];
  /** What would have been accepted in place of the token at `index`, for "did you mean". */
  private tried = { index: 0, keys: new Set<string>() };
  private readonly end: Token;

  constructor(
    readonly tokens: readonly Token[],
    private readonly habits: Habits = [],
  ) {
    const end = tokens.at(-1)?.span.end ?? 0;
    this.end = { kind: 'end', text: '', span: { start: end, end } };
    this.keys = tokens.map(keyOf);
    this.spellings = tokens.map(spell);
  }

  peek(ahead = 0): Token {
    return this.tokens[this.index + ahead] ?? this.end;
  }

  key(ahead = 0): string | undefined {
    return this.keys[this.index + ahead];
  }

  get done(): boolean {
    return this.index >= this.tokens.length;
  }

  /** Whether the next tokens are these keywords or symbols. */
  at(...keys: readonly string[]): boolean {
    return keys.every((key, ahead) => this.key(ahead) === key);
  }

  atName(ahead = 0): boolean {
    const { kind } = this.peek(ahead);
    return kind === 'word' || kind === 'name';
  }

  next(): Token {
    const token = this.peek();
    this.index++;
    return token;
  }

  /** Reads whichever of these keywords or symbols comes next, if any does. */
  accept<const Key extends string>(...keys: readonly Key[]): Key | undefined {
    const found = keys.find((key) => key === this.key());
    if (found !== undefined) {
      this.spellings[this.index++] = found;
      return found;
    }
    if (this.tried.index !== this.index) this.tried = { index: this.index, keys: new Set() };
    for (const key of keys) this.tried.keys.add(key);
    return undefined;
  }

  expect<const Key extends string>(...keys: readonly Key[]): Key {
    const quoted = keys.map((key) => `"${key}"`);
    return this.accept(...keys) ?? this.fail(quoted.join(', ').replace(/, (?="[^"]*"$)/, ' or '));
  }

  name(what: string): Name {
    return this.atName() ? this.read() : this.fail(what);
  }

  string(what: string): Name {
    return this.peek().kind === 'string' ? this.read() : this.fail(`${what} in quotes`);
  }

  private read(): Name {
    const { text, span } = this.next();
    return { text, span };
  }

  /** One or more items. */
  list<T>(item: () => T, separator = ','): [T, ...T[]] {
    const items: [T, ...T[]] = [item()];
    while (this.accept(separator)) {
      if (items.length === LIMITS.list) {
        refuse('limit', `More than ${LIMITS.list} items are joined by "${separator}"`, this.peek().span);
      }
      items.push(item());
    }
    return items;
  }

  /** One or more items, and the bracket that ends them. */
  listUntil<T>(close: string, item: () => T): T[] {
    const items = this.list(item);
    if (!this.accept(close)) this.fail(`"," or "${close}"`);
    return items;
  }

  /** Every recursive rule passes through here, which bounds the parser's stack. */
  nested<T>(parse: () => T): T {
    if (this.depth === LIMITS.nesting) {
      refuse('limit', `This is nested more than ${LIMITS.nesting} levels deep`, this.peek().span);
    }
    this.depth++;
    try {
      return parse();
    } finally {
      this.depth--;
    }
  }

  /** From the token at `first` to the last one read. */
  spanFrom(first: number): Span {
    return { start: this.peek(first - this.index).span.start, end: this.peek(-1).span.end };
  }

  textFrom(first: number): string {
    return this.spellings.slice(first, this.index).join(' ');
  }

  /** Refuses the next token. The hint is used if the token is no misspelt keyword or other well-known mistake. */
  fail(expected: string, hint?: string): never {
    const token = this.peek();
    if (token.problems) throw new Refusal(token.problems);
    const tried = this.tried.index === this.index ? this.tried.keys : [];
    const guess = token.kind === 'word' ? didYouMean(token.text, tried) : undefined;
    const advice = adviceFor(this.habits, this.peek(-1), token, this.peek(1)) ?? guess ?? hint;
    refuse('syntax', `Expected ${expected}, but found ${describe(token)}`, token.span, advice);
  }
}

function spell({ kind, text }: Token): string {
  if (kind === 'string') return text.includes("'") ? JSON.stringify(text) : `'${text}'`;
  return kind === 'name' && !/^[A-Za-z_]\w*$/.test(text) ? `\`${text}\`` : text;
}

function describe({ kind, text }: Token): string {
  if (kind === 'end') return 'the end of the text';
  if (kind === 'string') return 'a string';
  if (kind === 'script') return '"{"';
  return `"${shortened(text, 40)}"`;
}
