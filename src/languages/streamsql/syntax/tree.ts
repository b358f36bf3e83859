import type { Span } from '../../../plan/diagnostic.js';
import type { SimpleType } from '../../../sdk/index.js';
import type { Name } from '../../shared/token.js';
import type { Expression } from '../../sql/syntax/tree.js';

export interface Amount {
  readonly value: number;
  readonly span: Span;
}

export type TypeSyntax =
  | { readonly kind: 'simple'; readonly type: SimpleType }
  | { readonly kind: 'list'; readonly element: TypeSyntax }
  | Schema;

export type Schema =
  | { readonly kind: 'named'; readonly name: Name }
  | { readonly kind: 'fields'; readonly fields: readonly { readonly name: Name; readonly type: TypeSyntax }[] };

export interface Predicate {
  readonly test: Expression;
  readonly text: string;
}

interface Extent {
  readonly size: Amount;
  readonly advance: Amount | undefined;
}

export type Dimension =
  | ({ readonly kind: 'tuples' | 'time' } & Extent)
  | ({ readonly kind: 'field'; readonly field: Expression } & Extent)
  | {
      readonly kind: 'predicate';
      readonly open: Predicate | undefined;
      readonly close: Predicate;
      readonly emit: Predicate | undefined;
    };

export interface WindowSpec {
  readonly dimension: Dimension;
  /** The place of `PARTIAL TRUE`. */
  readonly partial: Span | undefined;
  readonly partitionBy: readonly Expression[];
  readonly offset: Amount | undefined;
  readonly timeout: Amount | undefined;
  readonly text: string;
  readonly span: Span;
}

/** Something that gives tuples. `text` is its normalised tokens. */
export type StreamExpression = { readonly text: string; readonly span: Span } & (
  | { readonly kind: 'name' }
  | { readonly kind: 'union'; readonly operands: readonly StreamExpression[] }
  | Select
);

export interface Reading {
  readonly source: StreamExpression;
  readonly window: WindowSpec | Name | undefined;
  readonly alias: Name | undefined;
}

export type From =
  | { readonly kind: 'one'; readonly reading: Reading }
  | { readonly kind: 'join'; readonly left: Reading; readonly right: Reading; readonly outer: boolean }
  | { readonly kind: 'pattern'; readonly steps: readonly Reading[]; readonly within: Amount };

export type Target = { readonly span: Span } & (
  | { readonly kind: 'star'; readonly qualifier: Name | undefined }
  | { readonly kind: 'value'; readonly value: Expression; readonly alias: Name | undefined }
);

export interface Select {
  readonly kind: 'select';
  readonly targets: readonly Target[];
  readonly from: From;
  readonly forEach?: { readonly list: Expression; readonly name: Name } | undefined;
  readonly where?: Expression | undefined;
  readonly having?: Expression | undefined;
  readonly groupBy?: readonly Expression[] | undefined;
  readonly orderBy?: readonly { readonly value: Expression; readonly descending: boolean }[] | undefined;
  readonly limit?: Amount | undefined;
  readonly text: string;
  readonly span: Span;
}

export interface Assignment {
  readonly column: Name;
  readonly value: Expression;
}

export interface CreateStream {
  readonly kind: 'stream';
  readonly name: Name;
  readonly role: 'input' | 'output' | undefined;
  readonly schema: Schema | 'error' | undefined;
  readonly query: StreamExpression | undefined;
}

export interface CreateTable {
  readonly kind: 'table';
  readonly name: Name;
  readonly schema: Schema;
  readonly primaryKey: readonly Name[];
}

export interface Insert {
  readonly kind: 'insert';
  readonly table: Name;
  readonly columns: readonly Name[] | undefined;
  readonly query: StreamExpression;
  readonly onDuplicate: readonly Assignment[] | 'replace' | undefined;
}

/** An UPDATE, or with no `set` a DELETE. */
export interface Change {
  readonly kind: 'change';
  readonly table: Name;
  readonly using: Reading;
  readonly set: readonly Assignment[] | undefined;
  readonly where: Expression;
}

export type Command =
  | CreateStream
  | CreateTable
  | Insert
  | Change
  | { readonly kind: 'schema'; readonly name: Name; readonly schema: Schema }
  | { readonly kind: 'window'; readonly name: Name; readonly spec: WindowSpec }
  | { readonly kind: 'index'; readonly name: Name; readonly table: Name; readonly columns: readonly Name[] }
  | { readonly kind: 'into'; readonly query: StreamExpression; readonly target: Name };

export type Statement = Command & { readonly errorInto: Name | undefined };
