/** How much one query, table, window or aggregation holds. */
export interface StateSize {
  readonly rows: number;
  readonly groups: number;
  /** The partition keys that it has an instance for. */
  readonly keys: number;
}

/** Counts since the app was compiled. They go on across replacements. */
export interface Metrics {
  readonly streams: readonly { readonly name: string; readonly events: number }[];
  /** A query that has no name goes by its number. */
  readonly queries: readonly { readonly name: string; readonly eventsIn: number; readonly eventsOut: number }[];
  /** `seconds` is estimated from a sample of the calls. */
  readonly functions: readonly {
    readonly name: string;
    readonly calls: number;
    readonly errors: number;
    readonly seconds: number;
  }[];
  readonly state: readonly (StateSize & { readonly id: string })[];
}
