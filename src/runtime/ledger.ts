interface Line<T> {
  readonly item: T;
  readonly tickets: readonly number[];
}

export type SavedLedger<S> = readonly (readonly [item: S, tickets: readonly number[]])[];

/** Items that stand on rows of windows, in order. An item goes when any of its rows does, as a joined pair does. */
export class Ledger<T> {
  private readonly lines = new Set<Line<T>>();
  private readonly byTicket = new Map<number, Set<Line<T>>>();

  get size(): number {
    return this.lines.size;
  }

  record(item: T, tickets: readonly number[]): void {
    const line = { item, tickets };
    this.lines.add(line);
    for (const ticket of tickets) {
      const lines = this.byTicket.get(ticket);
      if (lines) lines.add(line);
      else this.byTicket.set(ticket, new Set([line]));
    }
  }

  /** Strikes out the items that stand on this row, oldest first, telling `gone` of each. */
  strike(ticket: number, gone: (item: T) => void): void {
    for (const line of this.byTicket.get(ticket) ?? []) {
      this.lines.delete(line);
      for (const each of line.tickets) {
        const lines = this.byTicket.get(each);
        if (lines?.delete(line) && lines.size === 0) this.byTicket.delete(each);
      }
      gone(line.item);
    }
  }

  items(): T[] {
    return Array.from(this.lines, (line) => line.item);
  }

  clear(): void {
    if (this.lines.size === 0) return;
    this.lines.clear();
    this.byTicket.clear();
  }

  save<S>(saveItem: (item: T) => S): SavedLedger<S> {
    return Array.from(this.lines, ({ item, tickets }) => [saveItem(item), tickets]);
  }

  load<S>(saved: SavedLedger<S>, loadItem: (saved: S) => T): void {
    for (const [item, tickets] of saved) this.record(loadItem(item), tickets);
  }
}
