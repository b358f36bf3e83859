import type { TablePlan } from '../../plan/app.js';
import { isPrimitive } from '../../plan/search.js';
import { compareValues, keyOf } from '../../sdk/index.js';
import { type Bucket, HashIndex, type Link } from './buckets.js';
import { type SortedMap, sortedMap } from './sorted-map.js';

export type Values = unknown[];

/** A row's number in the table's column arrays. */
export type Slot = number;

export function keyMaker(columns: readonly number[], { fields }: TablePlan): (values: Values) => unknown {
  const parts = columns.map((column): ((values: Values) => unknown) =>
    isPrimitive(fields[column]?.type ?? 'any') ? (values) => values[column] : (values) => keyOf(values[column]),
  );
  return parts.length === 1 && parts[0] ? parts[0] : (values) => parts.map((part) => part(values));
}

/** A table's rows by the values of some of their columns. */
export class ColumnIndex extends HashIndex<Slot> {
  readonly keyFor: (values: Values) => unknown;
  /** The buckets that have rows, in order, from the first search for a range on. */
  private ordered: SortedMap<unknown, Bucket<Slot>> | undefined;

  constructor(
    readonly columns: readonly number[],
    plan: TablePlan,
  ) {
    super(columns.length, 4096);
    this.keyFor = keyMaker(columns, plan);
  }

  /** The caller puts a row in it. */
  override obtain(key: unknown): Bucket<Slot> {
    const bucket = super.obtain(key);
    if (bucket.first === null) this.putInOrder(bucket);
    return bucket;
  }

  override remove(link: Link<Slot>): void {
    super.remove(link);
    if (link.bucket.first === null) this.ordered?.delete(link.bucket.key);
  }

  /** The rows from `low` to `high`, both included, as they are asked for. `undefined` is no bound. */
  *inRange(low: unknown, high: unknown): Generator<Link<Slot>> {
    if (!this.ordered) {
      this.ordered = sortedMap();
      for (const bucket of this.byKey.values()) if (bucket.first !== null) this.putInOrder(bucket);
    }
    if (low === null || high === null) return;
    for (const [key, bucket] of this.ordered.entries(low)) {
      if (high !== undefined && compareValues(key, high) > 0) return;
      for (let link = bucket.first; link !== null; link = link.next) yield link;
    }
  }

  /** The same rows, in the table's order. */
  between(low: unknown, high: unknown): Link<Slot>[] {
    return [...this.inRange(low, high)].sort((a, b) => a.ticket - b.ticket);
  }

  /** Null and NaN lie in no range. */
  private putInOrder(bucket: Bucket<Slot>): void {
    if (bucket.key !== null && !Number.isNaN(bucket.key)) this.ordered?.set(bucket.key, bucket);
  }
}
