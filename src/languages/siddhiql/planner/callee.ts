import type { Entry } from '../../../catalog/catalog.js';
import { isIndirectCall } from '../../../catalog/indirect.js';
import type { Aggregate, Scalar } from '../../../sdk/index.js';
import { directCall } from '../../shared/indirect.js';
import type { Call } from '../syntax/tree.js';
import type { Environment } from './environment.js';
import { findFunction } from './functions.js';

/** The overloads that a call in an expression means. A `calljs` comes back as the direct call that it stands for. */
export function findCallee(
  env: Environment,
  syntax: Call,
): { entries: readonly Entry<Scalar | Aggregate>[]; syntax: Call } {
  const { name } = syntax;
  if (!isIndirectCall(name.text)) return { entries: findFunction(env, ['scalar', 'aggregate'], name), syntax };

  const { entries, ...direct } = directCall(env.catalog, syntax, syntax.args === '*' ? [] : syntax.args);
  return { entries, syntax: { ...syntax, ...direct } };
}
