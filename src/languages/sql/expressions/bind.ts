import { type Expr, isVolatile, literal } from '../../../plan/expression.js';
import { mapAll, refuse } from '../../../plan/problems.js';
import { isNull, logic, not } from '../../../plan/relational/conditions.js';
import { unreachable } from '../../../sdk/index.js';
import type { Name } from '../../shared/token.js';
import { matchName } from '../names.js';
import type { Expression, ExpressionOf } from '../syntax/tree.js';
import { addInterval, bindArithmetic, negate } from './arithmetic.js';
import { bindCall } from './calls.js';
import { cast, unify } from './conversions.js';
import { bindNumber, bindParameter } from './literals.js';
import { bindField, bindSubscript } from './members.js';
import { asCondition, compare, inList, once } from './predicates.js';
import {
  type Binding,
  findBinding,
  type Scope,
  scopesFrom,
  sizedAs,
  type Typed,
  unlisted,
  type Value,
} from './scope.js';

export function bindExpression(scope: Scope, syntax: Expression): Typed {
  const { span } = syntax;
  const { value, precision, scale, loose } = scope.env.nested(
    span,
    () => scope.keys?.ofExpression(syntax) ?? scope.dialect?.(scope, syntax) ?? bindNode(scope, syntax),
  );
  return { value, precision, scale, loose, span };
}

export function bindCondition(scope: Scope, syntax: Expression, place = scope.place): Expr {
  return asCondition(bindExpression(scope, syntax), place);
}

export function bindAll<const List extends readonly Expression[]>(
  scope: Scope,
  list: List,
): { [K in keyof List]: Typed } {
  return mapAll(list, (each) => bindExpression(scope, each)) as { [K in keyof List]: Typed };
}

function bindNode(scope: Scope, syntax: Expression): Value {
  const { env } = scope;
  const { span } = syntax;
  switch (syntax.kind) {
    case 'number':
      return bindNumber(syntax.text, span);
    case 'literal':
      return { value: literal(syntax.value, syntax.type) };
    case 'parameter':
      return bindParameter(env, syntax.index, span);
    case 'name':
      return bindName(scope, syntax);
    case 'column': {
      const binding = scope.bindings[syntax.index] as Binding;
      return readable(scope, binding) ?? refuseUngrouped({ text: binding.name, span });
    }
    case 'field':
      return bindField(bindExpression(scope, syntax.value), syntax.name);
    case 'subscript':
      return bindSubscript(...bindAll(scope, [syntax.value, syntax.index]), span);
    case 'negate':
      return negate(bindExpression(scope, syntax.value));
    case 'arithmetic':
      return bindOperator(scope, syntax);
    case 'not':
      return { value: not(bindCondition(scope, syntax.value, 'NOT')) };
    case 'isNull':
      return { value: isNull(bindExpression(scope, syntax.value).value) };
    case 'and':
    case 'or':
      return {
        value: logic(
          syntax.kind,
          mapAll(syntax.operands, (each) => bindCondition(scope, each, syntax.kind.toUpperCase())),
        ),
      };
    case 'compare':
      return { value: bindComparison(scope, syntax) };
    case 'between': {
      const [value, low, high] = bindAll(scope, [syntax.value, syntax.low, syntax.high]);
      return {
        value: once(env, value, (held) =>
          logic('and', [compare(env, '>=', held, low), compare(env, '<=', held, high)]),
        ),
      };
    }
    case 'in':
      return { value: bindIn(scope, syntax) };
    case 'any':
    case 'exists':
    case 'subquery':
      return (
        scope.subquery?.(scope, syntax) ??
        refuse('misplaced-subquery', `A subquery cannot be used in ${scope.place}`, span)
      );
    case 'case':
      return bindCase(scope, syntax);
    case 'cast':
      return cast(bindExpression(scope, syntax.value), syntax.to, syntax.orNull ? 'try_cast' : 'cast');
    case 'call':
      return bindCall(scope, syntax);
    case 'interval':
      return refuse('not-a-value', 'An interval can only be added to a date or a timestamp, or taken from one', span);
    case 'row':
      return refuse(
        'not-a-value',
        'A list of values can only be compared by =, <> or IN',
        span,
        'For one value, use struct(…) or array(…).',
      );
    default:
      return unreachable(syntax);
  }
}

function readable({ keys }: Scope, binding: Binding): Value | undefined {
  return keys ? keys.ofBinding(binding) : binding;
}

