import { isDeepStrictEqual } from 'node:util';
import { widener } from './arithmetic.js';
import { type Expr, literal, mapOperands } from './expression.js';

/** Whether two expressions are written alike, but for widenings that change no value. */
export function isSameValue(left: Expr, right: Expr): boolean {
  const [one, other] = [takeApart(left), takeApart(right)];
  return (
    one.entry === other.entry &&
    isDeepStrictEqual(one.node, other.node) &&
    one.operands.length === other.operands.length &&
    one.operands.every((operand, index) => isSameValue(operand, other.operands[index] as Expr))
  );
}

function takeApart(expr: Expr): { node: unknown; entry: unknown; operands: Expr[] } {
  if (expr.kind === 'widen' && !widener(expr.value.type, expr.type)) return takeApart(expr.value);
  const operands: Expr[] = [];
  const node = mapOperands(expr, (operand) => {
    operands.push(operand);
    return literal(null, 'any');
  });
  return node.kind === 'call' ? { node: node.type, entry: node.call.entry, operands } : { node, entry: null, operands };
}
