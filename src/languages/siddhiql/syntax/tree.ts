import type { Granularity } from '../../../plan/app.js';
import type { Span } from '../../../plan/diagnostic.js';
import type { ArithmeticOperator, ComparisonOperator } from '../../../plan/expression.js';
import type { EventKinds, RateLimit } from '../../../plan/query.js';
import type { Type } from '../../../sdk/index.js';
import type { Name } from '../../shared/token.js';

/** A name, or a string's contents. A fault stream's name keeps its `!`, and an inner stream's its `#`. */
export type { Name };

/** `price`, `a.price` or `a[last].price`. A position counts from 0, or back from -1 for `last`. */
export interface Reference {
  readonly kind: 'reference';
  readonly qualifier: Name | undefined;
  readonly position: number | undefined;
  readonly name: Name;
  readonly span: Span;
}

export interface Call {
  readonly kind: 'call';
  /** With its namespace, as in `str:concat`. */
  readonly name: Name;
  readonly args: readonly Expression[] | '*';
  readonly span: Span;
}

export interface Binary<Kind, Operator> {
  readonly kind: Kind;
  readonly operator: Operator;
  readonly left: Expression;
  readonly right: Expression;
  readonly span: Span;
}

export type Expression =
  | Reference
  | Call
  | Binary<'arithmetic', ArithmeticOperator>
  | Binary<'compare', ComparisonOperator>
  | { readonly kind: 'literal'; readonly type: Type; readonly value: unknown; readonly span: Span }
  /** `a[0]` with no attribute. */
  | { readonly kind: 'event'; readonly name: Name; readonly position: number; readonly span: Span }
  | { readonly kind: 'and' | 'or'; readonly operands: readonly Expression[]; readonly span: Span }
  | { readonly kind: 'not' | 'isNull'; readonly value: Expression; readonly span: Span }
  | { readonly kind: 'in'; readonly condition: Expression; readonly table: Name; readonly span: Span };

export interface Annotation {
  /** As written, such as `App:name`. */
  readonly name: string;
  readonly elements: readonly { readonly key: string | undefined; readonly value: Name }[];
  readonly nested: readonly Annotation[];
  readonly span: Span;
}

export type Handler =
  | { readonly kind: 'filter'; readonly condition: Expression }
  | { readonly kind: 'function' | 'window'; readonly call: Call };

/** A stream, table, named window or aggregation, as a query reads it. */
export interface Reading {
  readonly kind: 'reading';
  readonly source: Name;
  readonly handlers: readonly Handler[];
  readonly alias: Name | undefined;
}

export interface Range {
  readonly within: readonly Expression[];
  readonly per: Expression;
  readonly span: Span;
}

export interface JoinSide {
  readonly reading: Reading;
  readonly unidirectional: Span | undefined;
  readonly outer: boolean;
}

export interface Join {
  readonly kind: 'join';
  readonly left: JoinSide;
  readonly right: JoinSide;
  readonly on: Expression | undefined;
  readonly range: Range | undefined;
}

export type Operand = { readonly source: Name; readonly filters: readonly Expression[]; readonly span: Span } & (
  | { readonly kind: 'event'; readonly reference: Name | undefined }
  | { readonly kind: 'absence'; readonly duration: number | undefined }
);

export interface Count {
  readonly min: number;
  readonly max: number;
}

export type PatternStep =
  | { readonly kind: 'single'; readonly operands: readonly [Operand]; readonly count: Count | undefined }
  | { readonly kind: 'and' | 'or'; readonly operands: readonly [Operand, Operand] };

/** Parentheses leave no trace but the steps that each `every` covers. */
export interface Pattern {
  readonly kind: 'pattern';
  readonly contiguous: boolean;
  readonly steps: readonly PatternStep[];
  readonly repeats: readonly { readonly first: number; readonly last: number }[];
  readonly within: number | undefined;
}

export type SelectItem =
  | { readonly kind: 'all'; readonly span: Span }
  | { readonly kind: 'value'; readonly value: Expression; readonly alias: Name | undefined };

export interface Selection {
  /** A query with no `select` has one item, `all`. */
  readonly items: readonly SelectItem[];
  readonly groupBy: readonly Expression[];
  readonly having: Expression | undefined;
  readonly orderBy: readonly { readonly value: Expression; readonly descending: boolean }[];
  readonly limit: Expression | undefined;
  readonly offset: Expression | undefined;
}

export interface Assignment {
  readonly column: Reference;
  readonly value: Expression;
}

export type Action = { readonly target: Name; readonly events: EventKinds | undefined; readonly span: Span } & (
  | { readonly kind: 'insert' }
  | { readonly kind: 'delete'; readonly on: Expression }
  | { readonly kind: 'update' | 'upsert'; readonly on: Expression; readonly set: readonly Assignment[] | undefined }
);

interface Annotated {
  readonly annotations: readonly Annotation[];
}

/** Its tokens, spaced evenly and with keywords in lower case: the same for any layout of one text. */
interface Normalised {
  readonly text: string;
}

export interface Query extends Annotated, Normalised {
  readonly kind: 'query';
  readonly input: Reading | Join | Pattern;
  readonly selection: Selection;
  readonly rate: RateLimit | undefined;
  readonly action: Action;
  readonly span: Span;
}

export type PartitionKey = { readonly source: Name } & (
  | { readonly kind: 'value'; readonly value: Expression }
  | { readonly kind: 'ranges'; readonly ranges: readonly { readonly condition: Expression; readonly label: string }[] }
);

export interface Partition extends Annotated, Normalised {
  readonly kind: 'partition';
  readonly keys: readonly PartitionKey[];
  readonly queries: readonly (Query | Unparsed)[];
}

export interface Attribute {
  readonly name: Name;
  readonly type: Type;
}

interface Defines<Kind> extends Annotated {
  readonly kind: Kind;
  readonly name: Name;
}

export interface StreamDefinition extends Defines<'stream'> {
  readonly attributes: readonly Attribute[];
}

export interface TableDefinition extends Defines<'table'> {
  readonly attributes: readonly Attribute[];
}

export interface WindowDefinition extends Defines<'window'>, Normalised {
  readonly attributes: readonly Attribute[];
  readonly call: Call;
  readonly publishes: EventKinds;
}

export interface TriggerDefinition extends Defines<'trigger'> {
  /** A period in milliseconds, or a string: `start` or a cron schedule. */
  readonly at: number | Name;
}

export interface FunctionDefinition extends Defines<'function'> {
  readonly language: Name;
  readonly returns: Type;
  /** What stands between the braces. */
  readonly body: Name;
}

export interface AggregationDefinition extends Defines<'aggregation'>, Normalised {
  readonly input: Reading;
  readonly selection: Selection;
  readonly time: Expression | undefined;
  readonly granularities: readonly Granularity[];
}

export type Definition =
  | StreamDefinition
  | TableDefinition
  | WindowDefinition
  | TriggerDefinition
  | FunctionDefinition
  | AggregationDefinition;

/** A statement with a syntax error. Uses of the names that it seems to define are not blamed as well. */
export interface Unparsed {
  readonly kind: 'unparsed';
  readonly defines: readonly string[];
}

export type Statement = Definition | Query | Partition | Unparsed;

export interface App extends Annotated {
  readonly statements: readonly Statement[];
}

export type OnDemand =
  | {
      readonly kind: 'read';
      readonly input: Reading;
      readonly on: Expression | undefined;
      readonly range: Range | undefined;
      readonly selection: Selection;
    }
  | { readonly kind: 'write'; readonly selection: Selection; readonly action: Action };
