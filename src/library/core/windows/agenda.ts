import { sortedMap } from '../collections.js';

export type AgendaEntry<T> = [due: number, items: T[]];

const ascending = (a: number, b: number): number => a - b;

/** Items that wait for a time. Those of one time keep the order in which they were added. */
export class Agenda<T> {
  private readonly byTime = sortedMap<number, T[]>(ascending);

  constructor(entries: readonly AgendaEntry<T>[] = []) {
    for (const [due, items] of entries) this.byTime.set(due, items);
  }

  /** The earliest time that anything waits for. */
  get next(): number | undefined {
    return this.byTime.minKey();
  }

  add(due: number, item: T): void {
    const items = this.byTime.get(due);
    if (items === undefined) this.byTime.set(due, [item]);
    else items.push(item);
  }

  /** Takes out all that is due by `now`, earliest first. */
  takeDue(now: number): T[] {
    const taken: T[] = [];
    for (let due = this.next; due !== undefined && due <= now; due = this.next) {
      for (const item of this.byTime.get(due) ?? []) taken.push(item);
      this.byTime.delete(due);
    }
    return taken;
  }

  entries(): AgendaEntry<T>[] {
    return this.byTime.toArray();
  }
}
