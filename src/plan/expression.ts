import type { Entry } from '../catalog/catalog.js';
import type {
  Aggregate,
  CallSite,
  FunctionDefinition,
  IndexedField,
  NumericType,
  Parameter,
  Scalar,
  Type,
} from '../sdk/index.js';
import type { Span } from './diagnostic.js';

/** One call of one overload, with its arguments matched and widened. */
export interface Call<D extends FunctionDefinition = FunctionDefinition> {
  readonly entry: Entry<D>;
  readonly site: CallSite;
  /** What the callback gets, in order: supplied arguments are here, and omitted optional ones are not. */
  readonly args: readonly CallArgument[];
  /** The fields that the call fills; see `Context.outputs`. */
  readonly outputs: readonly IndexedField[];
  readonly span: Span;
}

export interface CallArgument {
  readonly parameter: Parameter;
  readonly value: Expr;
  readonly span: Span;
}

export interface AggregateCall extends Call<Aggregate> {
  readonly type: Type;
}

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%';
export type ComparisonOperator = '==' | '!=' | '<' | '<=' | '>' | '>=';

/** The operator that says the same once the sides have changed places. */
export const MIRRORED = { '==': '==', '!=': '!=', '<': '>', '<=': '>=', '>': '<', '>=': '<=' } as const;

/** A typed expression over one flat row of columns. What a language does with null is spelt out in the nodes. */
export type Expr = { readonly type: Type } & (
  | { readonly kind: 'literal'; readonly value: unknown }
  | { readonly kind: 'column'; readonly index: number }
  /** The row's own timestamp, or the clock's time. Both are longs. */
  | { readonly kind: 'eventTime' | 'now' }
  /** A number in a wider type, or a date as epoch milliseconds in a long. */
  | { readonly kind: 'widen'; readonly value: Expr }
  /** Both sides have the node's type. Null if either is null or a divisor is zero; overflow is an error. */
  | {
      readonly kind: 'arithmetic';
      readonly type: NumericType;
      readonly operator: ArithmeticOperator;
      readonly left: Expr;
      readonly right: Expr;
    }
  /** Both sides have one type, or are both whole numbers. `ifNull` is the result when either is null. */
  | {
      readonly kind: 'compare';
      readonly operator: ComparisonOperator;
      readonly left: Expr;
      readonly right: Expr;
      readonly ifNull: boolean | null;
    }
  /** These stop at the operand that decides. They read null as false, or if `threeValued` as unknown. */
  | { readonly kind: 'and' | 'or'; readonly operands: readonly Expr[]; readonly threeValued?: boolean }
  | { readonly kind: 'not'; readonly value: Expr; readonly threeValued?: boolean }
  | { readonly kind: 'isNull'; readonly value: Expr }
  /** The value of the first branch whose condition is true. No other value is evaluated. */
  | {
      readonly kind: 'case';
      readonly branches: readonly { readonly condition: Expr; readonly value: Expr }[];
      readonly otherwise: Expr;
    }
  /** Evaluates `value` once. In `body`, a `local` with the same `id` stands for it. */
  | { readonly kind: 'let'; readonly id: number; readonly value: Expr; readonly body: Expr }
  | { readonly kind: 'local'; readonly id: number }
  | { readonly kind: 'coalesce'; readonly value: Expr; readonly fallback: Expr }
  | { readonly kind: 'array'; readonly elements: readonly Expr[] }
  /**
   * A property of a plain object or an element of an array, or null if it has none. For any other kind of value it is
   * `otherwise`. `value` is read more than once, so it is a column or a local.
   */
  | { readonly kind: 'member'; readonly value: Expr; readonly key: string | number; readonly otherwise: Expr }
  | { readonly kind: 'call'; readonly call: Call<Scalar> }
  /** Whether a row of the table meets the condition, in which the table's columns are `stored` nodes. */
  | { readonly kind: 'exists'; readonly table: string; readonly condition: Expr }
  /** A column of the stored row that the nearest enclosing search is trying. */
  | { readonly kind: 'stored'; readonly index: number }
  /**
   * Part of an event that a pattern has bound to `slot`: a column, or with `'time'` its timestamp. `position` counts
   * from 0, or back from -1 for the last; out of range gives null. `'all'` gives the list of every event's value.
   */
  | {
      readonly kind: 'bound';
      readonly slot: number;
      readonly position: number | 'all';
      readonly part: number | 'time';
    }
);

export function literal(value: unknown, type: Type): Expr {
  return { kind: 'literal', type, value };
}

export function column(index: number, type: Type): Expr {
  return { kind: 'column', type, index };
}

/** A copy of the node with each of its direct operands replaced. */
export function mapOperands(expr: Expr, change: (operand: Expr) => Expr): Expr {
  switch (expr.kind) {
    case 'literal':
    case 'column':
    case 'eventTime':
    case 'now':
    case 'stored':
    case 'bound':
    case 'local':
      return expr;
    case 'widen':
    case 'not':
    case 'isNull':
      return { ...expr, value: change(expr.value) };
    case 'arithmetic':
    case 'compare':
      return { ...expr, left: change(expr.left), right: change(expr.right) };
    case 'and':
    case 'or':
      return { ...expr, operands: expr.operands.map(change) };
    case 'case': {
      const branches = expr.branches.map((each) => ({ condition: change(each.condition), value: change(each.value) }));
      return { ...expr, branches, otherwise: change(expr.otherwise) };
    }
    case 'let':
      return { ...expr, value: change(expr.value), body: change(expr.body) };
    case 'coalesce':
      return { ...expr, value: change(expr.value), fallback: change(expr.fallback) };
    case 'array':
      return { ...expr, elements: expr.elements.map(change) };
    case 'member':
      return { ...expr, value: change(expr.value), otherwise: change(expr.otherwise) };
    case 'call':
      return { ...expr, call: mapArguments(expr.call, change) };
    case 'exists':
      return { ...expr, condition: change(expr.condition) };
  }
}

/** The copy has the same `site` object, which is how a call is recognised through rewrites. */
export function mapArguments<C extends Call>(call: C, change: (argument: Expr) => Expr): C {
  return { ...call, args: call.args.map((argument) => ({ ...argument, value: change(argument.value) })) };
}

/** The expression and all that it holds, outermost first. */
export function nodesOf(expr: Expr): Expr[] {
  const nodes: Expr[] = [];
  const visit = (node: Expr): Expr => {
    nodes.push(node);
    return mapOperands(node, visit);
  };
  visit(expr);
  return nodes;
}

export function columnsRead(exprs: readonly Expr[]): Set<number> {
  return new Set(exprs.flatMap(nodesOf).flatMap((node) => (node.kind === 'column' ? [node.index] : [])));
}

/** True if evaluating it again for the same row could give another value, or has an effect. */
export function isVolatile(expr: Expr): boolean {
  return nodesOf(expr).some(
    (node) =>
      node.kind === 'now' ||
      node.kind === 'exists' ||
      (node.kind === 'call' && !node.call.entry.definition.deterministic),
  );
}

export function mapColumns(expr: Expr, change: (node: Expr & { kind: 'column' }) => Expr): Expr {
  return expr.kind === 'column' ? change(expr) : mapOperands(expr, (operand) => mapColumns(operand, change));
}
