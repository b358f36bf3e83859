import { compileEvaluators } from '../../codegen/batch/evaluators.js';
import type { QueryContext } from '../../codegen/batch/unit.js';
import { CompileError } from '../../plan/compile-error.js';
import type { CallUse } from '../../plan/contents.js';
import type { Source } from '../../plan/diagnostic.js';
import { type Call, type Expr, literal, mapOperands, nodesOf } from '../../plan/expression.js';
import type { Relation } from '../../plan/relational/relation.js';
import { callsOf, exprsOf, mapExprs, relationsIn, rewrite } from '../../plan/relational/traverse.js';
import { type Expiry, type Logger, SIMPLE_TYPES } from '../../sdk/index.js';
import { Setups } from '../setup.js';

export interface PreparedQuery extends QueryContext {
  /** Whether another run could use these calls, and be just as it would be after their setups had run again. */
  canServeAgain(): boolean;
}

/** Runs the `setup` of each call in the relation, or throws a `CompileError`. */
export async function prepareCalls(relation: Relation, source: Source, logger: Logger): Promise<PreparedQuery> {
  const uses = relationsIn(relation).flatMap((node) =>
    callsOf(node).map(
      (call): CallUse =>
        call.entry.definition.kind === 'aggregate' ? { call, expiry: expiryOf(call, node) } : { call },
    ),
  );
  const setups = new Setups(undefined, logger);
  await setups.run(uses.sort((a, b) => a.call.span.start - b.call.span.start));
  if (setups.diagnostics.length > 0) throw new CompileError(source, setups.diagnostics);
  const canServeAgain = (): boolean => setups.shared.isEmpty && uses.every(({ call }) => hasPureSetup(call));
  return { calls: setups.calls, source, canServeAgain };
}

/** Built-ins with a namespace are left out, because some read a file or start a program. */
function hasPureSetup({ entry: { name, origin, definition } }: Call): boolean {
  return !definition.setup || (origin.kind === 'built-in' && definition.deterministic && !name.includes(':'));
}

function expiryOf({ site }: Call, node: Relation): Expiry {
  const fn =
    node.kind === 'window' ? node.functions.find((each) => 'call' in each && each.call.site === site) : undefined;
  if (fn?.kind !== 'aggregate' || fn.frame.start.kind === 'unbounded' || fn.call.entry.definition.forever)
    return 'never';
  // A value stays until its last copy has left, which may be after later values have.
  return fn.distinct ? 'any' : 'oldest';
}

/** Works out once what is the same for each row, such as `DATE '1998-12-01' - 90`. What fails is left to fail in its row. */
export function foldConstants(relation: Relation, query: QueryContext): Relation {
  const constants = relationsIn(relation).flatMap(exprsOf).flatMap(constantsIn);
  if (constants.length === 0) return relation;
  const folded = new Map<Expr, Expr>();
  compileEvaluators(constants, query).forEach((evaluate, at) => {
    const expr = constants[at] as Expr;
    try {
      folded.set(expr, literal(evaluate(), expr.type));
    } catch {
      folded.set(expr, expr);
    }
  });
  const fold = (expr: Expr): Expr => folded.get(expr) ?? mapOperands(expr, fold);
  return rewrite(relation, (node) => mapExprs(node, fold));
}

function constantsIn(root: Expr): Expr[] {
  const found: Expr[] = [];
  const visit = (expr: Expr): Expr => {
    // A collection is made afresh for each row, since a user's function may change the one that it gets.
    const isPlain = SIMPLE_TYPES.some((type) => type === expr.type) && expr.type !== 'any' && expr.type !== 'object';
    if (expr.kind === 'literal' || !isPlain || nodesOf(expr).some(varies)) return mapOperands(expr, visit);
    found.push(expr);
    return expr;
  };
  visit(root);
  return found;
}

/** Only built-ins are trusted to be deterministic: a plain export has no way to say that it is not. */
function varies(node: Expr): boolean {
  if (node.kind !== 'call') return node.kind === 'column' || node.kind === 'local';
  const { origin, definition } = node.call.entry;
  return origin.kind !== 'built-in' || !definition.deterministic;
}
