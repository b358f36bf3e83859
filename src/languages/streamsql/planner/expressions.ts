import { withArticle } from '../../../catalog/suggest.js';
import { calculate, widenTo } from '../../../plan/coercion.js';
import type { Span } from '../../../plan/diagnostic.js';
import { column, type Expr, literal } from '../../../plan/expression.js';
import { refuse } from '../../../plan/problems.js';
import { isNull, not } from '../../../plan/relational/conditions.js';
import {
  type Field,
  isDynamic,
  isIntegral,
  isNumeric,
  type SimpleType,
  structureOf,
  type Type,
} from '../../../sdk/index.js';
import { bindArithmetic } from '../../sql/expressions/arithmetic.js';
import { bindAll, bindExpression } from '../../sql/expressions/bind.js';
import { callBuiltIn } from '../../sql/expressions/built-ins.js';
import { cast, commonOf } from '../../sql/expressions/conversions.js';
import type { Environment } from '../../sql/expressions/environment.js';
import { compare } from '../../sql/expressions/predicates.js';
import { type Binding, type Scope, scopesFrom, type Typed, type Value } from '../../sql/expressions/scope.js';
import { matchName } from '../../sql/names.js';
import { operatorCall } from '../../sql/syntax/calls.js';
import type { Call, Expression, ExpressionOf } from '../../sql/syntax/tree.js';
import { TYPES } from '../syntax/definitions.js';

/** StreamBase's names for functions of SQL. */
export const SYNONYMS: ReadonlyMap<string, string> = new Map([
  ['aggregatelist', 'array_agg'],
  ['firstnonnullval', 'any_value'],
  ['firstval', 'first'],
  ['lastval', 'last'],
  ['list', 'array'],
  ['now', 'current_timestamp'],
  ['stdev', 'stddev_samp'],
  ['stdevp', 'stddev_pop'],
  ['strlen', 'length'],
]);

const EXTREMES = { max: 'greatest', min: 'least' } as const;

export function bindingsFor(fields: readonly Field[], qualifier: string | undefined, offset = 0): Binding[] {
  return fields.map(({ name, type }, index) => ({ qualifier, name, value: column(offset + index, type) }));
}

export function scopeOf(env: Environment, place: string, bindings: readonly Binding[]): Scope {
  return { env, place, bindings, dialect: bindHabit };
}

/** Binds what means something else in StreamSQL than in SQL, and leaves the rest. */
function bindHabit(scope: Scope, syntax: Expression): Value | undefined {
  if (syntax.kind === 'arithmetic') return bindOperator(scope, syntax);
  if (syntax.kind === 'compare') return bindComparison(scope, syntax);
  if (syntax.kind === 'name') return bindExactName(scope, syntax);
  if (syntax.kind !== 'call') return undefined;
  const { args, span } = syntax;
  const name = builtInCalled(scope, syntax);
  const synonym = (name === 'max' || name === 'min') && args.length > 1 ? EXTREMES[name] : SYNONYMS.get(name);
  if (synonym) return bindExpression(scope, operatorCall(synonym, args, span));
  const type = TYPES.get(name);
  if (type) return args.length === 0 ? { value: literal(null, type) } : convert(onlyArgument(scope, syntax), type);
  switch (name) {
    case 'isnull':
      return { value: isNull(onlyArgument(scope, syntax).value) };
    case 'notnull':
      return { value: not(isNull(onlyArgument(scope, syntax).value)) };
    case 'length': {
      const { value } = onlyArgument(scope, syntax);
      return { value: callBuiltIn(value.type.startsWith('array') ? 'size' : 'length', [value], span) };
    }
    case 'openval':
    case 'closeval':
      return refuse('misplaced-aggregate', `${name} needs a window with a SIZE, and stands outside aggregates`, span);
    default:
      return undefined;
  }
}

