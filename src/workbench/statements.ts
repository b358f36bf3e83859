// The statements of a text that may be half typed.
import { keyOf } from '../languages/shared/cursor.js';
import type { Token } from '../languages/shared/token.js';
import { tokenize as siddhiql } from '../languages/siddhiql/syntax/lexer.js';
import { tokenize as sql } from '../languages/sql/syntax/lexer.js';
import { tokenize as streamsql } from '../languages/streamsql/syntax/lexer.js';
import type { Draft, Span } from './api.js';

const LEXERS = { siddhiql, sql, streamsql };
export type QueryLanguage = keyof typeof LEXERS;

export interface Statement {
  /** Without its semicolon. */
  readonly tokens: readonly Token[];
  /** With it. */
  readonly span: Span;
  readonly isEnded: boolean;
}

/** One that lacks its semicolon ends where a line starts with a word that only starts statements. */
export function statementsOf(text: string, language: QueryLanguage): Statement[] {
  const opener = language === 'siddhiql' ? /^(define|from|partition|end)$/ : /^create$/;
  const statements: Statement[] = [];
  let tokens: Token[] = [];
  const close = (last: Token | undefined, isEnded: boolean): void => {
    if (last) statements.push({ tokens, isEnded, span: { start: (tokens[0] ?? last).span.start, end: last.span.end } });
    tokens = [];
  };
  for (const token of LEXERS[language](text)) {
    const last = tokens.at(-1);
    const isOnNewLine = last !== undefined && text.slice(last.span.end, token.span.start).includes('\n');
    if (isOnNewLine && opener.test(keyOf(token) ?? '') && !awaits(tokens, token)) close(last, false);
    if (keyOf(token) === ';') close(token, true);
    else tokens.push(token);
  }
  close(tokens.at(-1), false);
  return statements;
}

/** Whether the word still belongs to these tokens: to annotations, `=>`, an aggregation or the head of a partition. */
function awaits(tokens: readonly Token[], word: Token): boolean {
  const keys = tokens.map(keyOf);
  if (keys.at(-1) === '=>' || (keys[0] === '@' && !keys.some((key) => /^(define|from|partition)$/.test(key ?? ''))))
    return true;
  return keyOf(word) === 'from' && !keys.includes('from') && (keys.includes('aggregation') || keys.includes('begin'));
}

/** Gives each `${NAME}` that has no value one that lets the rest be planned. */
export function withPlaceholders({ text, variables }: Draft): Record<string, string> {
  const unset = [...text.matchAll(/\$\{(\w+)\}/g)].flatMap(([, name = '']) => (name in process.env ? [] : name));
  return { ...Object.fromEntries(unset.map((name) => [name, '1'])), ...variables };
}

/** A name as a query must write it. */
export function quoteName(name: string, language: QueryLanguage): string {
  if (/^[A-Za-z_]\w*$/.test(name)) return name;
  if (language === 'streamsql') return `#${JSON.stringify(name)}`;
  return language === 'sql' ? `"${name.replaceAll('"', '""')}"` : `\`${name}\``;
}
