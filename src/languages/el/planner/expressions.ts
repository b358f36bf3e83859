import type { Expr } from '../../../plan/expression.js';
import { literal } from '../../../plan/expression.js';
import { mapAll, refuse } from '../../../plan/problems.js';
import { unreachable } from '../../../sdk/index.js';
import { LIMITS } from '../../shared/limits.js';
import { isEmpty, memberOf, unwrapLast, unwrapOnTheWay } from '../operators/members.js';
import { negate } from '../operators/numbers.js';
import type { Node } from '../syntax/tree.js';
import { planCall } from './calls.js';
import { boxed, coerce } from './coerce.js';
import { type Environment, planName } from './environment.js';
import { planFormula } from './formulas.js';
import { apply, fold, member } from './nodes.js';
import { dynamic, planChoice, planComparison } from './operators.js';

/** A level of the tree becomes up to three of the plan. */
const DEEPEST = LIMITS.depth / 2;

export function planNode(env: Environment, node: Node, depth = 0, isContinued = false): Expr {
  const { span } = node;
  if (depth > DEEPEST)
    refuse(
      'limit',
      `This has more than ${DEEPEST} levels of operators and calls`,
      span,
      'Split it into several expressions.',
    );
  const plan = (inner: Node): Expr => planNode(env, inner, depth + 1);
  const both = (a: Node, b: Node) => mapAll([a, b], plan) as [Expr, Expr];
  const test = (inner: Node, name: string): Expr => coerce(plan(inner), 'bool', { name, span: inner.span });
  switch (node.kind) {
    case 'literal':
      return literal(node.value, node.type);
    case 'name':
      return planName(env, node);
    case 'call':
      return planCall(env, node, plan);
    case 'member': {
      const place = { name: node.dotted ? '.' : '[]', span };
      const unwraps = isUnwrapping(node);
      const value = boxed(planNode(env, node.value, depth + 1, !unwraps), place);
      if (unwraps) return apply(isContinued ? unwrapOnTheWay : unwrapLast, [value], 'any', place);
      const key = plan(node.key);
      const isSimple =
        key.kind === 'literal' && (key.type === 'string' || (key.type === 'long' && typeof key.value === 'number'));
      return isSimple
        ? member(value, key.value as string | number, memberOf, place)
        : apply(memberOf, [value, boxed(key, place)], 'any', place);
    }
    case 'unary': {
      const place = { name: node.operator, span };
      if (node.operator === '!') return { kind: 'not', type: 'bool', value: test(node.value, '!') };
      if (node.operator === '-') return dynamic(negate, [plan(node.value)], place);
      return fold(isEmpty, [boxed(plan(node.value), place)], 'bool', place);
    }
    case 'arithmetic':
      return planFormula(node, plan);
    case 'compare':
      return planComparison(node.operator, ...both(node.left, node.right), { name: node.operator, span });
    case 'and':
    case 'or':
      return { kind: node.kind, type: 'bool', operands: mapAll(node.operands, (each) => test(each, node.kind)) };
    case 'choice': {
      const [condition, value, otherwise] = mapAll([node.condition, node.ifTrue, node.ifFalse], (each, index) =>
        index === 0 ? test(each, '?') : plan(each),
      ) as [Expr, Expr, Expr];
      return planChoice([{ condition, value }], otherwise, { name: '?', span });
    }
    default:
      return unreachable(node);
  }
}

/** Whether it is a `.value` after something that StreamSets would have wrapped. */
function isUnwrapping({ value, key, dotted }: Node & { readonly kind: 'member' }): boolean {
  const isWrapped =
    value.kind === 'member' || (value.kind === 'call' && /^f:(parent|getSiblingWithName)$/.test(value.name.text));
  return dotted && isWrapped && key.kind === 'literal' && key.value === 'value';
}
