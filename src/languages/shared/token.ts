import type { Diagnostic, Span } from '../../plan/diagnostic.js';
import { refuse } from '../../plan/problems.js';
import { LIMITS } from './limits.js';

export interface Token {
  /** A `word` may be a keyword or a name; a `name` stood in quotes. `unset` has a variable with no value. */
  readonly kind: 'word' | 'name' | 'number' | 'string' | 'symbol' | 'script' | 'invalid' | 'unset' | 'end';
  /** Without its quotes or braces. */
  readonly text: string;
  readonly span: Span;
  /** Why it is `invalid` or `unset`. */
  readonly problems?: readonly Diagnostic[];
}

/** A name, or a string's contents. */
export interface Name {
  readonly text: string;
  readonly span: Span;
}

/** Advice for well-known mistakes. A pattern sees the unexpected token in ‹› between its two neighbours. */
export type Habits = readonly (readonly [RegExp, string])[];

const CURLY_QUOTED = /[‘’“”](?:[^‘’“”'"\r\n]*[‘’“”'"])?/y;

/** What a sticky pattern matches at this offset. */
export function matchAt(pattern: RegExp, text: string, offset: number): string | undefined {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0];
}

export function tokenAt(kind: Token['kind'], pattern: RegExp, text: string, start: number): Token | undefined {
  const found = matchAt(pattern, text, start);
  return found === undefined ? undefined : { kind, text: found, span: { start, end: start + found.length } };
}

export function invalid(text: string, start: number, message: string, hint: string | undefined): Token {
  const span = { start, end: start + text.length };
  return { kind: 'invalid', text, span, problems: [{ code: 'syntax', message, span, hint }] };
}

export function curlyQuotesAt(text: string, start: number): Token | undefined {
  const curly = matchAt(CURLY_QUOTED, text, start);
  const hint = `Word processors and web pages put these in. Type straight quotes instead: ' or ".`;
  return curly === undefined ? undefined : invalid(curly, start, 'Curly quotes do not make a string', hint);
}

export function requireLength(text: string, hint: string): void {
  if (text.length <= LIMITS.text) return;
  refuse(
    'limit',
    `The text has ${text.length} characters, and the limit is ${LIMITS.text}`,
    { start: 0, end: 0 },
    hint,
  );
}

export function requireFewStatements(count: number): void {
  if (count <= LIMITS.statements) return;
  const message = `The app has ${count} statements, and the limit is ${LIMITS.statements}`;
  refuse('limit', message, { start: 0, end: 0 }, 'Split the app, or join a table in place of many similar queries.');
}

export function adviceFor(habits: Habits, previous: Token, found: Token, following: Token): string | undefined {
  const sketch = `${outline(previous)}‹${outline(found)}›${outline(following)}`;
  return habits.find(([habit]) => habit.test(sketch))?.[1];
}

/** Of a string only the end is kept, with the backslash of an attempt to escape its quote. */
function outline({ kind, text }: Token): string {
  if (kind === 'string') return text.endsWith('\\') ? "\\'" : "'";
  return kind === 'word' || kind === 'symbol' || kind === 'number' ? text.toLowerCase() : '';
}
