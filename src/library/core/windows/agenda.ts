import { Deque, PriorityQueue } from '../collections.js';

export type AgendaEntry<T> = [due: number, items: T[]];

interface Waiting<T> {
  readonly due: number;
  readonly arrival: number;
  readonly item: T;
}

const compare = <T>(a: Waiting<T>, b: Waiting<T>): number => a.due - b.due || a.arrival - b.arrival;
const precedes = <T>(a: Waiting<T>, b: Waiting<T>): boolean => compare(a, b) < 0;

/** Items that wait for a time. Those of one time keep the order in which they were added. */
export class Agenda<T> {
  /** Most items are due no sooner than any before them, and so need no sorting. */
  private readonly inTurn = new Deque<Waiting<T>>();
  /** The others. All are due before the last in turn. */
  private readonly early = new PriorityQueue<Waiting<T>>(precedes);
  private arrivals = 0;
  private first: Waiting<T> | undefined = undefined;

  constructor(entries: readonly AgendaEntry<T>[] = []) {
    for (const [due, items] of entries) for (const item of items) this.add(due, item);
  }

  get size(): number {
    return this.inTurn.size + this.early.size;
  }

  /** The earliest time that anything waits for. */
  get next(): number | undefined {
    return this.first?.due;
  }

  add(due: number, item: T): void {
    const waiting = { due, arrival: this.arrivals++, item };
    const { last } = this.inTurn;
    if (last === undefined || due >= last.due) this.inTurn.push(waiting);
    else this.early.add(due, waiting);
    if (this.first === undefined || due < this.first.due) this.first = waiting;
  }

  /** Takes out the earliest item, if it is due by `now`. */
  takeDue(now: number): T | undefined {
    const { first, inTurn, early } = this;
    if (first === undefined || first.due > now) return undefined;
    if (first === early.first) early.dropFirst();
    else inTurn.dropFirst();
    this.first = early.first && precedes(early.first, inTurn.first as Waiting<T>) ? early.first : inTurn.first;
    return first.item;
  }

  entries(): AgendaEntry<T>[] {
    const entries: AgendaEntry<T>[] = [];
    for (const { due, item } of this.inTurn.toArray().concat(this.early.toArray()).sort(compare)) {
      const last = entries.at(-1);
      if (last?.[0] === due) last[1].push(item);
      else entries.push([due, [item]]);
    }
    return entries;
  }
}
