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
import { type Order, type SortedMap, sortedMap } from '../collections.js';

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
  readonly rows: SortedMap<Ranked, undefined>;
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

function orderBy(keys: readonly SortKey[]): Order<Ranked> {
  return (a, b) => {
    for (const { index, sign } of keys) {
      const left = a.values[index];
      const right = b.values[index];
      const order = compareValues(left, right);
      // As in `order by`, null is last in both directions.
      if (order !== 0) return left === null || right === null ? order : sign * order;
    }
    return a.arrival - b.arrival;
  };
}

function rank(ranking: Ranking, row: Row, values: readonly unknown[]): void {
  ranking.rows.set({ row, values, arrival: ranking.arrivals++ }, undefined);
}

export const sort = window({
  name: 'sort',
  description: "The `size` events that sort first. Each key may be followed by 'asc', the default, or 'desc'.",
  params: { size: 'const int', key: 'any?', '...then': 'any?' },
  setup(site): WindowPolicy<Ranking> {
    const size = atLeast(site, 'size', 0);
    const order = orderBy(sortKeysOf(site));
    const init = (): Ranking => ({ rows: sortedMap(order), arrivals: 0 });
    return {
      init,
      onRow(ctx, row, _size, ...values) {
        const { rows } = ctx.state;
        rank(ctx.state, row, values);
        ctx.keep(row);
        const last = rows.size > size ? rows.maxKey() : undefined;
        if (last === undefined) return;
        rows.delete(last);
        ctx.expire(last.row);
      },
      save: ({ rows }) => rows.keysArray().map(({ row, values }) => ({ row, values })),
      load(saved: Omit<Ranked, 'arrival'>[]) {
        const ranking = init();
        for (const { row, values } of saved) rank(ranking, row, values);
        return ranking;
      },
    };
  },
});
