import { Deque, type SortedMap, sortedMap } from '../collections.js';

export type AgendaEntry<T> = [due: number, items: T[]];

const ascending = (a: number, b: number): number => a - b;

/** Items that wait for a time. Those of one time keep the order in which they were added. */
export class Agenda<T> {
  /** Most items are due no sooner than any before them, and so need no sorting. */
  private readonly inTurn = new Deque<AgendaEntry<T>>();
  /** The others. All are due before the last in turn, and came after any there that is due with them. */
  private early: SortedMap<number, T[]> | undefined = undefined;

  constructor(entries: readonly AgendaEntry<T>[] = []) {
    for (const entry of entries) this.inTurn.push(entry);
  }

  /** The earliest time that anything waits for. */
  get next(): number | undefined {
    const due = this.inTurn.first?.[0];
    return due === undefined ? due : Math.min(due, this.early?.minKey() ?? due);
  }

  add(due: number, item: T): void {
    const { last } = this.inTurn;
    if (last === undefined || due > last[0]) this.inTurn.push([due, [item]]);
    else if (due === last[0]) last[1].push(item);
    else {
      this.early ??= sortedMap(ascending);
      const items = this.early.get(due);
      if (items === undefined) this.early.set(due, [item]);
      else items.push(item);
    }
  }

  /** Takes out all that is due by `now`, earliest first. */
  takeDue(now: number): T[] {
    let taken: T[] | undefined;
    for (let due = this.next; due !== undefined && due <= now; due = this.next) {
      const items = this.takeFirst(due);
      if (taken === undefined) taken = items;
      else for (const item of items) taken.push(item);
    }
    return taken ?? [];
  }

  entries(): AgendaEntry<T>[] {
    const entries: AgendaEntry<T>[] = [];
    const all = this.inTurn.toArray().concat(this.early?.toArray() ?? []);
    for (const [due, items] of all.sort((a, b) => a[0] - b[0])) {
      const last = entries.at(-1);
      if (last?.[0] === due) last[1] = last[1].concat(items);
      else entries.push([due, items]);
    }
    return entries;
  }

  private takeFirst(due: number): T[] {
    const { first } = this.inTurn;
    if (first?.[0] === due) {
      this.inTurn.dropFirst();
      return first[1];
    }
    const items = this.early?.get(due) ?? [];
    this.early?.delete(due);
    return items;
  }
}
