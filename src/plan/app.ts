import type { Catalog, Entry } from '../catalog/catalog.js';
import type { Field, Sink, Source, Store } from '../sdk/index.js';
import type { Span } from './diagnostic.js';
import type { Expr } from './expression.js';
import type { EventKinds, QueryPlan, Selection, StreamInput, WindowPlan } from './query.js';

export interface StreamPlan {
  /** `S`; `!S` for its fault stream; `#S@0` for an inner stream of the app's first partition. */
  readonly name: string;
  readonly fields: readonly Field[];
  /** False for a stream that only an `insert`, a trigger or `@OnError` brought about. */
  readonly declared: boolean;
  /** Where events go when a query that reads this stream fails on them. */
  readonly faultStream: string | undefined;
  /** True if it has no chunks: each event goes all the way through the app before the next. */
  readonly oneByOne?: boolean;
  /** Whether it is a result of the app, in a language that says so. */
  readonly isOutput?: boolean;
}

/** The fields of a query's `errorStream`. */
export const ERROR_FIELDS: readonly Field[] = [
  { name: 'description', type: 'string' },
  { name: 'streamname', type: 'string' },
  { name: 'function', type: 'string' },
  { name: 'line', type: 'int' },
  { name: 'time', type: 'timestamp' },
  { name: 'tuple', type: 'object' },
];

export interface TablePlan {
  readonly name: string;
  readonly fields: readonly Field[];
  /** Column indexes; empty if there is no key. */
  readonly primaryKey: readonly number[];
  readonly indexed: readonly number[];
  /** Present if its rows are not in memory. */
  readonly store?: StorePlan;
}

/** A `@store` that has not been replaced. */
export interface StorePlan {
  readonly entry: Entry<Store>;
  readonly options: Readonly<Record<string, unknown>>;
  readonly span: Span;
}

export interface NamedWindowPlan {
  readonly name: string;
  /** The normalised tokens of its definition. */
  readonly text: string;
  readonly fields: readonly Field[];
  readonly window: WindowPlan;
  readonly publishes: EventKinds;
}

export const GRANULARITIES = ['second', 'minute', 'hour', 'day', 'month', 'year'] as const;
export type Granularity = (typeof GRANULARITIES)[number];

/** `sec`, `Seconds`, `min` and so on. */
export function parseGranularity(text: string): Granularity | undefined {
  const word = text.trim().toLowerCase().replace(/s$/, '');
  return GRANULARITIES.find((unit) => unit === word || (unit.slice(0, 3) === word && /^(sec|min)$/.test(word)));
}

export interface AggregationPlan {
  readonly name: string;
  /** The normalised tokens of its definition, less annotations. */
  readonly text: string;
  /** It has no window. */
  readonly input: StreamInput;
  /** Only `groupBy`, `aggregates` and `columns` are set. */
  readonly selection: Selection;
  /** A long or a string; absent where the clock gives the time. */
  readonly time: Expr | undefined;
  /** Finest first. */
  readonly granularities: readonly Granularity[];
  /** How long each granularity's rows are kept, in milliseconds. One that is absent is kept for ever. */
  readonly retention: Readonly<Partial<Record<Granularity, number>>>;
  /** `AGG_TIMESTAMP`, then the selected columns. */
  readonly fields: readonly Field[];
}

export interface TriggerPlan {
  /** The stream that it feeds. */
  readonly name: string;
  readonly at:
    | { readonly kind: 'start' }
    | { readonly kind: 'every'; readonly period: number }
    | { readonly kind: 'cron'; readonly schedule: string };
}

export type PartitionKey = {
  readonly source: string;
} /** A null is an error, unless it `takesNull` as a key like any other. */ & (
  | { readonly kind: 'value'; readonly value: Expr; readonly takesNull?: boolean }
  | { readonly kind: 'ranges'; readonly ranges: readonly { readonly condition: Expr; readonly label: string }[] }
);

export interface PartitionPlan {
  readonly kind: 'partition';
  /** The normalised tokens of its `with` clause. */
  readonly text: string;
  /** At most one for each source. Values of different numeric types have been widened to one. */
  readonly keys: readonly PartitionKey[];
  readonly queries: readonly QueryPlan[];
  /** The names of its inner streams, as in `AppPlan.streams`. */
  readonly innerStreams: readonly string[];
  readonly purge: { readonly interval: number; readonly idle: number } | undefined;
}

/** An annotation's contents. Keys are in lower case. */
export interface Settings {
  readonly name: string;
  readonly options: ReadonlyMap<string, string>;
  /** Every element in order, with its key as written, if it has one. */
  readonly elements: readonly { readonly key: string | undefined; readonly value: string }[];
  readonly nested: readonly Settings[];
  readonly span: Span;
}

/** A `@source` or `@sink` that has not been replaced. */
export interface ConnectorPlan<D extends Source | Sink> {
  readonly stream: string;
  readonly entry: Entry<D>;
  readonly settings: Settings;
}

export interface AppPlan {
  readonly name: string | undefined;
  /** Present when events' timestamps drive the clock. After each `idle` of real time it moves by `increment`. */
  readonly playback:
    | { readonly heartbeat: { readonly idle: number; readonly increment: number } | undefined }
    | undefined;
  /** What its queries can call: the catalog that it was planned with, and the functions that it defines. */
  readonly catalog: Catalog;
  readonly streams: ReadonlyMap<string, StreamPlan>;
  readonly tables: ReadonlyMap<string, TablePlan>;
  readonly windows: ReadonlyMap<string, NamedWindowPlan>;
  readonly aggregations: ReadonlyMap<string, AggregationPlan>;
  readonly triggers: readonly TriggerPlan[];
  /** In the order of the text, which is the order in which they read a stream. */
  readonly body: readonly (QueryPlan | PartitionPlan)[];
  readonly sources: readonly ConnectorPlan<Source>[];
  readonly sinks: readonly ConnectorPlan<Sink>[];
  /** The app that this is one stage of. Its queries keep the numbers and the order of timers that they have there. */
  readonly whole?: AppPlan;
  /** The names whose own `@source`, `@sink` or `@store` was left out, as the caller stands in for it. */
  readonly replaced?: Readonly<Record<'sources' | 'sinks' | 'stores', readonly string[]>>;
}
