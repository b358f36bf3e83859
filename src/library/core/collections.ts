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

/** Items of which only the first is ever taken out, which costs far less than keeping them all sorted. */
export class PriorityQueue<T> {
  /** A binary heap. Ranks stand apart, so that finding a place seldom has to look at an item. */
  private readonly ranks: number[] = [];
  private readonly items: T[] = [];

  /** The lowest rank comes first. `precedes` decides between items of one rank. */
  constructor(private readonly precedes: (a: T, b: T) => boolean) {}

  get size(): number {
    return this.items.length;
  }

  get first(): T | undefined {
    return this.items.length > 0 ? this.items[0] : undefined;
  }

  add(rank: number, item: T): void {
    this.raise(rank, item, this.items.length);
  }

  dropFirst(): void {
    const rank = this.ranks.pop() as number;
    const item = this.items.pop() as T;
    if (this.items.length > 0) this.raise(rank, item, this.sinkGap());
  }

  /** Adds an item and takes out the first, which may be that one. */
  exchange(rank: number, item: T): T {
    const { first } = this;
    if (first === undefined || this.goesBefore(rank, item, 0)) return item;
    this.raise(rank, item, this.sinkGap());
    return first;
  }

  /** In no particular order. */
  toArray(): T[] {
    return this.items.slice();
  }

  private goesBefore(rank: number, item: T, place: number): boolean {
    const other = this.ranks[place] as number;
    return rank === other ? this.precedes(item, this.items[place] as T) : rank < other;
  }

  /** Gives up the first place, and moves the gap all the way down, since most items belong near the bottom. */
  private sinkGap(): number {
    const { ranks, items } = this;
    let gap = 0;
    for (let child = 1; child < items.length; child = 2 * gap + 1) {
      if (child + 1 < items.length && this.goesBefore(ranks[child + 1] as number, items[child + 1] as T, child))
        child++;
      gap = this.fill(gap, child);
    }
    return gap;
  }

  private raise(rank: number, item: T, start: number): void {
    let gap = start;
    while (gap > 0 && this.goesBefore(rank, item, (gap - 1) >> 1)) gap = this.fill(gap, (gap - 1) >> 1);
    this.ranks[gap] = rank;
    this.items[gap] = item;
  }

  private fill(gap: number, from: number): number {
    this.ranks[gap] = this.ranks[from] as number;
    this.items[gap] = this.items[from] as T;
    return from;
  }
}