/** Letter case matters, so a name that an outer scope spells exactly is not taken by a look-alike in an inner one. */
function bindExactName(scope: Scope, syntax: ExpressionOf<'name'>): Value | undefined {
  const [{ text }] = syntax.parts;
  const home = scopesFrom(scope).find(({ bindings }) =>
    bindings.some(({ qualifier, name }) => name === text || (qualifier === text && syntax.parts.length > 1)),
  );
  return home && home !== scope ? bindExpression(home, syntax) : undefined;
}

/** A call's name in lower case, or nothing if a user's function has it. */
export function builtInCalled({ env }: Scope, { name, isOperator }: Call): string {
  const users = matchName(name.text, env.catalog.usersNames(['scalar', 'aggregate']), (each) => each);
  return isOperator || users.length > 0 ? '' : name.text.toLowerCase();
}

function onlyArgument(scope: Scope, { name, args: [only, second], span }: Call): Typed {
  if (!only || second) refuse('argument-count', `${name.text} takes 1 argument`, span);
  return bindExpression(scope, only);
}

/** As in Java, a fraction is cut off and not rounded. */
function convert(given: Typed, type: SimpleType): Value {
  return cast(given, { type }, isIntegral(type) ? 'cut' : 'cast');
}

/** SQL would read the string as a number, and fail on each tuple where it is none. */
function bindComparison(scope: Scope, { operator, left, right, span }: ExpressionOf<'compare'>): Value {
  const operands = bindAll(scope, [left, right]);
  const types = operands.map(({ value }) => value.type);
  if (types.includes('string') && types.some(isNumeric))
    refuse(
      'type-mismatch',
      'A string cannot be compared with a number',
      span,
      'Convert one with double(…) or string(…).',
    );
  return { value: compare(scope.env, operator, ...operands) };
}

function bindOperator(scope: Scope, syntax: ExpressionOf<'arithmetic'>): Value {
  const { operator, span } = syntax;
  const operands = bindAll(scope, [syntax.left, syntax.right]);
  const types = operands.map(({ value }) => value.type);
  if (operator === '+' && types.includes('string')) {
    const texts = operands.map((each) => cast(each, { type: 'string' }).value);
    return { value: callBuiltIn('sql:concat', texts, span) };
  }
  if ((operator === '+' || operator === '-') && types.every((type) => type === 'timestamp')) {
    const [left, right] = operands;
    const sum = calculate(operator, widenTo(left.value, 'long'), widenTo(right.value, 'long'), 'long');
    return { value: timestampAt(sum, span) };
  }
  return bindArithmetic(operator === '/' && types.every(isIntegral) ? 'div' : operator, ...operands, span);
}

export function timestampAt(milliseconds: Expr, span: Span): Expr {
  const epoch = literal(new Date(0), 'timestamp');
  return callBuiltIn('dateadd', [epoch, milliseconds, literal('millisecond', 'string')], span);
}

/** A long fits an int, since sums and counts are longs here. Like an object, it is checked tuple by tuple. */
function fits(from: Type, to: Type): boolean {
  if (commonOf(from, to) === to || isDynamic(from) || (isIntegral(from) && isIntegral(to))) return true;
  const [given, wanted] = [structureOf(from), structureOf(to)];
  if (given.kind === 'array' && wanted.kind === 'array') return fits(given.element, wanted.element);
  if (given.kind !== 'struct' || wanted.kind !== 'struct') return false;
  const isFilled = ({ name, type }: Field) => given.fields.some((each) => each.name === name && fits(each.type, type));
  return given.fields.length === wanted.fields.length && wanted.fields.every(isFilled);
}

/** The value for a declared field. */
export function fitted(given: Typed, { name, type }: Field): Expr {
  const from = given.value.type;
  if (fits(from, type)) return cast(given, { type }).value;
  const hint = isNumeric(type) || type === 'string' ? `Convert it with ${type}(…).` : undefined;
  refuse('type-mismatch', `${name} is ${withArticle(type)}, but this is ${withArticle(from)}`, given.span, hint);
}
