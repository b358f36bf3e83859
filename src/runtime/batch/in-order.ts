import { requireRoom } from '../../library/shared/long-arrays.js';
import type { Accumulator, AggregateContext } from '../../sdk/index.js';
import { requireSynchronous } from '../errors/failure.js';
import { compareBy, type OrderKey } from './compare.js';
import { sortedRows } from './order.js';

export type End = 'first' | 'last';

/** The arguments of one row after another, so that a row is no object. */
type Rows = unknown[];

/**
 * The aggregate under ORDER BY. A row's last arguments are its keys, and `inner` gets the rest in their order. If it
 * minds only one `end` of that order, no other row is kept.
 */
export function inOrder(
  inner: Accumulator,
  keys: readonly OrderKey[],
  context: AggregateContext,
  end: End | undefined,
): Accumulator {
  const ownWidth = (keys[0] as OrderKey).column;
  const width = ownWidth + keys.length;

  const replaces = (later: Rows, kept: Rows): boolean => {
    for (const key of keys) {
      const order = compareBy(key, later[key.column], kept[key.column]);
      if (order !== 0) return order < 0 === (end === 'first');
    }
    return end === 'last';
  };
  const take = (rows: Rows, later: Rows): void => {
    requireRoom(rows, later.length);
    if (end === undefined || rows.length === 0) for (let at = 0; at < later.length; at++) rows.push(later[at]);
    else if (later.length > 0 && replaces(later, rows)) for (let at = 0; at < width; at++) rows[at] = later[at];
  };
  const sorted = (rows: Rows): Uint32Array => {
    const columns: unknown[][] = [];
    for (const { column } of keys) {
      const values: unknown[] = [];
      for (let at = column; at < rows.length; at += width) values.push(rows[at]);
      columns[column] = values;
    }
    return sortedRows({ length: rows.length / width, columns }, keys);
  };

  const adapter: Accumulator<Rows> = {
    init: () => [],
    add: (rows, ...args) => take(rows, args),
    merge: take,
    result(rows) {
      const state = inner.init(context);
      const args: unknown[] = [];
      try {
        for (const row of sorted(rows)) {
          for (let at = 0; at < ownWidth; at++) args[at] = rows[row * width + at];
          requireSynchronous(inner.add(state, ...args));
        }
        return inner.result(state);
      } finally {
        inner.release?.(state);
      }
    },
  };
  return adapter as Accumulator;
}
