import type { Catalog } from '../../catalog/catalog.js';
import type { AppPlan } from '../../plan/app.js';
import type { Source } from '../../plan/diagnostic.js';
import { Problems } from '../../plan/problems.js';
import { requireFewStatements } from '../shared/token.js';
import { statementCursors } from '../sql/syntax/script.js';
import { withOwnHints } from './hints.js';
import { AppBuilder } from './planner/app.js';
import { planStatement } from './planner/statements.js';
import { tokenize } from './syntax/lexer.js';
import { parseStatement } from './syntax/statements.js';
import { HABITS } from './syntax/words.js';

/** Plans a StreamSQL app, or throws a `CompileError` with what is wrong with each statement. */
export function planStreamSql(source: Source, catalog: Catalog): AppPlan {
  const problems = new Problems(source);
  return problems.conclude(() => {
    const app = new AppBuilder(catalog);
    const cursors = statementCursors(source.text, tokenize, HABITS);
    requireFewStatements(cursors.length);
    for (const cursor of cursors) {
      const planned = problems.attempt(() => {
        withOwnHints(() => planStatement(app, parseStatement(cursor)));
        return true;
      });
      if (!planned) app.excuse(cursor.tokens.map(({ text }) => text));
    }
    return app.finish();
  });
}
