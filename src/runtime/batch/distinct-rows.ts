import { type Accumulator, type AggregateContext, keyOf } from '../../sdk/index.js';
import { requireSynchronous } from '../errors/failure.js';

type Args = unknown[];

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
