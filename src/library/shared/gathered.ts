import { keyOf } from '../../sdk/index.js';

/** The state of an aggregate that lists values in the order they came. The engine slides it by merging. */
export interface Gathered<T> {
  readonly values: T[];
  /** For each value, whether it gives way to an equal one before it. */
  readonly distinct: boolean[];
  /** The keys of all the values, from the first distinct one on. */
  seen: Set<unknown> | undefined;
}

export function nothingGathered<T>(): Gathered<T> {
  return { values: [], distinct: [], seen: undefined };
}

export function gather<T>(
  state: Gathered<T>,
  value: T,
  distinct: boolean,
  keyFor: (value: T) => unknown = keyOf,
): void {
  if (distinct || state.seen) {
    const key = keyFor(value);
    state.seen ??= new Set(state.values.map(keyFor));
    if (distinct && state.seen.has(key)) return;
    state.seen.add(key);
  }
  state.values.push(value);
  state.distinct.push(distinct);
}

export function gatherAll<T>(state: Gathered<T>, later: Gathered<T>, keyFor: (value: T) => unknown = keyOf): void {
  const { values, distinct } = later;
  for (let index = 0; index < values.length; index++)
    gather(state, values[index] as T, distinct[index] === true, keyFor);
}
