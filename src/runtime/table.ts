import type { TablePlan } from '../plan/app.js';
import { isPrimitive } from '../plan/search.js';
import { compareValues, describeValue, keyOf } from '../sdk/index.js';
import { Bucket, HashIndex, Link } from './buckets.js';
import { type SortedMap, sortedMap } from './sorted-map.js';
import type { MemoCodec, Stateful } from './state.js';

type Values = unknown[];

/** A row's place in the table's own order or in one index. A row's links share one array of values, and form a circle. */
export class RowLink extends Link<Values> {
  sibling: RowLink = this;

  constructor(
    values: Values,
    ticket: number,
    bucket: Bucket<Values>,
    readonly index: ColumnIndex | null,
  ) {
    super(values, ticket, bucket);
  }
}

export class ColumnIndex extends HashIndex<Values> {
  private readonly parts: readonly ((values: Values) => unknown)[];
  /** The buckets that have rows, in order, from the first search for a range on. */
  private ordered: SortedMap<unknown, Bucket<Values>> | undefined;

  constructor(
    readonly columns: readonly number[],
    { fields }: TablePlan,
  ) {
    super(columns.length, 4096);
    this.parts = columns.map((column) =>
      isPrimitive(fields[column]?.type ?? 'any') ? (values) => values[column] : (values) => keyOf(values[column]),
    );
  }

  keyFor(values: Values): unknown {
    return this.parts.length === 1 ? this.parts[0]?.(values) : this.parts.map((part) => part(values));
  }

  /** The caller puts a row in it. */
  override obtain(key: unknown): Bucket<Values> {
    const bucket = super.obtain(key);
    if (bucket.first === null) this.putInOrder(bucket);
    return bucket;
  }

  override remove(link: Link<Values>): void {
    super.remove(link);
    if (link.bucket.first === null) this.ordered?.delete(link.bucket.key);
  }

  /** The rows from `low` to `high`, both included, as they are asked for. `undefined` is no bound. */
  *inRange(low: unknown, high: unknown): Generator<Link<Values>> {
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
  between(low: unknown, high: unknown): Link<Values>[] {
    return [...this.inRange(low, high)].sort((a, b) => a.ticket - b.ticket);
  }

  /** Null and NaN lie in no range. */
  private putInOrder(bucket: Bucket<Values>): void {
    if (bucket.key !== null && !Number.isNaN(bucket.key)) this.ordered?.set(bucket.key, bucket);
  }
}

interface SavedTable {
  readonly rows: readonly Values[];
  readonly tickets: readonly number[];
}

/** Rows in order of insertion, with indexes that are made when a search first needs them. */
export class Table implements Stateful {
  readonly all = new Bucket<Values>(null);
  private readonly indexes: ColumnIndex[] = [];
  private readonly primary: ColumnIndex | undefined;
  private nextTicket = 0;

  /** Lets a named window's rows be saved with the window that decides when they leave. */
  readonly memo: MemoCodec = {
    save: ({ item, ticket }: RowLink) => [item, ticket],
    load: ([values, ticket]: [Values, number]) => this.insert(values, ticket),
  };

  constructor(private readonly plan: TablePlan) {
    this.primary = plan.primaryKey.length > 0 ? this.indexOn(plan.primaryKey) : undefined;
  }

  indexOn(columns: readonly number[]): ColumnIndex {
    const known = this.indexes.find((index) => index.columns.join() === columns.join());
    if (known) return known;
    const index = new ColumnIndex(columns, this.plan);
    this.indexes.push(index);
    for (const row of this.all.links()) enter(row as RowLink, index);
    return index;
  }

  /** The table keeps `values`, and changes it on an update. */
  insert(values: Values, ticket: number = this.nextTicket): RowLink {
    this.requireFreeKey(values, undefined);
    this.nextTicket = ticket + 1;
    const row = this.all.append(new RowLink(values, ticket, this.all, null));
    for (const index of this.indexes) enter(row, index);
    return row;
  }

  /** Takes any one of the row's links. */
  delete(row: RowLink): void {
    let link = row;
    do {
      (link.index ?? this.all).remove(link);
      link = link.sibling;
    } while (link !== row);
  }

  update(row: RowLink, changed: Values): void {
    const values = row.item;
    this.requireFreeKey(changed, values);
    let link = row;
    do {
      const { index } = link;
      if (index?.columns.some((column) => values[column] !== changed[column])) {
        index.remove(link);
        index.obtain(index.keyFor(changed)).append(link);
      }
      link = link.sibling;
    } while (link !== row);
    for (let column = 0; column < values.length; column++) values[column] = changed[column];
  }

  isEmpty(): boolean {
    return this.all.first === null;
  }

  save(): SavedTable {
    const links = this.all.links();
    return { rows: links.map((link) => link.item), tickets: links.map((link) => link.ticket) };
  }

  load({ rows, tickets }: SavedTable): void {
    rows.forEach((values, index) => {
      this.insert(values, tickets[index]);
    });
  }

  private requireFreeKey(values: Values, own: Values | undefined): void {
    const holder = this.primary?.byKey.get(this.primary.keyFor(values))?.first;
    if (!holder || holder.item === own) return;
    const { name, fields, primaryKey } = this.plan;
    const key = primaryKey.map((column) => `${fields[column]?.name} = ${describeValue(values[column])}`).join(', ');
    throw new Error(`Table ${name} already has a row with the primary key ${key}`);
  }
}

function enter(row: RowLink, index: ColumnIndex): void {
  const bucket = index.obtain(index.keyFor(row.item));
  const link = bucket.append(new RowLink(row.item, row.ticket, bucket, index));
  link.sibling = row.sibling;
  row.sibling = link;
}
