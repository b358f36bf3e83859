// Asks the parsers themselves what could come next, so that completion keeps no grammar of its own.
import { Cursor } from '../../languages/shared/cursor.js';
import type { Token } from '../../languages/shared/token.js';
import { parseApp } from '../../languages/siddhiql/syntax/app.js';
import { parseStatement as parseSql } from '../../languages/sql/syntax/statements.js';
import { parseStatement as parseStreamSql } from '../../languages/streamsql/syntax/statements.js';
import { Problems } from '../../plan/problems.js';
import type { QueryLanguage } from '../statements.js';

export interface Expectation {
  readonly keywords: readonly string[];
  /** How the parser would word what else it wanted there, as in "a value". */
  readonly wanted: string;
  /** False if an earlier mistake stopped the parser before the cursor. */
  readonly isReached: boolean;
}

/** Notes what is tried once the tokens have run out. */
class Probe extends Cursor {
  readonly keywords = new Set<string>();
  readonly wanted: string[] = [];
  isReached = true;

  constructor(
    tokens: readonly Token[],
    private readonly place: number,
  ) {
    super(tokens);
  }

  override at(...keys: readonly string[]): boolean {
    const ahead = this.place - this.index;
    if (super.at(...keys.slice(0, Math.max(0, ahead)))) this.note(keys.slice(ahead, ahead + 1), ahead >= 0);
    return super.at(...keys);
  }

  override accept<const Key extends string>(...keys: readonly Key[]): Key | undefined {
    this.note(keys, this.index === this.place);
    return super.accept(...keys);
  }

  override fail(expected: string, hint?: string): never {
    if (this.index < this.place && this.wanted.length === 0) this.isReached = false;
    if (this.index === this.place) this.wanted.push(expected);
    return super.fail(expected, hint);
  }

  /** What a parser tries after it has failed is only its way back to the next statement. */
  private note(keys: readonly string[], isHere: boolean): void {
    if (isHere && this.isReached && this.wanted.length === 0) for (const key of keys) this.keywords.add(key);
  }
}

const MARK: Token = { kind: 'symbol', text: '‸', span: { start: 0, end: 0 } };

export function expectationAfter(tokens: readonly Token[], language: QueryLanguage, text: string): Expectation {
  const probe = new Probe([...tokens, MARK], tokens.length);
  const problems = new Problems({ name: '', text });
  problems.attempt(() => {
    if (language === 'siddhiql') parseApp(probe, problems);
    else if (language === 'sql') parseSql(probe, text);
    else parseStreamSql(probe);
  });
  const keywords = [...probe.keywords].filter((key) => /^[a-z]/.test(key));
  return { keywords, wanted: probe.wanted[0] ?? '', isReached: probe.isReached };
}
