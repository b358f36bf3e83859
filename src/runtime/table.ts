import type { TablePlan } from '../plan/app.js';
import { describeValue } from '../sdk/index.js';
import { Bucket, Link } from './collections/buckets.js';
import { ColumnIndex, keyMaker, type Slot, type Values } from './collections/column-index.js';
import { KeyMap } from './collections/key-map.js';
import type { MemoCodec, Stateful } from './state/state.js';

/** A row's place in the table's own order or in one index. A row's links form a circle. */
class RowLink extends Link<Slot> {
  sibling: RowLink = this;

  constructor(
    slot: Slot,
    ticket: number,
    bucket: Bucket<Slot>,
    readonly index: ColumnIndex | null,
  ) {
    super(slot, ticket, bucket);
  }
}

interface SavedTable {
  readonly rows: readonly Values[];
  readonly tickets: readonly number[];
}

/**
 * Rows in order of insertion, with indexes that are made when a search first needs them. Values lie in one array for
 * each column, and the primary key leads straight to a slot there, so a look-up in a large table touches little memory.
 */
export class Table implements Stateful {
  readonly columns: readonly Values[];
  readonly all = new Bucket<Slot>(null);
  readonly byPrimaryKey: KeyMap<Slot>;
  private readonly primaryKeyFor: ((values: Values) => unknown) | undefined;
  /** For each slot, its row's link in `all`. */
  private readonly rows: (RowLink | undefined)[] = [];
  private readonly freeSlots: Slot[] = [];
  private readonly indexes: ColumnIndex[] = [];
  private nextTicket = 0;

  /** Lets a named window's rows be saved with the window that decides when they leave. */
  readonly memo: MemoCodec = {
    save: (slot: Slot) => [this.valuesAt(slot), this.rows[slot]?.ticket],
    load: ([values, ticket]: [Values, number]) => this.insert(values, ticket),
  };

  constructor(private readonly plan: TablePlan) {
    // Arrays from one literal would all box their numbers once any had held a string.
    this.columns = plan.fields.map(() => Array.of<unknown>());
    this.byPrimaryKey = new KeyMap(plan.primaryKey.length, 0);
    this.primaryKeyFor = plan.primaryKey.length > 0 ? keyMaker(plan.primaryKey, plan) : undefined;
  }

  indexOn(columns: readonly number[]): ColumnIndex {
    const known = this.indexes.find((index) => index.columns.join() === columns.join());
    if (known) return known;
    const index = new ColumnIndex(columns, this.plan);
    this.indexes.push(index);
    for (const row of this.all.links()) enter(row as RowLink, this.valuesAt(row.item), index);
    return index;
  }

  valuesAt(slot: Slot): Values {
    return this.columns.map((column) => column[slot]);
  }

  insert(values: Values, ticket: number = this.nextTicket): Slot {
    const slot = this.freeSlots.at(-1) ?? this.rows.length;
    this.claimKey(values, slot);
    this.freeSlots.pop();
    this.nextTicket = ticket + 1;
    this.write(slot, values);
    const row = this.all.append(new RowLink(slot, ticket, this.all, null));
    this.rows[slot] = row;
    for (const index of this.indexes) enter(row, values, index);
    return slot;
  }

  delete(slot: Slot): void {
    const row = this.rows[slot] as RowLink;
    if (this.primaryKeyFor) this.byPrimaryKey.delete(this.primaryKeyFor(this.valuesAt(slot)));
    for (let link = row.sibling; link !== row; link = link.sibling) link.index?.remove(link);
    this.all.remove(row);
    for (const column of this.columns) if (typeof column[slot] !== 'number') Reflect.set(column, slot, null);
    this.rows[slot] = undefined;
    this.freeSlots.push(slot);
  }

  update(slot: Slot, changed: Values): void {
    const row = this.rows[slot] as RowLink;
    const differs = (column: number): boolean => this.columns[column]?.[slot] !== changed[column];
    if (this.plan.primaryKey.some(differs) && this.claimKey(changed, slot)) {
      this.byPrimaryKey.delete(this.primaryKeyFor?.(this.valuesAt(slot)));
    }
    for (let link = row.sibling; link !== row; link = link.sibling) {
      const { index } = link;
      if (!index?.columns.some(differs)) continue;
      index.remove(link);
      index.obtain(index.keyFor(changed)).append(link);
    }
    this.write(slot, changed);
  }

  isEmpty(): boolean {
    return this.all.first === null;
  }

  handOver(): unknown {
    return this.save();
  }

  measure(): { rows: number } {
    return { rows: this.rows.length - this.freeSlots.length };
  }

  save(): SavedTable {
    const links = this.all.links();
    return { rows: links.map((link) => this.valuesAt(link.item)), tickets: links.map((link) => link.ticket) };
  }

  load({ rows, tickets }: SavedTable): void {
    rows.forEach((values, index) => {
      this.insert(values, tickets[index]);
    });
  }

  private write(slot: Slot, values: Values): void {
    // A store that sees arrays of several kinds makes them all generic, which `push` and the far slower `Reflect.set` do not.
    for (let index = 0; index < values.length; index++) {
      const column = this.columns[index] as Values;
      if (slot === column.length) column.push(values[index]);
      else Reflect.set(column, slot, values[index]);
    }
  }

  /** Gives a primary key to a slot. False if it had that key already; throws if another has. */
  private claimKey(values: Values, slot: Slot): boolean {
    if (!this.primaryKeyFor) return false;
    const key = this.primaryKeyFor(values);
    const holder = this.byPrimaryKey.get(key);
    if (holder === undefined) this.byPrimaryKey.add(key, slot);
    if (holder === undefined || holder === slot) return holder === undefined;
    const { name, fields, primaryKey } = this.plan;
    const spelt = primaryKey.map((column) => `${fields[column]?.name} = ${describeValue(values[column])}`).join(', ');
    throw new Error(`Table ${name} already has a row with the primary key ${spelt}`);
  }
}

function enter(row: RowLink, values: Values, index: ColumnIndex): void {
  const bucket = index.obtain(index.keyFor(values));
  const link = bucket.append(new RowLink(row.item, row.ticket, bucket, index));
  link.sibling = row.sibling;
  row.sibling = link;
}
