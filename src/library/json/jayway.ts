import { describeValue, ValueError } from '../../sdk/index.js';
import { parseLenientJson } from '../shared/lenient-json.js';
import { javaRegex } from '../shared/regex/index.js';
import { lengthOf, OPERATORS, type Operator } from './operators.js';

const LONGEST_PATH = 2000;
const DEEPEST_FILTER = 20;

const STRING = String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`;
const QUOTED = new RegExp(STRING, 'y');
const LITERAL = new RegExp(String.raw`${STRING}|true|false|null|-?\d[\d.eE+-]*|\[(?:${STRING}|[^\]'"])*\]`, 'y');
const OPERATOR = new RegExp([...OPERATORS.keys()].join('|'), 'iy');

/** A member's name, or an index, which counts from the end if it is negative. */
export type Step = string | number;

export interface Rewritten {
  /** The path in the syntax of RFC 9535, less its `$` or `@`. */
  readonly source: string;
  /** The steps at its start that each lead to one place. */
  readonly steps: readonly Step[];
  /** Whether it has no other steps. */
  readonly definite: boolean;
  /** Whether it ends in `.length()`. */
  readonly measures: boolean;
}

/** The value of an operand, from what its path matched. */
type Operand = { readonly source: string; value(matches: readonly unknown[]): unknown };

/**
 * Rewrites a path in Jayway's spelling for json-p3. Each comparison becomes a call `test(n, left, right)` of
 * `comparisons[n]`, because the standard lacks most of Jayway's operators, and json-p3 would round 64-bit numbers.
 */
export class JaywayRewriter {
  readonly comparisons: ((left: readonly unknown[], right: readonly unknown[]) => boolean)[] = [];
  private readonly text: string;
  private at = 0;
  private depth = 0;

  constructor(private readonly written: string) {
    const trimmed = written.trim();
    this.text = /^[$@](?![^.[])/.test(trimmed) ? trimmed.slice(1) : `.${trimmed}`;
  }

  whole(): Rewritten {
    if (this.text.length > LONGEST_PATH) this.fail(`it is longer than ${LONGEST_PATH} characters`);
    const path = this.path(/[^.[\]()\s]+/y);
    return this.at < this.text.length ? this.expected('"." or "["') : path;
  }

  private fail(problem: string): never {
    throw new ValueError(`${describeValue(this.written)} is not a valid JSON path: ${problem}`);
  }

  private expected(what: string): never {
    const rest = this.text.slice(this.at);
    return this.fail(`expected ${what} ${rest ? `before ${describeValue(rest)}` : 'at the end'}`);
  }

  private take(expression: RegExp): string | undefined {
    expression.lastIndex = this.at;
    const found = expression.exec(this.text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }

  private token(expression: RegExp): string | undefined {
    this.take(/\s*/y);
    return this.take(expression);
  }

  private path(name: RegExp): Rewritten {
    const steps: Step[] = [];
    let source = '';
    let definite = true;
    while (/[.[]/.test(this.text.charAt(this.at))) {
      if (this.take(/\.(?:length|size)\(\)/y)) return { source, steps, definite, measures: true };
      const scans = this.take(/\.\.?/y) === '..';
      const selectors = this.take(/\[/y) ? this.selectors() : [this.member(name)];
      const step = selectors.length === 1 && !scans ? selectors[0]?.step : undefined;
      if (definite && step !== undefined) steps.push(step);
      else definite = false;
      source += `${scans ? '..' : ''}[${selectors.map((selector) => selector.source).join()}]`;
    }
    return { source, steps, definite, measures: false };
  }

  private member(name: RegExp): { source: string; step?: Step } {
    const step = this.take(name) ?? this.expected('a name');
    return step === '*' ? { source: step } : { source: JSON.stringify(step), step };
  }

  private selectors(): { source: string; step?: Step }[] {
    const selectors = [this.selector()];
    while (this.token(/,/y)) selectors.push(this.selector());
    return this.token(/\]/y) ? selectors : this.expected('"]"');
  }

  private selector(): { source: string; step?: Step } {
    if (this.token(/\?/y)) return { source: `?${this.condition()}` };
    const quoted = this.token(QUOTED);
    const name = quoted === undefined ? undefined : (parseLenientJson(quoted) as string);
    if (name !== undefined) return { source: JSON.stringify(name), step: name };
    const source =
      this.token(/\*|-?\d*\s*:\s*-?\d*(?::-?\d*)?|-?\d+/y) ?? this.expected('a quoted name, an index or "*"');
    return /^-?\d+$/.test(source) ? { source: String(Number(source)), step: Number(source) } : { source };
  }

  private condition(): string {
    if (++this.depth > DEEPEST_FILTER) this.fail(`it nests more than ${DEEPEST_FILTER} deep`);
    let source = this.term();
    for (let joint = this.token(/&&|\|\|/y); joint; joint = this.token(/&&|\|\|/y))
      source += ` ${joint} ${this.term()}`;
    this.depth--;
    return source;
  }

  private term(): string {
    const not = this.token(/!/y) ?? '';
    if (this.token(/\(/y)) {
      const inner = this.condition();
      return this.token(/\)/y) ? `${not}(${inner})` : this.expected('")"');
    }
    const isPath = /[$@]/.test(this.text.charAt(this.at));
    const left = this.operand();
    const sign = this.token(OPERATOR)?.toLowerCase();
    if (sign === undefined) return isPath ? not + left.source : this.expected('an operator');
    const right = sign === '=~' ? this.pattern() : this.operand();
    const holds = OPERATORS.get(sign) as Operator;
    const index = this.comparisons.push((a, b) => holds(left.value(a), right.value(b))) - 1;
    return `${not}test(${index}, ${left.source}, ${right.source})`;
  }

  private operand(): Operand {
    const root = this.token(/[$@]/y);
    if (root === undefined)
      return constant(parseLenientJson(this.token(LITERAL) ?? this.expected('a path or a value')));
    const { source, definite, measures } = this.path(/[^.[\]()\s=!<>&|,]+/y);
    const found = (matches: readonly unknown[]): unknown => (definite ? matches[0] : matches);
    return { source: root + source, value: measures ? (matches) => lengthOf(found(matches)) : found };
  }

  private pattern(): Operand {
    const literal = this.token(/\/(?:[^/\\]|\\.)*\/[idmsuxU]*/y) ?? this.expected('a pattern such as /a.*/i');
    const end = literal.lastIndexOf('/');
    return constant(javaRegex(`(?${literal.slice(end + 1)})${literal.slice(1, end)}`));
  }
}

function constant(value: unknown): Operand {
  return { source: '@', value: () => value };
}
