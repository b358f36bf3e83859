import type { Catalog, Entry } from '../../catalog/catalog.js';
import { resolveIndirect } from '../../catalog/indirect.js';
import type { Span } from '../../plan/diagnostic.js';
import { refuse } from '../../plan/problems.js';
import type { Aggregate, Scalar } from '../../sdk/index.js';
import type { Name } from './token.js';

interface ArgumentSyntax {
  readonly kind: string;
  readonly span: Span;
  readonly value?: unknown;
}

/** The direct call that a `calljs` or `calljava` stands for: its overloads, its name and its own arguments. */
export function directCall<Argument extends ArgumentSyntax>(
  catalog: Catalog,
  { name, span }: { readonly name: Name; readonly span: Span },
  args: readonly Argument[],
): { entries: readonly Entry<Scalar | Aggregate>[]; name: Name; args: Argument[] } {
  const [module, exportName] = args.map(({ kind, value }) =>
    kind === 'literal' && typeof value === 'string' ? value : undefined,
  );
  const found = resolveIndirect(catalog, module, exportName);
  if ('problem' in found) refuse('unknown-function', found.problem, args[found.argument]?.span ?? span, found.hint);
  const { entries, argumentsConsumed } = found;
  return { entries, name: { ...name, text: entries[0]?.name ?? name.text }, args: args.slice(argumentsConsumed) };
}
