import type { Span } from '../../../plan/diagnostic.js';
import type { ComparisonOperator } from '../../../plan/expression.js';
import type { Type } from '../../../sdk/index.js';
import type { Name } from '../../shared/token.js';

/** A type as SQL writes it. `DECIMAL(10,2)` has a precision and a scale; a bare `DECIMAL` keeps every digit. */
export interface SqlType {
  readonly type: Type;
  readonly precision?: number;
  readonly scale?: number;
}

export type Operator = '+' | '-' | '*' | '/' | '%' | 'div';

export type Expression = { readonly span: Span } & (
  | { readonly kind: 'number'; readonly text: string }
  | { readonly kind: 'literal'; readonly type: Type; readonly value: unknown }
  /** A `?`, counted from 0 through the whole text. */
  | { readonly kind: 'parameter'; readonly index: number }
  /** `a`, `t.a` or `t.a.field`. */
  | { readonly kind: 'name'; readonly parts: readonly [Name, ...Name[]] }
  /** A column by its position in the row. The planner spells out `*` with these. */
  | { readonly kind: 'column'; readonly index: number }
  | { readonly kind: 'field'; readonly value: Expression; readonly name: Name }
  | { readonly kind: 'subscript'; readonly value: Expression; readonly index: Expression }
  | { readonly kind: 'negate' | 'not' | 'isNull'; readonly value: Expression }
  | { readonly kind: 'arithmetic'; readonly operator: Operator; readonly left: Expression; readonly right: Expression }
  /** `same` is IS NOT DISTINCT FROM. */
  | {
      readonly kind: 'compare';
      readonly operator: ComparisonOperator | 'same';
      readonly left: Expression;
      readonly right: Expression;
    }
  | { readonly kind: 'and' | 'or' | 'row'; readonly operands: readonly Expression[] }
  | { readonly kind: 'between'; readonly value: Expression; readonly low: Expression; readonly high: Expression }
  | { readonly kind: 'in'; readonly value: Expression; readonly list: readonly Expression[] }
  /** `value operator ANY (query)`. IN and ALL are written in terms of it. */
  | { readonly kind: 'any'; readonly operator: ComparisonOperator; readonly value: Expression; readonly query: Query }
  | { readonly kind: 'exists' | 'subquery'; readonly query: Query }
  | {
      readonly kind: 'case';
      readonly subject: Expression | undefined;
      readonly matchesNull?: boolean;
      readonly branches: readonly { readonly when: Expression; readonly value: Expression }[];
      readonly otherwise: Expression | undefined;
    }
  | { readonly kind: 'cast'; readonly value: Expression; readonly to: SqlType; readonly orNull: boolean }
  | { readonly kind: 'interval'; readonly amount: Expression; readonly unit: string }
  | Call
);

export type ExpressionOf<Kind extends Expression['kind']> = Expression & { readonly kind: Kind };

export interface Call {
  readonly kind: 'call';
  readonly name: Name;
  readonly args: readonly Expression[];
  /** True where the call stands for an operator, such as LIKE, which no user's function replaces. */
  readonly isOperator?: boolean;
  /** True for `f(*)`. */
  readonly star?: boolean;
  readonly distinct?: boolean;
  readonly orderBy?: readonly OrderItem[];
  readonly filter?: Expression;
  readonly ignoreNulls?: boolean;
  readonly over?: WindowSpec;
  readonly span: Span;
}

export interface OrderItem {
  readonly value: Expression;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

export interface WindowSpec {
  /** The named window that this one starts from. */
  readonly base: Name | undefined;
  readonly partitionBy: readonly Expression[];
  readonly orderBy: readonly OrderItem[];
  readonly frame: Frame | undefined;
  readonly span: Span;
}

export interface Frame {
  readonly unit: 'rows' | 'range' | 'groups';
  readonly start: FrameBound;
  readonly end: FrameBound;
  readonly span: Span;
}

/** With no `offset`, a preceding or following bound is unbounded. */
export interface FrameBound {
  readonly side: 'preceding' | 'current' | 'following';
  readonly offset: Expression | undefined;
}

export interface Query {
  readonly kind: 'query';
  readonly with: readonly CommonTable[];
  readonly body: Select | SetOperation | Values | Query;
  readonly orderBy: readonly OrderItem[];
  /** `ORDER BY ALL` sorts by each column in turn. */
  readonly orderByAll?: Omit<OrderItem, 'value'>;
  readonly distributeBy: readonly Expression[];
  readonly sortBy: readonly OrderItem[];
  readonly limit: Expression | undefined;
  readonly offset: Expression | undefined;
  readonly span: Span;
}

export interface Alias {
  readonly name: Name;
  readonly columns: readonly Name[];
}

export interface CommonTable extends Alias {
  readonly query: Query;
  /** Whether its query may read it. */
  readonly recursive: boolean;
}

export interface Values {
  readonly kind: 'values';
  readonly rows: readonly { readonly values: readonly Expression[]; readonly span: Span }[];
  readonly span: Span;
}

export interface SetOperation {
  readonly kind: 'set';
  readonly operator: 'union' | 'intersect' | 'except';
  readonly all: boolean;
  /** Two or more, combined from left to right. */
  readonly operands: readonly Query['body'][];
  readonly span: Span;
}

export interface Select {
  readonly kind: 'select';
  readonly distinct: boolean;
  readonly items: readonly SelectItem[];
  readonly from: From | undefined;
  readonly where: Expression | undefined;
  /** Each grouping set. A plain GROUP BY has one; `all` stands for every selected value that is no aggregate. */
  readonly groupBy: readonly (readonly Expression[])[] | 'all' | undefined;
  readonly having: Expression | undefined;
  readonly windows: readonly { readonly name: Name; readonly spec: WindowSpec }[];
  readonly qualify: Expression | undefined;
  readonly span: Span;
}

export type SelectItem = { readonly span: Span } & (
  | { readonly kind: 'star'; readonly qualifier: Name | undefined; readonly except: readonly Name[] }
  /** Only a table function has several aliases. */
  | { readonly kind: 'value'; readonly value: Expression; readonly aliases: readonly Name[] }
);

/** A table by its name, which may hold dots, or the files that a quoted path or glob matches. */
export interface TableName extends Name {
  readonly isPath: boolean;
}

export type JoinType = 'inner' | 'left' | 'right' | 'full' | 'semi' | 'anti';

export type From = { readonly span: Span } & (
  | { readonly kind: 'table'; readonly name: TableName; readonly alias: Alias | undefined }
  | { readonly kind: 'derived'; readonly query: Query; readonly lateral: boolean; readonly alias: Alias | undefined }
  /** A table function's rows for each row of `input`, or with no input, for one call. */
  | {
      readonly kind: 'function';
      readonly input: From | undefined;
      readonly call: Call;
      readonly outer: boolean;
      readonly alias: Name | undefined;
      readonly columns: readonly Name[];
    }
  | {
      readonly kind: 'join';
      readonly type: JoinType;
      readonly left: From;
      readonly right: From;
      readonly on: Expression | undefined;
      readonly using: readonly Name[] | 'natural' | undefined;
    }
);

export type FromOf<Kind extends From['kind']> = From & { readonly kind: Kind };
