import { withArticle } from '../../../catalog/suggest.js';
import { calculate, isUntypedNull, widenTo } from '../../../plan/coercion.js';
import type { Span } from '../../../plan/diagnostic.js';
import { type ArithmeticOperator, type Expr, literal } from '../../../plan/expression.js';
import { refuse } from '../../../plan/problems.js';
import { isDynamic, isIntegral, isNumeric, isTemporal, type NumericType } from '../../../sdk/index.js';
import type { Operator } from '../syntax/tree.js';
import { MAX_PRECISION } from '../syntax/types.js';
import { callBuiltIn } from './built-ins.js';
import { cast, commonType, constantText, scaleOf, widestScale } from './conversions.js';
import { sizedAs, type Typed, type Value } from './scope.js';

/** A quotient of decimals keeps this many places, unless its operands call for more. */
const QUOTIENT_PLACES = 18;

export function bindArithmetic(operator: Operator, a: Typed, b: Typed, span: Span): Value {
  if (isTemporal(a.value.type) || isTemporal(b.value.type)) return { value: dateArithmetic(operator, a, b, span) };
  const [left, right] = [asNumber(a, operator), asNumber(b, operator)];
  const common = commonType([left, right], `"${operator}"`);
  const type = isNumeric(common) ? common : 'int';
  const apply = (sign: ArithmeticOperator, as: NumericType) =>
    calculate(sign, cast(left, { type: as }).value, cast(right, { type: as }).value, as);

  if (operator === 'div') {
    if (isIntegral(type)) return { value: apply('/', type) };
    return cast({ value: callBuiltIn('trunc', [apply('/', type)], span), span }, { type: 'long' });
  }
  if (operator === '/') {
    return {
      value:
        type === 'decimal'
          ? roundedQuotient(apply('/', type), left, span)
          : apply('/', isIntegral(type) ? 'double' : type),
    };
  }
  const scale = operator === '*' ? productScale(left, right) : widestScale([left, right]);
  const isExact = ({ loose, value }: Typed) => loose || (value.kind === 'literal' && isIntegral(value.type));
  if (type !== 'double' || !isExact(left) || !isExact(right)) return sizedAs({ scale }, apply(operator, type));
  return { value: widenTo(apply(operator, 'decimal'), 'double'), scale, loose: true };
}

export function roundedQuotient(quotient: Expr, dividend: Value, span: Span): Expr {
  const places = Math.max(QUOTIENT_PLACES, (dividend.scale ?? 0) + 6);
  return callBuiltIn('round', [quotient, literal(places, 'long')], span);
}

function productScale(left: Value, right: Value): number | undefined {
  const scale = (scaleOf(left) ?? Number.NaN) + (scaleOf(right) ?? Number.NaN);
  return scale <= MAX_PRECISION ? scale : undefined;
}

function asNumber(given: Typed, operator: Operator): Typed {
  const { type } = given.value;
  if (isNumeric(type) || isUntypedNull(given.value)) return given;
  if (isDynamic(type)) return cast(given, { type: 'double' });
  const hint = `${type === 'string' && operator === '+' ? 'Texts are joined by ||. ' : ''}To get a number, write CAST(… AS DOUBLE).`;
  refuse('type-mismatch', `"${operator}" needs numbers, not ${withArticle(type)}`, given.span, hint);
}

export function negate(given: Typed): Value {
  const minusOne: Typed = { value: literal(-1, 'byte'), span: given.span };
  return bindArithmetic('*', asNumber(given, '-'), minusOne, given.span);
}

function dateArithmetic(operator: Operator, a: Typed, b: Typed, span: Span): Expr {
  const isDays = ({ value }: Typed) => isIntegral(value.type) || isUntypedNull(value);
  if (a.value.type === 'date' && isDays(b) && (operator === '+' || operator === '-')) {
    return callBuiltIn(operator === '+' ? 'date_add' : 'date_sub', [a.value, b.value], span);
  }
  if (operator === '+' && isDays(a) && b.value.type === 'date') return dateArithmetic(operator, b, a, span);
  if (operator === '-' && a.value.type === 'date' && b.value.type === 'date')
    return callBuiltIn('datediff', [a.value, b.value], span);
  const hint = "Add an interval, as in x + INTERVAL 1 DAY, or count units with date_diff('second', start, end).";
  refuse(
    'type-mismatch',
    `"${operator}" does not take ${withArticle(a.value.type)} and ${withArticle(b.value.type)}`,
    span,
    hint,
  );
}

/** A text as a date if it is a constant with no time of day, and otherwise as a timestamp. */
export function asTime(given: Typed): Typed {
  if (isTemporal(given.value.type)) return given;
  return cast(given, { type: /^[\d-]+$/.test(constantText(given)) ? 'date' : 'timestamp' });
}

export function addInterval(time: Typed, amount: Typed, unit: string, span: Span): Value {
  const { type } = time.value;
  if (!isTemporal(type) && type !== 'string' && !isDynamic(type)) {
    refuse('type-mismatch', `An interval is added to a date or a timestamp, not to ${withArticle(type)}`, time.span);
  }
  if (!isIntegral(amount.value.type) && !isUntypedNull(amount.value)) {
    refuse('type-mismatch', 'An interval is a whole number of its unit', amount.span, 'Use a smaller unit.');
  }
  return { value: callBuiltIn('dateadd', [asTime(time).value, amount.value, literal(unit, 'string')], span) };
}
