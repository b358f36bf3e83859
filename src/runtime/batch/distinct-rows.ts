import { type Accumulator, type AggregateContext, keyOf } from '../../sdk/index.js';
import { requireSynchronous } from '../errors/failure.js';
import { compareBy, type OrderKey } from './compare.js';
import { sortedRows } from './order.js';

type Args = unknown[];

/** Up to this many rows, setting up a radix sort costs more than it saves. */
const FEW_ROWS = 200;

interface Seen {
  readonly rows: Map<unknown, { readonly args: Args; count: number }>;
  readonly inner: unknown;
}

/** The aggregate under DISTINCT: it gets each different row once. It can be merged even if `inner` cannot. */
export function onDistinctRows(inner: Accumulator): Accumulator {
  const keyFor = (args: Args): unknown => keyOf(args.length === 1 ? args[0] : args);
  const init = (context: AggregateContext): Seen => ({ rows: new Map(), inner: inner.init(context) });
  const add = (state: Seen, args: Args, count: number): void => {
    const key = keyFor(args);
    const seen = state.rows.get(key);
    if (seen) seen.count += count;
    else {
      requireSynchronous(inner.add(state.inner, ...args));
      state.rows.set(key, { args, count });
    }
  };
  const remove = (state: Seen, ...args: Args): void => {
    const key = keyFor(args);
    const seen = state.rows.get(key);
    if (!seen || --seen.count > 0) return;
    state.rows.delete(key);
    inner.remove?.(state.inner, ...seen.args);
  };
  const adapter: Accumulator<Seen> = {
    init,
    add: (state, ...args) => add(state, args, 1),
    ...(inner.remove && { remove }),
    merge(state, later) {
      for (const { args, count } of later.rows.values()) add(state, args, count);
    },
    result: (state) => inner.result(state.inner),
    release: (state) => inner.release?.(state.inner),
    save: (state) => state.rows,
    // What is loaded is only ever merged, which reads nothing but its rows.
    load: (rows: Seen['rows'], context) => ({ ...init(context), rows }),
  };
  return adapter as Accumulator;
}

/** The aggregate under ORDER BY. A row's last arguments are its keys, and `inner` gets the rest in their order. */
export function inOrder(inner: Accumulator, keys: readonly OrderKey[], context: AggregateContext): Accumulator {
  const compare = (a: Args, b: Args): number => {
    for (const key of keys) {
      const order = compareBy(key, a[key.column], b[key.column]);
      if (order !== 0) return order;
    }
    return 0;
  };
  const sorted = (rows: readonly Args[]): Args[] => {
    if (rows.length <= FEW_ROWS) return rows.toSorted(compare);
    const columns: unknown[][] = [];
    for (const { column } of keys) columns[column] = rows.map((args) => args[column]);
    return Array.from(sortedRows({ length: rows.length, columns }, keys), (at) => rows[at] as Args);
  };
  const adapter: Accumulator<Args[]> = {
    init: () => [],
    add(rows, ...args) {
      rows.push(args);
    },
    merge(rows, later) {
      for (const args of later) rows.push(args);
    },
    result(rows) {
      const state = inner.init(context);
      try {
        for (const args of sorted(rows)) requireSynchronous(inner.add(state, ...args.slice(0, -keys.length)));
        return inner.result(state);
      } finally {
        inner.release?.(state);
      }
    },
  };
  return adapter as Accumulator;
}
