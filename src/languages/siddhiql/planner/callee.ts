import type { Entry } from '../../../catalog/catalog.js';
import { isIndirectCall, resolveIndirect } from '../../../catalog/indirect.js';
import { refuse } from '../../../plan/problems.js';
import type { Aggregate, Scalar } from '../../../sdk/index.js';
import type { Call } from '../syntax/tree.js';
import type { Environment } from './environment.js';
import { findFunction } from './functions.js';

/** The overloads that a call in an expression means. A `calljs` comes back as the direct call that it stands for. */
export function findCallee(
  env: Environment,
  syntax: Call,
): { entries: readonly Entry<Scalar | Aggregate>[]; syntax: Call } {
  const { name, span } = syntax;
  if (!isIndirectCall(name.text)) return { entries: findFunction(env, ['scalar', 'aggregate'], name), syntax };

  const args = syntax.args === '*' ? [] : syntax.args;
  const [module, exportName] = args.map((arg) =>
    arg.kind === 'literal' && typeof arg.value === 'string' ? arg.value : undefined,
  );
  const found = resolveIndirect(env.catalog, module, exportName);
  if ('problem' in found) refuse('unknown-function', found.problem, args[found.argument]?.span ?? span, found.hint);
  const target = { ...name, text: found.entries[0]?.name ?? name.text };
  return { entries: found.entries, syntax: { ...syntax, name: target, args: args.slice(found.argumentsConsumed) } };
}