function refuseUngrouped({ text, span }: Name): never {
  const hint = `Add it to GROUP BY, or put it in an aggregate such as any_value(${text}).`;
  refuse('ungrouped-column', `"${text}" has no single value for a group`, span, hint);
}

function bindName(start: Scope, { parts, span }: ExpressionOf<'name'>): Value {
  for (const scope of scopesFrom(start)) {
    const found = findBinding(scope, parts);
    const column = found && readable(scope, found.binding);
    if (column) return found.fields.reduce(bindField, column);
    const alias = scope === start ? bindAlias(scope, parts[0]) : undefined;
    if (alias) return parts.slice(1).reduce(bindField, alias);
    if (found) refuseUngrouped({ text: found.binding.name, span });
  }
  return unlisted(start, parts);
}

function bindAlias(scope: Scope, { text, span }: Name): Value | undefined {
  const { aliases = [] } = scope;
  const [alias] = matchName(text, aliases, ({ name }) => name);
  if (!alias) return undefined;
  scope.env.spend('uses of aliases', span);
  const bound = bindExpression({ ...scope, aliases: aliases.slice(0, aliases.indexOf(alias)) }, alias.syntax);
  if (!isVolatile(bound.value)) return bound;
  refuse(
    'volatile-alias',
    `"${text}" would be worked out again here, and could differ`,
    span,
    'Select it in a subquery, and use it outside.',
  );
}

function bindOperator(scope: Scope, { operator, left, right, span }: ExpressionOf<'arithmetic'>): Value {
  const [time, interval] = operator === '+' && left.kind === 'interval' ? [right, left] : [left, right];
  if (interval.kind !== 'interval' || (operator !== '+' && operator !== '-')) {
    return bindArithmetic(operator, ...bindAll(scope, [left, right]), span);
  }
  const amount: Expression =
    operator === '+' ? interval.amount : { kind: 'negate', value: interval.amount, span: interval.span };
  return addInterval(...bindAll(scope, [time, amount]), interval.unit, span);
}

export function membersOf(syntax: Expression): readonly Expression[] {
  return syntax.kind === 'row' ? syntax.operands : [syntax];
}

function bindComparison(scope: Scope, { operator, left, right }: ExpressionOf<'compare'>): Expr {
  if (left.kind !== 'row' || (operator !== '==' && operator !== '!='))
    return compare(scope.env, operator, ...bindAll(scope, [left, right]));
  const equal = matchRows(scope, left.operands, [right]);
  return operator === '==' ? equal : not(equal);
}

function bindIn(scope: Scope, { value, list, span }: ExpressionOf<'in'>): Expr {
  if (value.kind === 'row') return matchRows(scope, value.operands, list);
  const [sought, ...members] = bindAll(scope, [value, ...list]);
  return inList(scope.env, sought, members, span);
}

/** Whether some row of a list equals these values. */
function matchRows(scope: Scope, values: readonly Expression[], rows: readonly Expression[]): Expr {
  const { env } = scope;
  const matches = (held: readonly Typed[], row: Expression): Expr => {
    const others = bindAll(scope, membersOf(row));
    if (others.length !== held.length) refuse('column-count', `This must be a list of ${held.length} values`, row.span);
    return logic(
      'and',
      held.map((each, index) => compare(env, '==', each, others[index] as Typed)),
    );
  };
  const hold = (held: readonly Typed[]): Expr => {
    const next = values[held.length];
    if (!next)
      return logic(
        'or',
        rows.map((row) => matches(held, row)),
      );
    return env.nested(next.span, () => once(env, bindExpression(scope, next), (value) => hold([...held, value])));
  };
  return hold([]);
}

function bindCase(scope: Scope, { subject, matchesNull, branches, otherwise, span }: ExpressionOf<'case'>): Value {
  const absent: Expression = { kind: 'literal', type: 'any', value: null, span };
  const [fallback, ...values] = unify(
    bindAll(scope, [otherwise ?? absent, ...branches.map(({ value }) => value)]),
    'CASE',
  ) as [Typed, ...Typed[]];
  const choose = (test: (when: Expression) => Expr): Expr => ({
    kind: 'case',
    type: fallback.value.type,
    branches: mapAll(branches, ({ when }, index) => ({ condition: test(when), value: (values[index] as Typed).value })),
    otherwise: fallback.value,
  });
  const value = subject
    ? once(scope.env, bindExpression(scope, subject), (held) =>
        choose((when) => compare(scope.env, matchesNull ? 'same' : '==', held, bindExpression(scope, when))),
      )
    : choose((when) => bindCondition(scope, when, 'WHEN'));
  return sizedAs(fallback, value);
}
