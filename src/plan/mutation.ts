import { type Expr, nodesOf } from './expression.js';
import { isPrimitive } from './search.js';

/** The nodes through which lists and maps from elsewhere can come into a value. */
function sourcesOf(expr: Expr): Expr[] {
  if (isPrimitive(expr.type)) return [];
  if (expr.kind === 'literal') return expr.value === null ? [] : [expr];
  if (expr.kind === 'coalesce') return [expr.value, expr.fallback].flatMap(sourcesOf);
  // A user's function may hand out an object that it keeps.
  if (expr.kind !== 'call' || expr.call.entry.origin.kind !== 'built-in') return [expr];
  return expr.call.args.flatMap(({ value }) => sourcesOf(value));
}

/** The columns that calls in these expressions may change in place. */
export function columnsMutated(exprs: readonly Expr[]): Set<number> {
  const targets = exprs
    .flatMap(nodesOf)
    .flatMap((node) => (node.kind === 'call' && node.call.entry.definition.mutates && node.call.args[0]?.value) || []);
  return new Set(targets.flatMap(sourcesOf).flatMap((node) => (node.kind === 'column' ? [node.index] : [])));
}

/** True if anything but this row can reach the value, given the columns of which the row has its own copy. */
export function isShared(expr: Expr, ownColumns: ReadonlySet<number> | undefined): boolean {
  return sourcesOf(expr).some((node) => node.kind !== 'column' || !ownColumns?.has(node.index));
}
