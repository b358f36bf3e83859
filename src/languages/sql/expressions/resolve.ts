import type { Entry } from '../../../catalog/catalog.js';
import { writtenParameters } from '../../../catalog/catalog.js';
import { computeFor, resolveCall } from '../../../plan/call.js';
import {
  type AggregateCall,
  type Call as BoundCall,
  type Expr,
  literal,
  mapArguments,
} from '../../../plan/expression.js';
import { takesCount, type WrittenArgument } from '../../../plan/overloads.js';
import { mapAll, Refusal, refuse } from '../../../plan/problems.js';
import type { Aggregate, FunctionDefinition } from '../../../sdk/index.js';
import type { Call, Expression } from '../syntax/tree.js';
import { MAX_PRECISION } from '../syntax/types.js';
import { agreeing, builtInName, implicitlyCast } from './arguments.js';
import { roundedQuotient } from './arithmetic.js';
import { bindExpression } from './bind.js';
import { findBinding, rowOf, type Scope, sizedAs, type Typed, type Value } from './scope.js';

/** Built-ins whose decimal result has the scale of their first argument, or of their last. */
const KEEP_FIRST =
  /^(?:abs|sum|min|max|any_value|first|last|mode|arg_m..|m.._by|\w+_disc|coalesce|nvl|ifnull|nullif|greatest|least)$/;
const KEEP_LAST = /^(?:if|iif|nvl2)$/;
const ROUNDING = /^(?:round|floor|ceil|ceiling|trunc)$/;

export interface Resolved<C extends BoundCall> {
  readonly call: C;
  /** Gives the expression that stands for the call's result its scale. */
  result(value: Expr): Value;
}

export function resolveAggregate(
  scope: Scope,
  entries: readonly Entry<Aggregate>[],
  syntax: Call,
): Resolved<AggregateCall> {
  requirePlain({ ...syntax, distinct: false, filter: undefined, orderBy: undefined });
  const { call, result } = resolve(scope, entries, syntax);
  return { call: { ...call, type: computeFor(call, call.entry.definition.returns) }, result };
}

/** Binds a call's arguments, and chooses the overload. */
export function resolve<D extends FunctionDefinition>(
  scope: Scope,
  entries: readonly Entry<D>[],
  syntax: Call,
): Resolved<BoundCall<D>> {
  const name = builtInName(entries[0]);
  const written = syntax.star && name !== 'count' ? everyColumn(scope, syntax) : syntax.args;
  const args = agreeing(
    name,
    mapAll(written, (arg) => bindExpression(scope, arg)),
  );
  const row = rowOf(scope);
  const attempt = (overloads: readonly Entry<D>[], values: readonly Typed[]) => {
    const withFields = values.map(
      ({ value, span }, index): WrittenArgument => ({
        value,
        span,
        field: row.fields[positionOf(scope, written[index])],
      }),
    );
    return resolveCall(overloads, withFields, row, syntax.span);
  };
  const call = withImplicitCasts(entries, args, attempt);
  return {
    call: mapArguments(call, (value) => withoutClock(scope, value, syntax)),
    result: (value) => scaled(name, args, value, syntax),
  };
}

function everyColumn({ bindings }: Scope, { span }: Call): Expression[] {
  return bindings.flatMap(({ hidden }, index) => (hidden ? [] : [{ kind: 'column', index, span } as const]));
}

/** The place in the row of an argument that is nothing but a column's name, and otherwise -1. */
function positionOf(scope: Scope, syntax: Expression | undefined): number {
  const found = syntax?.kind === 'name' ? findBinding(scope, syntax.parts) : undefined;
  const binding =
    syntax?.kind === 'column' ? scope.bindings[syntax.index] : found?.fields.length === 0 && found.binding;
  return binding ? scope.bindings.filter(({ hidden }) => !hidden).indexOf(binding) : -1;
}

function withImplicitCasts<D extends FunctionDefinition>(
  entries: readonly Entry<D>[],
  args: readonly Typed[],
  attempt: (entries: readonly Entry<D>[], args: readonly Typed[]) => BoundCall<D>,
): BoundCall<D> {
  // A value of no declared type may have a fraction, so overloads on doubles come first.
  const doubles = (entry: Entry<D>) =>
    writtenParameters(entry.definition).filter(({ type }) => type === 'double').length;
  const candidates = entries.filter((entry) => takesCount(entry, args.length)).sort((a, b) => doubles(b) - doubles(a));
  const retries = candidates.map((entry) => () => {
    const parameters = writtenParameters(entry.definition);
    return attempt(
      [entry],
      args.map((arg, index) => implicitlyCast(arg, parameters[index] ?? parameters.at(-1))),
    );
  });
  const refusals: Refusal[] = [];
  for (const each of [() => attempt(entries, args), ...retries]) {
    try {
      return each();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusals.push(error);
    }
  }
  const clearest = refusals.find(({ diagnostics }) => diagnostics[0]?.code === 'invalid-value') ?? refusals[0];
  const inSql = (hint: string | undefined) => hint?.replace(/(?:cast|convert)\(…, '(.*?)'\)/, 'CAST(… AS $1)');
  throw new Refusal(clearest?.diagnostics.map((each) => ({ ...each, hint: inSql(each.hint) })) ?? []);
}

function withoutClock({ env }: Scope, value: Expr, { name }: Call): Expr {
  if (env.startTime === undefined) return value;
  if (value.kind === 'eventTime')
    refuse('wrong-kind', `${name.text} reads the time of an event, and a table's rows have none`, name.span);
  if (value.kind !== 'now') return value;
  env.readsClock = true;
  return literal(env.startTime, 'long');
}

function scaled(name: string, args: readonly Typed[], value: Expr, { span }: Call): Value {
  const [first, second] = args;
  if (value.type !== 'decimal' || !first) return { value };
  if (name === 'avg') return { value: roundedQuotient(value, first, span) };
  if (KEEP_FIRST.test(name)) return sizedAs(name === 'sum' ? { scale: first.scale } : first, value);
  if (KEEP_LAST.test(name)) return sizedAs(args.at(-1) ?? first, value);
  if (!ROUNDING.test(name) || (second && second.value.kind !== 'literal')) return { value };
  const places = Math.max(0, second?.value.kind === 'literal' ? Number(second.value.value) : 0);
  return { value, scale: Math.min(places, first.scale ?? MAX_PRECISION) };
}

export function requirePlain(
  { name, distinct, filter, orderBy, ignoreNulls, span }: Call,
  allowsIgnoreNulls = false,
): void {
  const word =
    (distinct && 'DISTINCT') ||
    (filter && 'FILTER') ||
    (orderBy && 'ORDER BY') ||
    (ignoreNulls && !allowsIgnoreNulls && 'IGNORE NULLS');
  if (word) refuse('invalid-call', `${name.text} does not take ${word}`, span);
}
