import type { Field, TableFunction } from '../../sdk/index.js';
import { type AggregateCall, type Call, type ComparisonOperator, column, type Expr } from '../expression.js';
import type { TableSource } from './table-source.js';

/**
 * A column of a relation. A `column` expression's `index` is this `id`, not a position, so nothing shifts when
 * relations are joined, and a subquery reads a column of an outer query, at any depth, like any other.
 * Ids are small whole numbers. Within a statement, each is brought in by one node only.
 */
export interface Column extends Field {
  readonly id: number;
}

export interface Computed {
  readonly column: Column;
  readonly value: Expr;
}

export interface Ordering {
  readonly value: Expr;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

export interface Measure {
  readonly column: Column;
  readonly call: AggregateCall;
  readonly distinct: boolean;
  readonly filter: Expr | undefined;
  /** The order in which the aggregate gets a group's rows. With none, it is that of the input. */
  readonly orderBy: readonly Ordering[];
}

/**
 * One end of a frame. Under `rows` and `groups`, `offset` counts from the current row, and is negative before it.
 * Under `range`, `value` is worked out on the current row and has the type of the one ordering key: for
 * `ORDER BY x RANGE 5 PRECEDING` it is `x - 5`, and with `DESC` it is `x + 5`.
 */
export type FrameEdge =
  | { readonly kind: 'unbounded' | 'current' }
  | { readonly kind: 'offset'; readonly offset: number }
  | { readonly kind: 'value'; readonly value: Expr };

export interface Frame {
  readonly unit: 'rows' | 'range' | 'groups';
  readonly start: FrameEdge;
  readonly end: FrameEdge;
}

/** `percent_rank` and `cume_dist` give doubles; the other ranks and `ntile` give longs. */
export type WindowFunction = { readonly column: Column } & (
  | { readonly kind: 'row_number' | 'rank' | 'dense_rank' | 'percent_rank' | 'cume_dist' }
  | { readonly kind: 'ntile'; readonly buckets: Expr }
  /** `offset` is a whole number, and `fallback` has the type of `value`. */
  | {
      readonly kind: 'lag' | 'lead';
      readonly value: Expr;
      readonly offset: Expr;
      readonly fallback: Expr;
      readonly ignoreNulls: boolean;
    }
  /** The value at `position` in the frame, from 1: `first_value` and `nth_value`, or from its end `last_value`. */
  | {
      readonly kind: 'nth';
      readonly value: Expr;
      readonly position: Expr;
      readonly fromEnd: boolean;
      readonly ignoreNulls: boolean;
      readonly frame: Frame;
    }
  | {
      readonly kind: 'aggregate';
      readonly call: AggregateCall;
      readonly distinct: boolean;
      readonly filter: Expr | undefined;
      readonly frame: Frame;
    }
);

/** What a subquery gives for each row of the query around it. */
export type SubqueryTest =
  | { readonly kind: 'exists' }
  /** Its one column: null with no row, and an error with several. */
  | { readonly kind: 'scalar' }
  /**
   * `left operator ANY (subquery)`, three-valued. `IN` is `==`, and `x > ALL` is `NOT (x <= ANY)`. `left` pairs off
   * with the subquery's columns, each pair fit for a `compare` node. Only `==` takes more than one pair.
   */
  | { readonly kind: 'any'; readonly operator: ComparisonOperator; readonly left: readonly Expr[] };

/**
 * A query as the binder writes it: naively, since the optimiser pushes filters down, orders joins and takes subqueries
 * apart. The binder has checked all types, and each written call has a `site` object of its own. A call's entry should
 * be one that the catalog finds by name, or the query cannot use workers. `eventTime`, `now`, `exists`, `stored` and
 * `bound` expressions do not occur.
 *
 * Rows keep their order through all but `join`, `aggregate`, `window` and `set`.
 */
export type Relation =
  /** `columns` pair off with the source's fields, or once the optimiser has chosen some, with those at `picks`. */
  | {
      readonly kind: 'scan';
      readonly source: TableSource;
      readonly columns: readonly Column[];
      readonly picks?: readonly number[];
    }
  /** A SELECT without FROM reads one row of no columns. */
  | { readonly kind: 'values'; readonly rows: readonly (readonly Expr[])[]; readonly columns: readonly Column[] }
  | { readonly kind: 'filter'; readonly input: Relation; readonly condition: Expr }
  /** Gives only `outputs`, which see the input and not each other. One that just hands a column on may keep its id. */
  | { readonly kind: 'project'; readonly input: Relation; readonly outputs: readonly Computed[] }
  /**
   * Gives the left's columns and then the right's; `semi` and `anti` give only the left's. A cross join is `inner`
   * without `on`. Unless the type is `right` or `full`, the right side may read the left's columns (LATERAL).
   * Only the optimiser makes the last two: `single` is `left`, but a second partner is an error, and `mark` gives the
   * left's columns and then `mark`, which says whether there is a partner.
   */
  | {
      readonly kind: 'join';
      readonly type: 'inner' | 'left' | 'right' | 'full' | 'semi' | 'anti' | 'single' | 'mark';
      readonly mark?: Column;
      readonly left: Relation;
      readonly right: Relation;
      readonly on: Expr | undefined;
    }
  /** Appends `column`, which stands for the subquery in expressions above. The subquery may read the input's columns. */
  | {
      readonly kind: 'subquery';
      readonly input: Relation;
      readonly subquery: Relation;
      readonly test: SubqueryTest;
      readonly column: Column;
    }
  /** Gives the keys and then the measures. Without keys it gives one row, even for no input. DISTINCT is keys alone. */
  | {
      readonly kind: 'aggregate';
      readonly input: Relation;
      readonly keys: readonly Computed[];
      readonly measures: readonly Measure[];
    }
  /** Appends the columns of functions that share PARTITION BY and ORDER BY. */
  | {
      readonly kind: 'window';
      readonly input: Relation;
      readonly partitionBy: readonly Expr[];
      readonly orderBy: readonly Ordering[];
      readonly functions: readonly WindowFunction[];
    }
  /** Stable. `DISTRIBUTE BY a SORT BY b` is a sort by `a, b`: each key is a partition of its own. */
  | { readonly kind: 'sort'; readonly input: Relation; readonly keys: readonly Ordering[] }
  | { readonly kind: 'limit'; readonly input: Relation; readonly offset: number; readonly count: number | undefined }
  /** The columns of both sides pair off with `columns`, and have their types. */
  | {
      readonly kind: 'set';
      readonly operator: 'union' | 'intersect' | 'except';
      readonly all: boolean;
      readonly left: Relation;
      readonly right: Relation;
      readonly columns: readonly Column[];
    }
  /**
   * Appends the columns of a table function, once for each row that it emits. With `outer`, a row for which it emits
   * none stays, with nulls. In rows emitted by `close`, the input's columns are null.
   */
  | {
      readonly kind: 'expand';
      readonly input: Relation;
      readonly call: Call<TableFunction>;
      readonly outer: boolean;
      /** Of a job's reducer that remembers nothing between groups: how many keys of the sort below lead a group's key. */
      readonly groupKeys?: number;
      readonly columns: readonly Column[];
    }
  /** One use of a CTE, under new ids. All uses hold the same `definition` object, and see the same rows. */
  | {
      readonly kind: 'shared';
      readonly name: string;
      readonly definition: Relation;
      readonly columns: readonly Column[];
    }
  /**
   * The rows of `anchor`, and then of `step` again and again until it gives none. In `step`, a `previous` node with the
   * same `id` gives the rows of the round before. Without `all`, a row that has been seen is dropped.
   */
  | {
      readonly kind: 'recursive';
      readonly id: number;
      readonly anchor: Relation;
      readonly step: Relation;
      readonly all: boolean;
      readonly columns: readonly Column[];
    }
  | { readonly kind: 'previous'; readonly id: number; readonly columns: readonly Column[] };

export type RelationOf<Kind extends Relation['kind']> = Extract<Relation, { readonly kind: Kind }>;

export function columnsOf(relation: Relation): readonly Column[] {
  switch (relation.kind) {
    case 'filter':
    case 'sort':
    case 'limit':
      return columnsOf(relation.input);
    case 'project':
      return relation.outputs.map((each) => each.column);
    case 'join': {
      const left = columnsOf(relation.left);
      if (relation.mark) return [...left, relation.mark];
      return relation.type === 'semi' || relation.type === 'anti' ? left : [...left, ...columnsOf(relation.right)];
    }
    case 'subquery':
      return [...columnsOf(relation.input), relation.column];
    case 'aggregate':
      return [...relation.keys, ...relation.measures].map((each) => each.column);
    case 'window':
      return [...columnsOf(relation.input), ...relation.functions.map((each) => each.column)];
    case 'expand':
      return [...columnsOf(relation.input), ...relation.columns];
    default:
      return relation.columns;
  }
}

export function read({ id, type }: Column): Expr {
  return column(id, type);
}
