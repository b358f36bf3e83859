import type { Source } from '../../../plan/diagnostic.js';
import { Problems } from '../../../plan/problems.js';
import { Cursor, keyOf } from '../../shared/cursor.js';
import type { Token } from '../../shared/token.js';
import { tokenize } from './lexer.js';
import type { Statement } from './statement-tree.js';
import { parseStatement } from './statements.js';
import { HABITS } from './words.js';

/** The statements of a text, or a `CompileError` with the first mistake of each. Spans are offsets into the whole text. */
export function parseScript(source: Source): Statement[] {
  const problems = new Problems(source);
  return problems.conclude(() =>
    statementCursors(source.text).flatMap(
      (cursor) => problems.attempt(() => parseStatement(cursor, source.text)) ?? [],
    ),
  );
}

/** A cursor over each statement, without its semicolon. */
export function statementCursors(text: string, read: (text: string) => Token[] = tokenize, habits = HABITS): Cursor[] {
  const statements: Token[][] = [[]];
  for (const token of read(text)) {
    if (keyOf(token) === ';') statements.push([]);
    else statements.at(-1)?.push(token);
  }
  return statements.filter((tokens) => tokens.length > 0).map((tokens) => new Cursor(tokens, habits));
}

/** For a prompt: whether the text ends with a semicolon outside any string or comment, or holds no statement. */
export function isComplete(text: string): boolean {
  const last = tokenize(text).at(-1);
  return last === undefined || keyOf(last) === ';';
}
