import { builtIns } from '../../../catalog/built-ins.js';
import { sqlLibrary } from '../../../library/sql/index.js';
import { computeFor, impliedCall } from '../../../plan/call.js';
import type { Span } from '../../../plan/diagnostic.js';
import { type Call, type Expr, literal } from '../../../plan/expression.js';
import type { Callback, Context, Definition, Scalar } from '../../../sdk/index.js';
import { sqlCatalog } from '../catalog.js';

/** What operators call. No user's function hides these. */
export const operatorCatalog = sqlCatalog(builtIns);

const OWN: ReadonlySet<Definition> = new Set(sqlLibrary);

export function callBuiltIn(name: string, args: readonly Expr[], span: Span): Expr {
  const call = impliedCall(operatorCatalog.find(['scalar'], name), args, span);
  // Messages name what the query wrote.
  return scalarExpr(
    name === 'sql:cast' || name === 'sql:cut' ? { ...call, site: { ...call.site, name: 'CAST' } } : call,
  );
}

export function scalarExpr(call: Call<Scalar>): Expr {
  const type = computeFor(call, call.entry.definition.returns);
  const value = folded(call);
  return value === undefined ? { kind: 'call', type, call } : literal(value, type);
}

/** The result of one of SQL's own functions on constants. An error is left for the row that meets it. */
function folded({ entry: { definition }, args, site }: Call<Scalar>): unknown {
  if (!OWN.has(definition) || !definition.deterministic) return undefined;
  const values: unknown[] = [];
  for (const { parameter, value: expr } of args) {
    if (expr.kind !== 'literal' || parameter.type === 'bigint') return undefined;
    if (parameter.type === 'long' && typeof expr.value === 'bigint') return undefined;
    if (expr.value === null && !parameter.nullable) return null;
    values.push(parameter.passing === 'lazy' ? () => expr.value : expr.value);
  }
  try {
    // These functions' setups are synchronous, and read only the call site.
    return ((definition.setup?.(site as Context) ?? definition.call) as Callback)(...values);
  } catch {
    return undefined;
  }
}
