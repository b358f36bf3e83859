import { guessOrList } from '../../../catalog/suggest.js';
import type { Name } from '../../../languages/shared/token.js';
import { type CreateFunction, matchName } from '../../../languages/sql/index.js';
import { refuse } from '../../../plan/problems.js';
import { DefinitionError } from '../../../sdk/index.js';
import { CALLABLE } from '../functions.js';
import { done, type Result, type Task } from '../task.js';
import { named, type StoredFunction, without } from '../warehouse/state.js';
import { resourceNames } from './resources.js';

export function createFunction(statement: CreateFunction, task: Task): Result {
  const { name, target, temporary, orReplace, ifNotExists } = statement;
  const { scope, session, transaction } = task;
  const existing = temporary ? scope.temporaryFunctions : transaction.state.functions;
  if (ifNotExists && named(existing, name.text)) return done(`The function ${name.text} is there already`);
  const using = resourceNames(statement.using, task);
  const stored = { name: name.text, target: target.text, using, kinds: kindsOf(target, using, task) };
  const added = (functions: readonly StoredFunction[]): readonly StoredFunction[] => {
    if (orReplace || !named(functions, name.text)) return [...without(functions, name.text), stored];
    if (ifNotExists) return functions;
    const hint = 'Write CREATE OR REPLACE FUNCTION to replace it.';
    return refuse('duplicate-function', `There is a function "${name.text}" already`, name.span, hint);
  };
  if (temporary) scope.temporaryFunctions = added(existing);
  else transaction.commit((state) => ({ ...state, functions: added(state.functions) }));

  const [hidden] = matchName(name.text, session.catalog.names(CALLABLE), String);
  if (hidden !== undefined && !session.given.definesItself(hidden))
    session.logger.warn(`The function ${name.text} hides the built-in one`);
  return done(`Created the function ${name.text}`);
}

function kindsOf(target: Name, using: readonly string[], task: Task): StoredFunction['kinds'] {
  try {
    return [...new Set(task.functions.resolve(CALLABLE, target.text, using).map(({ definition }) => definition.kind))];
  } catch (error) {
    if (!(error instanceof DefinitionError)) throw error;
    return refuse('unknown-function', error.message, target.span);
  }
}

export function dropFunction({ text, span }: Name, ifExists: boolean, { scope, transaction }: Task): Result {
  if (named(scope.temporaryFunctions, text)) scope.temporaryFunctions = without(scope.temporaryFunctions, text);
  else if (named(transaction.state.functions, text))
    transaction.commit((state) => ({ ...state, functions: without(state.functions, text) }));
  else if (ifExists) return done(`There is no function ${text} to drop`);
  else {
    const known = [...scope.temporaryFunctions, ...transaction.state.functions].map(({ name }) => name);
    refuse(
      'unknown-function',
      `No function "${text}" was made with CREATE FUNCTION`,
      span,
      guessOrList(text, known, 'There are'),
    );
  }
  return done(`Dropped the function ${text}`);
}
