import { type AggregateContext, keyOf } from '../../sdk/index.js';

/** The state of an aggregate that lists values in the order they came. */
export interface Gathered<T> {
  readonly values: T[];
  /** For each value, whether it gives way to an equal one before it. */
  readonly distinct: boolean[];
  /** The keys of all the values, once a distinct one has needed them. */
  seen: Set<unknown> | undefined;
  /** How many values there were before the latest row. */
  earlier: number;
  /** The latest row's separator or name, for the aggregates that take one. */
  label: string | undefined;
}

/**
 * The callbacks that such aggregates share. Where `remove` is missing the engine slides by merging.
 * `single` says that each row brings one value.
 */
export function gathering<T>(site: AggregateContext, single: boolean, keyFor: (value: T) => unknown = keyOf) {
  const push = (state: Gathered<T>, value: T, distinct: boolean): void => {
    if (distinct || state.seen) {
      const key = keyFor(value);
      state.seen ??= new Set(state.values.map(keyFor));
      if (distinct && state.seen.has(key)) return;
      state.seen.add(key);
    }
    state.values.push(value);
    state.distinct.push(distinct);
  };
  // Where no row expires, the engine removes only the latest, when another aggregate has refused it.
  const undoLatest = (state: Gathered<T>, ..._row: unknown[]): void => {
    state.values.length = state.distinct.length = state.earlier;
    state.seen = undefined;
  };
  const removeOldest = (state: Gathered<T>, ..._row: unknown[]): void => {
    state.values.shift();
    state.distinct.shift();
  };
  const keepsAll = site.args.every(({ name, value }) => name !== 'distinct' || value === false);
  const callbacks = {
    init: (): Gathered<T> => ({ values: [], distinct: [], seen: undefined, earlier: 0, label: undefined }),
    merge(state: Gathered<T>, { values, distinct, label }: Gathered<T>): void {
      for (let index = 0; index < values.length; index++) push(state, values[index] as T, distinct[index] === true);
      state.label = label ?? state.label;
    },
    ...(site.expiry === 'never' && { remove: undoLatest }),
    ...(site.expiry === 'oldest' && single && keepsAll && { remove: removeOldest }),
  };
  const addRow = (state: Gathered<T>, values: readonly T[], distinct: unknown, label?: string): void => {
    state.earlier = state.values.length;
    state.label = label;
    for (const value of values) push(state, value, distinct === true);
  };
  return { callbacks, addRow };
}
