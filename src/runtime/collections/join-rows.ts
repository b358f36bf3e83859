const NONE = -1;

/**
 * The rows that one side of a join keeps, for all keys of its partition, with an array for each column. The rows of a
 * key form a circle through a slot of their own, its head, so that adding and removing neither allocate nor branch.
 * Generated code writes and reads the columns, and walks `next`.
 */
export class JoinRows {
  readonly next: number[] = [];
  readonly tickets: number[] = [];
  /** By the number of each column that is stored. */
  readonly columns: ReadonlyMap<number, unknown[]>;
  private readonly previous: number[] = [];
  private readonly heads: number[] = [];
  /** The key of each head. */
  private readonly keys: unknown[] = [];
  /** The first unused slot. `next` leads to the others. */
  private free = NONE;

  constructor(stored: readonly number[]) {
    this.columns = new Map(stored.map((column) => [column, []]));
  }

  /** Gives the head of a new, empty circle. */
  open(key: unknown): number {
    const head = this.take();
    this.next[head] = this.previous[head] = head;
    this.keys[head] = key;
    return head;
  }

  /** Frees a circle, with any rows that it still has. */
  close(head: number): void {
    while (!this.isEmpty(head)) {
      const slot = this.next[head] as number;
      this.remove(slot);
      this.write(slot, () => 0);
    }
    this.remove(head);
    this.keys[head] = null;
  }

  isEmpty(head: number): boolean {
    return this.next[head] === head;
  }

  /** Gives the slot of a new last row. */
  add(head: number, ticket: number): number {
    const slot = this.take();
    const { next, previous } = this;
    const last = previous[head] as number;
    previous[slot] = last;
    next[slot] = head;
    next[last] = previous[head] = slot;
    this.heads[slot] = head;
    this.tickets[slot] = ticket;
    return slot;
  }

  /** True if that was the last row of its key. */
  remove(slot: number): boolean {
    const { next, previous } = this;
    const before = previous[slot] as number;
    const after = next[slot] as number;
    next[before] = after;
    previous[after] = before;
    next[slot] = this.free;
    this.free = slot;
    return before === after;
  }

  keyOf(slot: number): unknown {
    return this.keys[this.heads[slot] as number];
  }

  /** A row's values by column, with `undefined` for those that are not stored. */
  read(slot: number): unknown[] {
    const values: unknown[] = [];
    for (const [column, cells] of this.columns) values[column] = cells[slot];
    return Array.from(values);
  }

  write(slot: number, valueAt: (column: number) => unknown): void {
    // An assignment that had met a column of texts would make V8 box the columns of numbers too.
    for (const [column, cells] of this.columns) Reflect.set(cells, slot, valueAt(column));
  }

  private take(): number {
    const slot = this.free;
    if (slot === NONE) return this.grow();
    this.free = this.next[slot] as number;
    return slot;
  }

  private grow(): number {
    const slot = this.next.length;
    this.next[slot] = this.previous[slot] = this.heads[slot] = this.tickets[slot] = NONE;
    this.keys[slot] = null;
    this.write(slot, () => 0);
    return slot;
  }
}
