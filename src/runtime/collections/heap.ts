export interface HeapItem {
  /** Where the heap holds it, or -1. */
  position: number;
}

/** A binary heap from which any item can be removed. */
export class Heap<T extends HeapItem> {
  /** Never popped while small, since an array that empties gives up its storage. */
  private readonly items: (T | undefined)[] = [];
  private size = 0;

  constructor(private readonly precedes: (a: T, b: T) => boolean) {}

  get first(): T | undefined {
    return this.size > 0 ? this.items[0] : undefined;
  }

  add(item: T): void {
    this.items[this.size] = item;
    this.settle(item, this.size++);
  }

  /** Moves an item whose order has changed. */
  update(item: T): void {
    this.settle(item, item.position);
  }

  remove(item: T): void {
    if (item.position < 0) return;
    const last = this.items[--this.size] as T;
    if (this.size > 16) this.items.pop();
    else this.items[this.size] = undefined;
    if (last !== item) this.settle(last, item.position);
    item.position = -1;
  }

  /** Moves `item` from the gap at `start` to where it belongs. */
  private settle(item: T, start: number): void {
    const { items, size, precedes } = this;
    let gap = start;
    while (gap > 0 && precedes(item, items[(gap - 1) >> 1] as T)) gap = this.fill(gap, (gap - 1) >> 1);
    for (let child = 2 * gap + 1; child < size; child = 2 * gap + 1) {
      if (child + 1 < size && precedes(items[child + 1] as T, items[child] as T)) child++;
      if (!precedes(items[child] as T, item)) break;
      gap = this.fill(gap, child);
    }
    items[gap] = item;
    item.position = gap;
  }

  private fill(gap: number, from: number): number {
    const moved = this.items[from] as T;
    this.items[gap] = moved;
    moved.position = gap;
    return from;
  }
}
