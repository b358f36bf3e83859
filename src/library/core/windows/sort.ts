import {
  ArgumentError,
  type CallSite,
  compareValues,
  describeValue,
  isDynamic,
  type Row,
  SIMPLE_TYPES,
  type WindowPolicy,
  window,
} from '../../../sdk/index.js';
import { atLeast } from '../arguments.js';
import { PriorityQueue } from '../collections.js';

interface SortKey {
  /** Its place among the arguments that follow the size. */
  readonly index: number;
  sign: number;
}

interface Ranked {
  readonly row: Row;
  readonly values: readonly unknown[];
  /** Breaks ties, so that the newest of equal rows sorts last. */
  readonly arrival: number;
}

interface Ranking {
  /** The row that sorts last is the first to leave. */
  readonly rows: PriorityQueue<Ranked>;
  arrivals: number;
}

const SIGNS = new Map([
  ['asc', 1],
  ['desc', -1],
]);

/** The arguments after the size are keys, each perhaps followed by its direction. */
function sortKeysOf(site: CallSite): SortKey[] {
  const keys: SortKey[] = [];
  for (const [index, { name, type, constant, value }] of site.args.slice(1).entries()) {
    if (!constant) {
      const ordered = SIMPLE_TYPES.some((simple) => simple === type) && !isDynamic(type);
      if (!ordered) throw new ArgumentError(name, `is ${type}, which has no order`);
      keys.push({ index, sign: 1 });
      continue;
    }
    const key = keys.at(-1);
    if (key?.index !== index - 1) throw new ArgumentError(name, `must be an attribute, not ${describeValue(value)}`);
    const sign = SIGNS.get(String(value).toLowerCase());
    if (sign === undefined) throw new ArgumentError(name, `must be 'asc' or 'desc', not ${describeValue(value)}`);
    key.sign = sign;
  }
  return keys;
}

/** Gives a test of whether one row sorts after another. */
function orderBy(keys: readonly SortKey[]): (a: Ranked, b: Ranked) => boolean {
  return (a, b) => {
    for (let at = 0; at < keys.length; at++) {
      const { index, sign } = keys[at] as SortKey;
      const left = a.values[index];
      const right = b.values[index];
      const order = compareValues(left, right);
      // As in `order by`, null is last in both directions.
      if (order !== 0) return (left === null || right === null ? order : sign * order) > 0;
    }
    return a.arrival > b.arrival;
  };
}

/** A number that is lower for a row that sorts later, as far as the first key tells and a number can show. */
function rankOf(values: readonly unknown[], key: SortKey | undefined): number {
  const value = key && values[key.index];
  if (value === null) return Number.NEGATIVE_INFINITY;
  if (!key || !(typeof value === 'number' || typeof value === 'bigint' || value instanceof Date)) return 0;
  return -key.sign * (Number.isNaN(value) ? Number.POSITIVE_INFINITY : Number(value));
}

export const sort = window({
  name: 'sort',
  description: "The `size` events that sort first. Each key may be followed by 'asc', the default, or 'desc'.",
  params: { size: 'const int', key: 'any?', '...then': 'any?' },
  allInside: true,
  setup(site): WindowPolicy<Ranking> {
    const size = atLeast(site, 'size', 0);
    const keys = sortKeysOf(site);
    const sortsAfter = orderBy(keys);
    const init = (): Ranking => ({ rows: new PriorityQueue(sortsAfter), arrivals: 0 });
    return {
      init,
      onRow(ctx, row, _size, ...values) {
        const { rows } = ctx.state;
        const ranked = { row, values, arrival: ctx.state.arrivals++ };
        ctx.keep(row);
        if (rows.size < size) rows.add(rankOf(values, keys[0]), ranked);
        else ctx.expire(rows.exchange(rankOf(values, keys[0]), ranked).row);
      },
      save: ({ rows }) =>
        rows
          .toArray()
          .sort((a, b) => a.arrival - b.arrival)
          .map(({ row, values }) => ({ row, values })),
      load(saved: Omit<Ranked, 'arrival'>[]) {
        const ranking = init();
        for (const { row, values } of saved)
          ranking.rows.add(rankOf(values, keys[0]), { row, values, arrival: ranking.arrivals++ });
        return ranking;
      },
    };
  },
});
