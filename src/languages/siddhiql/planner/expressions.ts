import { type Entry, ofKind } from '../../../catalog/catalog.js';
import { computeFor, resolveCall } from '../../../plan/call.js';
import type { Span } from '../../../plan/diagnostic.js';
import { type Expr, literal } from '../../../plan/expression.js';
import { takesCount, type WrittenArgument } from '../../../plan/overloads.js';
import { mapAll, refuse } from '../../../plan/problems.js';
import { unreachable } from '../../../sdk/index.js';
import { LIMITS } from '../../shared/limits.js';
import type { Call, Expression } from '../syntax/tree.js';
import { findCallee } from './callee.js';
import { lookUpTable } from './environment.js';
import { type Operand, planArithmetic, planComparison, requireBool } from './operators.js';
import {
  allAttributes,
  type Relation,
  relationNamed,
  relationsNamed,
  resolve,
  rowOf,
  type Scope,
  storedRelation,
} from './scope.js';

const NOT_HINT = '"not" takes only what directly follows it. To negate a comparison, write: not (x > 0).';

/** How far a node lies below the top of the `whole` expression. */
interface Depth {
  readonly whole: Span;
  readonly levels: number;
}

function topOf({ span }: Expression): Depth {
  return { whole: span, levels: 0 };
}

function below({ whole, levels }: Depth): Depth {
  if (levels < LIMITS.depth) return { whole, levels: levels + 1 };
  const hint = 'Compute a part of it in an earlier query.';
  refuse('limit', `This expression is more than ${LIMITS.depth} operators deep`, whole, hint);
}

export function planExpression(scope: Scope, syntax: Expression, depth = topOf(syntax)): Expr {
  const operand = (each: Expression): Operand => ({
    value: planExpression(scope, each, below(depth)),
    span: each.span,
  });
  const pair = (left: Expression, right: Expression) => mapAll([left, right], operand) as [Operand, Operand];
  switch (syntax.kind) {
    case 'literal':
      return literal(syntax.value, syntax.type);
    case 'reference':
      return resolve(scope, syntax).value;
    case 'event':
      relationNamed(scope, syntax.name, syntax.position);
      return refuse('not-a-value', 'A whole event is not a value', syntax.span, 'Add ".attribute" or "is null".');
    case 'arithmetic':
      return planArithmetic(syntax.operator, ...pair(syntax.left, syntax.right));
    case 'compare': {
      const [left, right] = pair(syntax.left, syntax.right);
      return planComparison(syntax.operator, left.value, right.value, syntax.span);
    }
    case 'and':
    case 'or': {
      const operands = mapAll(syntax.operands, (each) => requireBool(operand(each), `"${syntax.kind}"`));
      return { kind: syntax.kind, type: 'bool', operands };
    }
    case 'not':
      return { kind: 'not', type: 'bool', value: requireBool(operand(syntax.value), '"not"', NOT_HINT) };
    case 'isNull':
      return { kind: 'isNull', type: 'bool', value: timeOfEvent(scope, syntax.value) ?? operand(syntax.value).value };
    case 'in':
      return planIn(scope, syntax, depth);
    case 'call':
      return planCall(scope, syntax, depth);
    default:
      return unreachable(syntax);
  }
}

/** `place` is what needs the condition, such as `A filter`. */
export function planCondition(scope: Scope, syntax: Expression, place: string): Expr {
  return requireBool({ value: planExpression(scope, syntax), span: syntax.span }, place);
}

/** One condition that holds when all of these do. */
export function allOf(conditions: readonly Expr[]): Expr | undefined {
  return conditions.length > 1 ? { kind: 'and', type: 'bool', operands: conditions } : conditions[0];
}

/** If the expression names a bound event, such as `a` or `a[1]`, its time. */
function timeOfEvent(scope: Scope, syntax: Expression): Expr | undefined {
  if (syntax.kind === 'event') return relationNamed(scope, syntax.name, syntax.position).time?.(syntax.position);
  if (syntax.kind !== 'reference' || syntax.qualifier) return undefined;
  const isStep = relationsNamed(scope, syntax.name.text).some((relation) => relation.time);
  return isStep ? relationNamed(scope, syntax.name, undefined).time?.(undefined) : undefined;
}

function planIn(scope: Scope, syntax: Extract<Expression, { kind: 'in' }>, depth: Depth): Expr {
  const { name, fields } = lookUpTable(scope.env, syntax.table, '"in"');
  const table = storedRelation({ title: `Table ${name}`, qualifiers: [name], fields });
  // A `stored` node means the innermost search's row, so an outer search's row is out of reach.
  const outer = (relation: Relation): Relation => ({
    ...relation,
    read(field, position) {
      const value = relation.read(field, position);
      if (value.kind !== 'stored') return value;
      const message = `A search of ${name} cannot read "${field.name}" from the row of another search`;
      return refuse('nested-search', message, syntax.span, 'Use a join, and put the "in" in its "on" condition.');
    },
  });
  const others = [table, ...(scope.others ?? []).filter(({ qualifiers }) => !qualifiers.includes(name)).map(outer)];
  const value = planExpression({ ...scope, row: scope.row.map(outer), others }, syntax.condition, below(depth));
  const hint = `Say which column must match, as in: (${name}.${fields[0]?.name} == x) in ${name}.`;
  const condition = requireBool({ value, span: syntax.condition.span }, '"in"', hint);
  return { kind: 'exists', type: 'bool', table: name, condition };
}

export function planArguments(scope: Scope, call: Call, depth = topOf(call)): WrittenArgument[] {
  const { name, args, span } = call;
  if (args === '*') return name.text === 'count' ? [] : allAttributes(scope).map((each) => ({ ...each, span }));
  return mapAll(args, (arg) => ({
    ...(arg.kind === 'reference'
      ? resolve(scope, arg)
      : { value: planExpression(scope, arg, below(depth)), field: undefined }),
    span: arg.span,
  }));
}

function planCall(scope: Scope, written: Call, depth: Depth): Expr {
  const { name, args, span } = written;
  const [only, second] = args === '*' ? [] : args;
  const time = name.text === 'eventTimestamp' && only && !second ? timeOfEvent(scope, only) : undefined;
  if (time) return time;

  const { entries, syntax } = findCallee(scope.env, written);
  const likeliest = entries.find((entry) => takesCount(entry, syntax.args.length)) ?? entries[0];
  if (likeliest?.definition.kind === 'aggregate') return planAggregate(scope, entries, syntax, depth);

  const scalars = ofKind(entries, ['scalar']);
  const call = resolveCall(scalars, planArguments(scope, syntax, depth), rowOf(scope), span);
  const type = computeFor(call, call.entry.definition.returns);
  const value: Expr = { kind: 'call', type, call };
  return type === 'bool' ? { kind: 'coalesce', type, value, fallback: literal(false, type) } : value;
}

function planAggregate({ aggregator }: Scope, entries: readonly Entry[], syntax: Call, depth: Depth): Expr {
  const { name, span } = syntax;
  if (typeof aggregator === 'string') {
    const hint = 'Aggregates belong in "select" and "having". To work on a result further, read it in another query.';
    refuse('misplaced-aggregate', `The aggregate ${name.text} cannot be used in ${aggregator}`, span, hint);
  }
  const scope = aggregator.arguments;
  const call = resolveCall(ofKind(entries, ['aggregate']), planArguments(scope, syntax, depth), rowOf(scope), span);
  return aggregator.add({ ...call, type: computeFor(call, call.entry.definition.returns) }, syntax);
}
