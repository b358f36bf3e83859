import type { Value } from '../../../library/el/record/index.js';
import type { Expr } from '../../../plan/expression.js';
import { mapAll } from '../../../plan/problems.js';
import { doubleField } from '../operators/numbers.js';
import type { Node } from '../syntax/tree.js';
import { boxed, isPlainNumber } from './coerce.js';
import { apply, fold, sharing, sharingAll } from './nodes.js';
import { onDoubles, planArithmetic } from './operators.js';

// Which rule an operator follows depends on its operands' types, and asking that at each operator costs more than the
// arithmetic. So a formula over fields is first tried on doubles, with NaN for "this needs the full rules".

type Arithmetic = Node & { readonly kind: 'arithmetic' };

const MOST_OPERANDS = 8;

const numberOrNaN = (value: Value): number => (typeof value === 'number' ? value : Number.NaN);
/** For what may be a long, which must be exact, and whose zero has no sign. */
const exactOrNaN = (value: number): number => (value !== 0 && Math.abs(value) < 2 ** 53 ? value : Number.NaN);
const isNumber = (value: number): boolean => !Number.isNaN(value);
const hasFraction = (value: number): boolean => Math.floor(value) < value;
const isLong = (value: Value): boolean => Number.isSafeInteger(value);

/** Stops early in a formula that is too large. */
function operandsOf(node: Node, depth = 0): Node[] {
  if (node.kind !== 'arithmetic' || depth > MOST_OPERANDS) return [node];
  return [...operandsOf(node.left, depth + 1), ...operandsOf(node.right, depth + 1)];
}

export function planFormula(formula: Arithmetic, plan: (node: Node) => Expr): Expr {
  const place = { name: formula.operator, span: formula.span };
  const operands = operandsOf(formula);
  const nodes = operands.length > MOST_OPERANDS ? [formula.left, formula.right] : operands;
  const planned = mapAll(nodes, plan);
  const combine = <T>(node: Node, values: readonly T[], join: (node: Arithmetic, left: T, right: T) => T): T => {
    const inner = node as Arithmetic;
    return (
      values[nodes.indexOf(node)] ?? join(inner, combine(inner.left, values, join), combine(inner.right, values, join))
    );
  };
  const byRules = (values: readonly Expr[]): Expr =>
    combine(formula, values, ({ operator, span }, left, right) =>
      planArithmetic(operator, left, right, { name: operator, span }),
    );
  const isWorthTrying =
    planned.length > 2 &&
    planned.some(({ kind, type }) => kind !== 'literal' && type === 'any') &&
    planned.every((value) => value.type === 'any' || isPlainNumber(value));
  if (!isWorthTrying) return byRules(planned);

  return sharingAll(planned, (values) => {
    const tried = combine(
      formula,
      values.map((value) => ({
        value: fold(numberOrNaN, [value], 'double', place),
        isDouble: value.type === 'double' || value.type === 'float',
      })),
      ({ operator }, left, right) => {
        const isDouble = operator === '/' || left.isDouble || right.isDouble;
        const value = onDoubles(operator, left.value, right.value, place);
        return { value: isDouble ? value : fold(exactOrNaN, [value], 'double', place), isDouble };
      },
    );
    return sharing(tried.value, (result) => {
      const test = (rule: (value: never) => boolean, value: Expr): Expr => fold(rule, [value], 'bool', place);
      const isWhole: Expr = {
        kind: 'and',
        type: 'bool',
        operands: [result, ...values].map((value) => test(isLong, value)),
      };
      const branches = [
        { condition: test(hasFraction, result), value: result },
        tried.isDouble
          ? { condition: test(isNumber, result), value: apply(doubleField, [result], 'any', place) }
          : { condition: isWhole, value: result },
      ];
      return { kind: 'case', type: 'any', branches, otherwise: boxed(byRules(values), place) };
    });
  });
}
