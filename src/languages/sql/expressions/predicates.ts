import { withArticle } from '../../../catalog/suggest.js';
import { hasOrder } from '../../../library/sql/family.js';
import { isUntypedNull } from '../../../plan/coercion.js';
import type { Span } from '../../../plan/diagnostic.js';
import { type ComparisonOperator, type Expr, literal } from '../../../plan/expression.js';
import { refuse } from '../../../plan/problems.js';
import { comparison, isNull, logic } from '../../../plan/relational/conditions.js';
import { isDynamic, isIntegral, isNumeric, isTemporal, type Type } from '../../../sdk/index.js';
import { callBuiltIn } from './built-ins.js';
import { cast, commonType, isTextLiteral, unify } from './conversions.js';
import type { Environment } from './environment.js';
import type { Typed } from './scope.js';

/** Up to this many constants, comparing one by one beats a look-up. */
const SHORT_LIST = 8;

export function asCondition(given: Typed, place: string): Expr {
  const { type } = given.value;
  if (type === 'bool' || isDynamic(type)) return cast(given, { type: 'bool' }).value;
  refuse(
    'type-mismatch',
    `${place} needs a condition, not ${withArticle(type)}`,
    given.span,
    'Compare it with something, as in: x > 0.',
  );
}

/** Lets `use` read a value many times, although it is worked out once. */
export function once(env: Environment, given: Typed, use: (value: Typed) => Expr): Expr {
  const { value } = given;
  if (value.kind === 'column' || value.kind === 'literal') return use(given);
  const id = env.nextId();
  const body = use({ ...given, value: { kind: 'local', type: value.type, id } });
  return { kind: 'let', type: body.type, id, value, body };
}

/** Values in a type in which they compare. Beside a number or a time, a text or an object is read as one. */
export function comparable(values: readonly Typed[]): Expr[] {
  const isOpen = (each: Typed) =>
    !isUntypedNull(each.value) &&
    (isDynamic(each.value.type) || (each.value.type === 'string' && !isTextLiteral(each)));
  const known = values.filter((each) => !isOpen(each));
  const type = commonType(known, 'A comparison');
  // An int that is compared with a long needs no change, and the optimiser can then see the bare column.
  if (values.every(({ value }) => isIntegral(value.type))) return values.map(({ value }) => value);
  const reading: Type = isIntegral(type) ? 'decimal' : isTemporal(type) ? 'timestamp' : type;
  const read = (each: Typed) =>
    isOpen(each) && (isNumeric(type) || isTemporal(type) || isDynamic(each.value.type))
      ? cast(each, { type: reading })
      : each;
  const widened = values.map((each) =>
    isTextLiteral(each) && isIntegral(type) ? cast(each, { type: 'long' }) : read(each),
  );
  return unify(widened, 'A comparison').map(({ value }) => value);
}

export function requireOrder({ value, span }: Typed, what: string): void {
  if (hasOrder(value.type) || isDynamic(value.type)) return;
  refuse('type-mismatch', `${what} needs values that have an order, and ${value.type} has none`, span);
}

export function compare(env: Environment, operator: ComparisonOperator | 'same', a: Typed, b: Typed): Expr {
  const [left, right] = comparable([a, b]) as [Expr, Expr];
  if (operator !== 'same') {
    if (operator !== '==' && operator !== '!=') requireOrder({ ...a, value: left }, `"${operator}"`);
    return comparison(operator, left, right);
  }
  return once(env, { ...a, value: left }, ({ value: x }) =>
    once(env, { ...b, value: right }, ({ value: y }) => ({
      kind: 'coalesce',
      type: 'bool',
      value: comparison('==', x, y),
      fallback: logic('and', [isNull(x), isNull(y)]),
    })),
  );
}

export function inList(env: Environment, given: Typed, list: readonly Typed[], span: Span): Expr {
  const [value, ...members] = comparable([given, ...list]) as [Expr, ...Expr[]];
  const constants = members.flatMap((member) => (member.kind === 'literal' ? [member.value] : []));
  if (constants.length === members.length && constants.length > SHORT_LIST) {
    return callBuiltIn('sql:in', [value, literal(constants, 'array<any>')], span);
  }
  return once(env, { value, span }, (held) =>
    logic(
      'or',
      members.map((member) => comparison('==', held.value, member)),
    ),
  );
}
