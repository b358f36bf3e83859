const NONE = -1;

/**
 * The rows that one side of a join keeps, for all keys of its partition, with an array for each column. The rows of a
 * key form a circle through a slot of their own, its head, so that adding and removing neither allocate nor branch.
 * Generated code writes and reads the columns, and walks `next`. This class uses `at` and `push` on them, since an index
 * that had met a column of texts would make V8 box the columns of numbers too.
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
  private readonly stored: readonly { readonly column: number; readonly cells: unknown[] }[];
  private readonly blankRow: readonly unknown[];

  constructor(stored: readonly number[]) {
    // Arrays from one literal would all box their numbers once any had held a string.
    this.columns = new Map(stored.map((column) => [column, Array.of<unknown>()]));
    this.stored = Array.from(this.columns, ([column, cells]) => ({ column, cells }));
    this.blankRow = Array.from(new Array(Math.max(-1, ...stored) + 1).keys(), () => undefined);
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
      for (const { cells } of this.stored) if (typeof cells.at(slot) !== 'number') cells[slot] = 0;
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
    const values = this.blankRow.slice();
    for (const { column, cells } of this.stored) values[column] = cells.at(slot);
    return values;
  }

  /** As `add`, for a row that `read` gave. */
  load(head: number, ticket: number, values: readonly unknown[]): number {
    this.grow(values);
    return this.add(head, ticket);
  }

  private take(): number {
    if (this.free === NONE) this.grow(undefined);
    const slot = this.free;
    this.free = this.next[slot] as number;
    return slot;
  }

  /** Makes a new slot, which is the next to be taken. */
  private grow(values: readonly unknown[] | undefined): void {
    this.free = this.next.push(this.free) - 1;
    this.previous.push(NONE);
    this.heads.push(NONE);
    this.tickets.push(NONE);
    this.keys.push(null);
    for (const { column, cells } of this.stored) cells.push(values ? values[column] : 0);
  }
}
