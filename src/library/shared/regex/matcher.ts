import { describeValue, ValueError } from '../../../sdk/index.js';
import { after, Backtracker, OUT_OF_STEPS } from './backtracker.js';
import { Linear } from './linear.js';
import { type Native, nativeFor } from './native.js';
import type { Match, Node, Search } from './tree.js';

/** The steps that one call may take: a fixed allowance, and more for each character of the text. */
const STEPS = 10_000_000;
const STEPS_PER_CHARACTER = 100;
/** The backtracker gives up sooner if re2js can take over. */
const STEPS_BEFORE_LINEAR = 10_000;
/** How often re2js may read a long text, on top of the fixed allowance. */
const LINEAR_PASSES = 10;

/**
 * Runs a pattern in bounded time, on the first engine that can: JavaScript's if the text is too short to slow it,
 * then the backtracker until its steps run out, then re2js. The bounds count steps, so a replay gives the same result.
 */
export class Matcher {
  private readonly native: Native | undefined;
  private fallbacks: { readonly backtracker: Backtracker; readonly linear: Linear } | undefined;

  constructor(
    private readonly source: string,
    private readonly root: Node,
    private readonly groupCount: number,
  ) {
    this.native = nativeFor(root);
  }

  /** JavaScript's expression for the pattern, if it is safe on this text. */
  nativeOn(text: string): RegExp | undefined {
    return this.native && text.length <= this.native.longestText ? this.native.expression : undefined;
  }

  test(text: string, from: number): boolean {
    const expression = this.nativeOn(text);
    if (!expression) return this.first(text, from) !== null;
    expression.lastIndex = from;
    return expression.test(text);
  }

  first(text: string, from: number): Match | null {
    const expression = this.nativeOn(text);
    if (!expression) return this.bounded(text, (search) => search(text, from));
    expression.lastIndex = from;
    return expression.exec(text);
  }

  all(text: string): Match[] {
    if (this.nativeOn(text)) return allMatches(text, (_, from) => this.first(text, from));
    return this.bounded(text, (search) => allMatches(text, search));
  }

  /** Where these groups of the first match are. Only the backtracker tells that. */
  spans(text: string, groups: readonly number[]): (readonly [number, number])[] | undefined {
    const { backtracker } = this.engines();
    backtracker.budget = STEPS + STEPS_PER_CHARACTER * text.length;
    try {
      if (!backtracker.search(text, 0)) return undefined;
    } catch (error) {
      throw error === OUT_OF_STEPS ? this.tooSlow(text) : error;
    }
    return groups.map((group) => backtracker.spanOf(group)).filter((span) => span !== undefined);
  }

  private engines(): { readonly backtracker: Backtracker; readonly linear: Linear } {
    this.fallbacks ??= { backtracker: new Backtracker(this.root, this.groupCount), linear: new Linear(this.root) };
    return this.fallbacks;
  }

  private tooSlow(text: string): ValueError {
    return new ValueError(
      `the regular expression ${describeValue(this.source)} takes too many steps on a text of ${text.length} characters: anchor it, or rewrite repetitions that can match the same text`,
    );
  }

  private bounded<T>(text: string, use: (search: Search) => T): T {
    const { backtracker, linear } = this.engines();
    const allowance = STEPS_PER_CHARACTER * text.length;
    const steps = STEPS + allowance;
    const canTakeOver = linear.size * text.length <= steps && linear.suits(text);
    backtracker.budget = canTakeOver ? STEPS_BEFORE_LINEAR + allowance : steps;
    try {
      return use(backtracker.search);
    } catch (error) {
      if (error !== OUT_OF_STEPS) throw error;
    }
    let characters = STEPS + LINEAR_PASSES * text.length;
    return use((_, from) => {
      // Each search may read to the end of the text, so many searches can add up to its square.
      characters -= text.length - from;
      if (canTakeOver && characters >= 0) return linear.search(text, from);
      throw this.tooSlow(text);
    });
  }
}

function allMatches(text: string, search: Search): Match[] {
  const matches: Match[] = [];
  for (let from = 0; from <= text.length; ) {
    const match = search(text, from);
    if (!match) break;
    matches.push(match);
    from = match[0] === '' ? after(text, match.index) : match.index + match[0].length;
  }
  return matches;
}
