import type { Span } from '../../../plan/diagnostic.js';
import { refuse } from '../../../plan/problems.js';
import type { Cursor } from '../../shared/cursor.js';
import { LIMITS } from '../../shared/limits.js';
import { atClause, parseStreamName } from './expressions.js';
import { parseDuration, parsePeriod, parseWholeNumber } from './literals.js';
import { parseHandlers } from './readings.js';
import type { Count, Operand, Pattern, PatternStep } from './tree.js';

const UNBOUNDED = Number.POSITIVE_INFINITY;
const QUANTIFIERS = { '*': { min: 0, max: UNBOUNDED }, '+': { min: 1, max: UNBOUNDED }, '?': { min: 0, max: 1 } };

/** Whether the input that starts here can only be a pattern or a sequence. */
export function atPatternStart(cursor: Cursor): boolean {
  return cursor.at('(') || cursor.key(1) === '=' || atPrefix(cursor, 'every') || atPrefix(cursor, 'not');
}

/** Whether the stream just read turns out to be a pattern's first step. */
export function atPatternOperator(cursor: Cursor): boolean {
  return ['->', ',', 'and', 'or', '<', '*', '+', '?'].includes(cursor.key() ?? '');
}

/** `every` and `not` may also name streams. They are keywords where a step follows. */
function atPrefix(cursor: Cursor, word: 'every' | 'not'): boolean {
  if (!cursor.at(word)) return false;
  if (cursor.atName(1)) return cursor.key(1) !== 'select' && !atClause(cursor, 1);
  return cursor.key(1) === '(' || cursor.key(1) === '!' || (cursor.key(1) === '#' && cursor.key(2) !== 'window');
}

export function parsePattern(cursor: Cursor): Pattern {
  return new PatternParser(cursor).parse();
}

function invalid(message: string, span: Span, hint?: string): never {
  refuse('invalid-pattern', message, span, hint);
}

/** Flattens the steps as it reads them. Only the first separator tells whether they are a pattern or a sequence. */
class PatternParser {
  private readonly steps: PatternStep[] = [];
  private readonly repeats: { first: number; last: number; span: Span }[] = [];
  private separator: '->' | ',' | undefined;
  private quantifier: Span | undefined;

  constructor(private readonly cursor: Cursor) {}

  parse(): Pattern {
    this.parseParts();
    const within = this.cursor.accept('within') && parseDuration(this.cursor);
    const contiguous = this.separator === ',';
    if (this.quantifier && !contiguous) {
      const hint = 'In a pattern, write <0:> for *, <1:> for + and <0:1> for ?.';
      invalid('*, + and ? belong to sequences, whose steps are separated by commas', this.quantifier, hint);
    }
    const late = contiguous && this.repeats.find(({ first }) => first > 0);
    if (late)
      invalid('In a sequence, "every" can only stand at the start', late.span, 'To repeat a step, put + after it.');
    const repeats = this.repeats.map(({ first, last }) => ({ first, last }));
    return { kind: 'pattern', contiguous, steps: this.steps, repeats, within };
  }

  private parseParts(): void {
    do this.parsePart();
    while (this.acceptSeparator());
  }

  private acceptSeparator(): boolean {
    const separator = this.cursor.accept('->', ',');
    if (!separator) return false;
    this.separator ??= separator;
    if (separator === this.separator) return true;
    const hint = 'Use "->" throughout to allow other events in between, or "," to demand adjacent ones.';
    invalid('Steps are separated either by "->" or by ",", but not by both', this.cursor.peek(-1).span, hint);
  }

  private parsePart(): void {
    const { cursor, steps } = this;
    const first = steps.length;
    const { span } = cursor.peek();
    const every = atPrefix(cursor, 'every') && cursor.accept('every');
    if (cursor.accept('(')) {
      cursor.nested(() => this.parseParts());
      cursor.expect(')');
    } else {
      if (first === LIMITS.patternSteps) refuse('limit', `A pattern can have at most ${first} steps`, span);
      steps.push(this.parseStep());
    }
    const last = steps.length - 1;
    const repeated = this.repeats.some((repeat) => repeat.first === first && repeat.last === last);
    if (every && !repeated) this.repeats.push({ first, last, span });
  }

  private parseStep(): PatternStep {
    const { cursor } = this;
    const left = parseOperand(cursor);
    const kind = cursor.accept('and', 'or');
    if (!kind) {
      requireDuration(left);
      return { kind: 'single', operands: [left], count: left.kind === 'event' ? this.parseCount() : undefined };
    }
    const right = parseOperand(cursor);
    if (kind === 'or' || right.kind === 'absence') requireDuration(left);
    if (kind === 'or' || left.kind === 'absence') requireDuration(right);
    if (['and', 'or', '<', '*', '+', '?'].includes(cursor.key() ?? '')) {
      const hint = 'Match the two in one query, and use its output as a step in another.';
      invalid(`"${kind}" joins exactly two events, and neither can be counted`, cursor.peek().span, hint);
    }
    return { kind, operands: [left, right] };
  }

  private parseCount(): Count | undefined {
    const { cursor } = this;
    const first = cursor.index;
    const quantifier = cursor.accept('*', '+', '?');
    if (quantifier) {
      this.quantifier ??= cursor.spanFrom(first);
      return QUANTIFIERS[quantifier];
    }
    if (!cursor.accept('<')) return undefined;
    const bound = (): number => parseWholeNumber(cursor, 'a count such as <3>, <2:5>, <2:> or <:5>');
    const min = cursor.at(':') && cursor.key(1) !== '>' ? 0 : bound();
    let max = min;
    if (cursor.accept(':')) max = cursor.at('>') ? UNBOUNDED : bound();
    cursor.expect('>');
    if (max < Math.max(min, 1)) {
      invalid(
        'No number of events fits this count',
        cursor.spanFrom(first),
        'Write <least:most>, where most is at least 1.',
      );
    }
    return { min, max };
  }
}

function parseOperand(cursor: Cursor): Operand {
  const first = cursor.index;
  const absent = atPrefix(cursor, 'not') && cursor.accept('not');
  const reference = cursor.key(1) === '=' ? cursor.name('a name for the step') : undefined;
  if (reference) {
    if (absent)
      invalid('An event that is absent cannot have a name', reference.span, `Leave out "${reference.text}=".`);
    cursor.expect('=');
  }
  if (atClause(cursor)) cursor.fail('the name of a stream');
  const source = parseStreamName(cursor);
  const filters = parseHandlers(cursor).map((handler) => {
    if (handler.kind === 'filter') return handler.condition;
    const hint = 'Apply it in an earlier query, and match the output of that. To limit a match in time, use "within".';
    return invalid(`A step of a pattern cannot have a ${handler.kind}`, handler.call.span, hint);
  });
  if (!absent) return { kind: 'event', reference, source, filters, span: cursor.spanFrom(first) };
  const duration = cursor.accept('for') && parsePeriod(cursor);
  return { kind: 'absence', duration, source, filters, span: cursor.spanFrom(first) };
}

function requireDuration(operand: Operand): void {
  if (operand.kind === 'event' || operand.duration !== undefined) return;
  const { text } = operand.source;
  const hint = `Write "not ${text} for 5 sec", or end the wait with another event: "not ${text} and e=Other".`;
  invalid('An absence needs an end', operand.span, hint);
}
