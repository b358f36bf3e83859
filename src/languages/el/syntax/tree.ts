import type { Span } from '../../../plan/diagnostic.js';
import type { ArithmeticOperator, ComparisonOperator } from '../../../plan/expression.js';
import type { Name } from '../../shared/token.js';

export type Node = { readonly span: Span } & (
  | { readonly kind: 'literal'; readonly value: unknown; readonly type: 'any' | 'bool' | 'long' | 'double' | 'string' }
  | { readonly kind: 'name'; readonly text: string }
  | { readonly kind: 'call'; readonly name: Name; readonly args: readonly Node[] }
  /** `a[key]`, or if `dotted` `a.key`. */
  | { readonly kind: 'member'; readonly value: Node; readonly key: Node; readonly dotted: boolean }
  | { readonly kind: 'unary'; readonly operator: '-' | '!' | 'empty'; readonly value: Node }
  | { readonly kind: 'arithmetic'; readonly operator: ArithmeticOperator; readonly left: Node; readonly right: Node }
  | { readonly kind: 'compare'; readonly operator: ComparisonOperator; readonly left: Node; readonly right: Node }
  | { readonly kind: 'and' | 'or'; readonly operands: readonly Node[] }
  | { readonly kind: 'choice'; readonly condition: Node; readonly ifTrue: Node; readonly ifFalse: Node }
);
