import { keyOf } from './equality.js';
import { NumberCounts } from './number-counts.js';

interface Member<T> {
  readonly value: T;
  count: number;
}

/** Values with the number of times that each was added. They compare by content, and null is one of them. */
export class Multiset<T = unknown> implements Iterable<[value: T, count: number]> {
  private total = 0;
  private numbers: NumberCounts | undefined = undefined;
  private others: Map<unknown, Member<T>> | undefined = undefined;

  constructor(entries?: Iterable<readonly [value: T, count: number]>) {
    if (entries !== undefined) this.addAll(entries);
  }

  /** How many values it holds, repeats included. */
  get size(): number {
    return this.total;
  }

  /** How many different values it holds. */
  get distinct(): number {
    return (this.numbers?.distinct ?? 0) + (this.others?.size ?? 0);
  }

  add(value: T): void {
    this.addTimes(value, 1);
  }

  /** Adds everything in another multiset, or in a list of values and counts. */
  addAll(entries: Iterable<readonly [value: T, count: number]>): void {
    // A table that is filled in another's order clusters badly, so this takes the sorted order even of a multiset.
    for (const [value, count] of entries) {
      if (!Number.isSafeInteger(count) || count < 0) {
        throw new RangeError(`A count must be a whole number, 0 or more, not ${count}`);
      }
      if (count > 0) this.addTimes(value, count);
    }
  }

  /** Takes the value out once. Does nothing if it is not there. */
  remove(value: T): void {
    if (isOrdinaryNumber(value) ? this.numbers?.remove(value) : this.removeOther(value)) this.total--;
  }

  count(value: T): number {
    return (isOrdinaryNumber(value) ? this.numbers?.count(value) : this.others?.get(keyOf(value))?.count) ?? 0;
  }

  has(value: T): boolean {
    return this.count(value) > 0;
  }

  clear(): void {
    this.total = 0;
    this.numbers = undefined;
    this.others = undefined;
  }

  /** Numbers come first, ascending, and then the rest in the order they came. A restored copy has the same order. */
  *[Symbol.iterator](): IterableIterator<[value: T, count: number]> {
    if (this.numbers) yield* this.numbers.entries().sort(([a], [b]) => a - b) as [T, number][];
    for (const { value, count } of this.others?.values() ?? []) yield [value, count];
  }

  private addTimes(value: T, times: number): void {
    if (isOrdinaryNumber(value)) {
      this.numbers ??= new NumberCounts();
      this.numbers.add(value, times);
    } else {
      this.addOther(value, times);
    }
    this.total += times;
  }

  private addOther(value: T, times: number): void {
    const key = keyOf(value);
    this.others ??= new Map();
    const member = this.others.get(key);
    if (member === undefined) this.others.set(key, { value, count: times });
    else member.count += times;
  }

  private removeOther(value: T): boolean {
    const key = keyOf(value);
    const member = this.others?.get(key);
    if (member === undefined) return false;
    if (--member.count === 0) this.others?.delete(key);
    return true;
  }
}

function isOrdinaryNumber(value: unknown): value is number {
  return typeof value === 'number' && !Number.isNaN(value);
}
