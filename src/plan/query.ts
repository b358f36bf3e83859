import type { Field, Shape, StreamProcessor, TableFunction, Window } from '../sdk/index.js';
import type { Span } from './diagnostic.js';
import type { AggregateCall, Call, Expr } from './expression.js';
import type { PatternInput } from './pattern.js';

export type EventKinds = 'current' | 'expired' | 'all';

export type Step =
  | { readonly kind: 'filter'; readonly condition: Expr }
  /** Appends the call's `outputs` to the row. */
  | { readonly kind: 'process'; readonly call: Call<TableFunction | StreamProcessor> }
  /** Appends these values to the row. `hoisted` ones are the selection's, moved in front of the window. */
  | { readonly kind: 'compute'; readonly values: readonly Expr[]; readonly hoisted?: boolean };

/** A window call, with the definition's traits worked out for it. */
export interface WindowPlan {
  readonly call: Call<Window>;
  readonly shape: Shape | undefined;
  readonly order: 'fifo' | 'batch' | 'never' | 'any';
  readonly edits: boolean;
  /** Plans the text that the policy hands to `ctx.compile`. Throws an `Error` that says what is wrong with it. */
  readonly planCondition: (text: string) => ConditionPlan;
}

/** In `test`, the row tried is columns, the first and last rows are `bound` slots 0 and 1, and results follow columns. */
export interface ConditionPlan {
  readonly aggregates: readonly AggregateCall[];
  readonly test: Expr;
}

/** The events of one stream or named window, through steps and at most one window. */
export interface StreamInput {
  readonly kind: 'stream';
  /** A key of `AppPlan.streams`, or the name of a named window. */
  readonly source: string;
  readonly before: readonly Step[];
  readonly window: WindowPlan | undefined;
  readonly after: readonly Step[];
  /** The row that comes out: the source's fields and whatever the steps append. */
  readonly fields: readonly Field[];
}

/** Rows that are kept elsewhere, and looked up. Side filters are in `filter`, over `stored` nodes. */
export type StoredInput = {
  readonly source: string;
  readonly fields: readonly Field[];
  readonly filter: Expr | undefined;
} & (
  | { readonly kind: 'table' | 'namedWindow' }
  /** `within` is two bounds or one pattern, each a long or a string. It and `per` see the triggering side's row. */
  | { readonly kind: 'aggregation'; readonly within: readonly Expr[]; readonly per: Expr }
);

export interface JoinSide {
  readonly input: StreamInput | StoredInput;
  /** Whether this side's events look for partners. A named window may; a table or an aggregation never does. */
  readonly triggers: boolean;
  /** Whether an event of this side that finds no partner gives a row all the same. */
  readonly outer: boolean;
}

/** The joined row, which `on` sees too, is the left side's columns and then the right's. */
export interface JoinInput {
  readonly kind: 'join';
  readonly left: JoinSide;
  readonly right: JoinSide;
  readonly on: Expr | undefined;
  readonly fields: readonly Field[];
}

export interface SortKey {
  readonly value: Expr;
  readonly descending: boolean;
}

/**
 * Keys and aggregates' arguments see the input row. `columns` see it followed by the aggregates' results.
 * `having` and `orderBy` see both, followed by the selected columns.
 */
export interface Selection {
  readonly groupBy: readonly Expr[];
  readonly aggregates: readonly AggregateCall[];
  readonly columns: readonly { readonly name: string; readonly value: Expr }[];
  readonly having: Expr | undefined;
  readonly orderBy: readonly SortKey[];
  readonly offset: number;
  readonly limit: number | undefined;
}

export type RateLimit =
  | { readonly kind: 'all' | 'first' | 'last'; readonly every: number; readonly unit: 'events' | 'milliseconds' }
  | { readonly kind: 'snapshot'; readonly every: number };

export interface Assignment {
  readonly column: number;
  readonly value: Expr;
}

/** In `on` and `set`, columns are those selected, and the table's are `stored` nodes. `set` is never left implied. */
export type Action =
  | { readonly kind: 'insert'; readonly target: string }
  | { readonly kind: 'delete'; readonly target: string; readonly on: Expr }
  | {
      readonly kind: 'update' | 'upsert';
      readonly target: string;
      readonly on: Expr;
      /** True if `on` equates just the primary key, in which a null is to find a null. */
      readonly findsNull?: boolean;
      readonly set: readonly Assignment[];
    };

export interface QueryPlan {
  readonly kind: 'query';
  /** The name that the app gave it, if any. */
  readonly name: string | undefined;
  /** Its normalised tokens, less annotations. State fits a query only while this stays the same. */
  readonly text: string;
  readonly span: Span;
  readonly input: StreamInput | JoinInput | PatternInput;
  readonly selection: Selection;
  readonly rate: RateLimit | undefined;
  /** Which rows reach the action. For a snapshot rate limit it is `'all'`. */
  readonly events: EventKinds;
  readonly action: Action;
  /** The stream that takes its errors, which are then no error records. */
  readonly errorStream?: string | undefined;
}

/** A query that runs once. Without `input` the selection makes one row from constants. */
export interface OnDemandPlan {
  /** The query's `on` is part of the input's `filter`. */
  readonly input: StoredInput | undefined;
  readonly selection: Selection;
  readonly action: Action | undefined;
}
