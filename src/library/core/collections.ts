import { createRequire } from 'node:module';
import type sortedBtree from 'sorted-btree';

export type Order<T> = (a: T, b: T) => number;
export type SortedMap<K, V> = sortedBtree.default<K, V>;

let btree: typeof sortedBtree | undefined;

/** The library loads on first use, because most queries never sort. */
export function sortedMap<K, V>(order: Order<K>): SortedMap<K, V> {
  btree ??= createRequire(import.meta.url)('sorted-btree') as typeof sortedBtree;
  return new btree.default<K, V>(undefined, order);
}

/** A list that gives up its first item in constant time, which a long array does not. */
export class Deque<T> {
  private items: (T | undefined)[] = [];
  private head = 0;

  get size(): number {
    return this.items.length - this.head;
  }

  get first(): T | undefined {
    return this.items[this.head];
  }

  get last(): T | undefined {
    return this.size > 0 ? this.items[this.items.length - 1] : undefined;
  }

  push(item: T): void {
    this.items.push(item);
  }

  dropLast(): void {
    if (this.size > 0) this.items.pop();
  }

  dropFirst(): void {
    this.items[this.head++] = undefined;
    if (this.head < this.size) return;
    this.items = this.items.slice(this.head);
    this.head = 0;
  }

  toArray(): T[] {
    return this.items.slice(this.head) as T[];
  }
}
